//! The context of a forcing cell: what the other forcing cells on its lines threaten.
//!
//! An attack goes on from one forcing move to the next along the lines that they share, and it
//! fails where a forced answer makes a threat for the defender. A cell's own patterns show neither,
//! since they hold only stones. So the network is given this, a finer form of
//! [`promotion`](super::promotion), and learns its worth. [`ForcingCells`](super::ForcingCells) finds it.

use super::LineClass;

/// The least class of each grade above zero: an open two, an open three and a four. On one line, a
/// cell has the grade of its strongest class along the other three.
pub(super) const GRADES_FROM: [LineClass; 3] =
    [LineClass::OpenTwo, LineClass::OpenThree, LineClass::Four];
pub(super) const GRADES: usize = GRADES_FROM.len() + 1;
/// Up to how many of the owner's cells are counted, at each grade above zero.
pub(super) const MOST_COUNTED: [usize; 3] = [1, 2, 2];
pub(super) const COUNTS: usize =
    (MOST_COUNTED[0] + 1) * (MOST_COUNTED[1] + 1) * (MOST_COUNTED[2] + 1);
/// How far along the line a neighbour may be.
pub(super) const REACH: i16 = 4;
/// Higher classes count as this one.
pub(super) const HIGHEST_CLASS: usize = LineClass::OpenFour as usize;

/// One line through a cell where one side, its owner, has a forcing move.
///
/// Its neighbours are the forcing cells of either side, up to four away along the line. A stone
/// between does not hide one: the class already tells of that, and the test would cost time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct LineContext(pub(super) u16);

/// What a [`LineContext`] consists of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ContextParts {
    /// The owner's [`LineClass`] along the line, as an index.
    pub(crate) class: usize,
    /// The owner's grade on the cell itself.
    pub(crate) grade: usize,
    /// How many neighbours have each grade above zero for the owner.
    pub(crate) counts: [usize; 3],
    /// The opponent's highest grade on a neighbour.
    pub(crate) opposition: usize,
}

impl LineContext {
    pub(crate) const COUNT: usize = (HIGHEST_CLASS + 1) * GRADES * COUNTS * GRADES;

    /// The parts of every context, in the order of their indices.
    #[cfg(any(feature = "cli", test))]
    pub(crate) fn all() -> impl Iterator<Item = ContextParts> {
        (0..Self::COUNT).map(|mut rest| {
            let mut digit = |base: usize| take_digit(&mut rest, base);
            let (opposition, counts) = (digit(GRADES), MOST_COUNTED.map(|most| digit(most + 1)));
            ContextParts { opposition, counts, grade: digit(GRADES), class: rest }
        })
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// One neighbour of a forcing cell, as the cell's owner sees it.
///
/// A [`LineContext`] sums up all neighbours on a line. This tells them apart: whether one is the
/// answer to the threat or the next threat, and what it is worth to both sides at once. To save time,
/// only those count on which a side has a grade, and only on lines where the owner's cell makes an
/// open two or better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Neighbour(pub(super) u16);

/// What a [`Neighbour`] consists of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct NeighbourParts {
    /// The owner's [`LineClass`] on its own cell along the line that they share, as an index.
    pub(crate) class: usize,
    /// The grade of the owner's class on the neighbour along that line.
    pub(crate) along: usize,
    /// The owner's grade on the neighbour, and the opponent's.
    pub(crate) grades: [usize; 2],
    /// How many cells lie between the two.
    pub(crate) gap: usize,
}

impl Neighbour {
    /// Stands for no neighbour at all. It has no grade, so a real one is never the same.
    pub(crate) const NONE: Self = Self(0);
    /// How many there are for each class.
    pub(super) const PER_CLASS: usize = GRADES.pow(3) * REACH as usize;
    pub(super) const LEAST_CLASS: usize = LineClass::OpenTwo as usize;
    pub(crate) const COUNT: usize = (HIGHEST_CLASS + 1 - Self::LEAST_CLASS) * Self::PER_CLASS;

    /// The parts of every neighbour, in the order of their indices.
    #[cfg(any(feature = "cli", test))]
    pub(crate) fn all() -> impl Iterator<Item = NeighbourParts> {
        (0..Self::COUNT).map(|mut rest| {
            let [gap, theirs, ours, along] =
                [REACH as usize, GRADES, GRADES, GRADES].map(|base| take_digit(&mut rest, base));
            NeighbourParts { class: Self::LEAST_CLASS + rest, along, grades: [ours, theirs], gap }
        })
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// Removes the lowest digit of a number, and returns it.
#[cfg(any(feature = "cli", test))]
fn take_digit(number: &mut usize, base: usize) -> usize {
    std::mem::replace(number, *number / base) % base
}
