//! The board as words of two bits a cell, one word for each line in each direction.
//!
//! A word wraps around, as the grid does, so a window is a rotation and a mask. Two diagonals of
//! the board may share a word, with at least six walls between them.

use super::Cell;
use crate::game::Side;
use crate::gomoku::Direction;
use crate::gomoku::Size;

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Content(u32);

impl Content {
    pub(super) const EMPTY: Self = Self(0);
    pub(super) const WALL: Self = Self(3);

    pub(crate) fn stone(side: Side) -> Self {
        Self(1 + side as u32)
    }

    /// A number below four.
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A set of places along a line, from five before a cell to five after it.
///
/// Each place has two bits, as in a [`Window`], of which the lower is used.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Offsets(u32);

impl Offsets {
    /// Every place up to `reach` away, but not the centre.
    pub(super) const fn within(reach: i32) -> Self {
        let span = 0x0015_5555 >> (4 * (5 - reach)) << (2 * (5 - reach));
        Self(span & !(1 << 10))
    }

    pub(crate) fn and(&self, other: &Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Iterator for Offsets {
    type Item = i32;

    fn next(&mut self) -> Option<i32> {
        (self.0 != 0).then(|| {
            let offset = (self.0.trailing_zeros() / 2) as i32 - 5;
            self.0 &= self.0 - 1;
            offset
        })
    }
}

impl FromIterator<i32> for Offsets {
    fn from_iter<I: IntoIterator<Item = i32>>(offsets: I) -> Self {
        Self(offsets.into_iter().fold(0, |bits, offset| bits | 1 << (2 * (offset + 5))))
    }
}

/// Eleven cells of a line: five before a centre, the centre, and five after it.
///
/// Higher bits hold more of the line, which [`shifted`](Self::shifted) brings into view.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window(u64);

impl Window {
    /// How many patterns five cells can hold.
    pub(super) const HALVES: usize = 1 << 10;

    pub(super) fn from_halves(before: usize, after: usize) -> Self {
        Self((before | after << 12) as u64)
    }

    pub(super) fn halves(self) -> (usize, usize) {
        (self.0 as usize % Self::HALVES, (self.0 >> 12) as usize % Self::HALVES)
    }

    pub(super) fn at(self, offset: i32) -> Content {
        Content((self.0 >> (2 * (offset + 5))) as u32 & 3)
    }

    /// The window with `content` on a place that was empty.
    pub(super) fn with(self, offset: i32, content: Content) -> Self {
        Self(self.0 | u64::from(content.0) << (2 * (offset + 5)))
    }

    /// The window with the stones of another, which must all lie on places that were empty.
    pub(super) fn overlaid(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The window of the cell `offset` along the line.
    pub(crate) fn shifted(self, offset: i32) -> Self {
        Self(self.0.rotate_right((2 * offset) as u32))
    }

    /// The empty places, the centre aside.
    pub(crate) fn empties(self) -> Offsets {
        Offsets(!(self.0 | self.0 >> 1) as u32).and(&Offsets::within(5))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Lines([[u64; 32]; 4]);

impl Lines {
    /// An empty board with walls around it.
    pub(crate) fn walled(size: Size) -> Self {
        let mut lines = Self([[u64::MAX; 32]; 4]);
        size.points().for_each(|point| lines.toggle(point.into(), Content::WALL));
        lines
    }

    /// The word of the line through `cell`, and the cell's first bit in it.
    fn locate(cell: Cell, direction: Direction) -> (usize, u32) {
        let (x, y) = (cell.x(), cell.y());
        let (line, place) = match direction {
            Direction::Row => (y, x),
            Direction::Column => (x, y),
            Direction::Diagonal => (x.wrapping_sub(y), x),
            Direction::Antidiagonal => (x + y, x),
        };
        (line as usize % 32, 2 * place)
    }

    /// Puts `content` on an empty cell, or takes it off again.
    pub(crate) fn toggle(&mut self, cell: Cell, content: Content) {
        for direction in Direction::ALL {
            self.toggle_along(cell, direction, content);
        }
    }

    /// As [`toggle`](Self::toggle), but seen from one direction only.
    pub(super) fn toggle_along(&mut self, cell: Cell, direction: Direction, content: Content) {
        let (line, bit) = Self::locate(cell, direction);
        self.0[direction as usize][line] ^= u64::from(content.0) << bit;
    }

    /// The live stones, row by row.
    pub(crate) fn stones(&self) -> impl Iterator<Item = (Cell, Side)> {
        self.0[Direction::Row as usize].iter().enumerate().flat_map(|(y, &word)| {
            let mut stones = (word ^ word >> 1) & 0x5555_5555_5555_5555;
            std::iter::from_fn(move || {
                let bit = (stones != 0).then(|| stones.trailing_zeros())?;
                stones &= stones - 1;
                let side = if word >> bit & 1 == 1 { Side::First } else { Side::Second };
                Some((Cell::from_index(y * Cell::ROW + bit as usize / 2), side))
            })
        })
    }

    pub(crate) fn window(&self, cell: Cell, direction: Direction) -> Window {
        let (line, bit) = Self::locate(cell, direction);
        Window(self.0[direction as usize][line].rotate_right(bit.wrapping_sub(10)))
    }
}
