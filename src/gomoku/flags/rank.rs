//! A cell's four line classes taken together: their combination, and its rank as a threat.

use super::LineClass;
use crate::game::Side;
use crate::gomoku::Rule;
use crate::gomoku::point::Direction;
use once_cell::sync::Lazy;

/// How strong a threat a stone makes, over all four lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    /// An overline or double four by Black in renju. Double threes need a closer look.
    Foul,
    /// Nothing that must be answered.
    #[default]
    Quiet,
    /// An open three.
    Three,
    /// An open three, with an open two or closed three on another line.
    SupportedThree,
    /// Two open threes.
    DoubleThree,
    /// A four.
    Four,
    /// A four, with an open two or closed three on another line.
    SupportedFour,
    /// A four and an open three.
    FourThree,
    /// An open four, or two fours.
    WinningFour,
    /// The game.
    Five,
}

impl Rank {
    fn of(classes: [LineClass; 4], restricted: bool) -> Self {
        let count =
            |from, to| classes.iter().filter(|&&class| from <= class && class <= to).count();
        let fours = count(LineClass::Four, LineClass::OpenFour);
        let threes = count(LineClass::OpenThree, LineClass::WideThree);
        let supported = count(LineClass::OpenTwo, LineClass::Three) > 0;
        match () {
            () if classes.contains(&LineClass::Five) => Self::Five,
            () if count(LineClass::TwinFour, LineClass::Overline) > 0 => Self::Foul,
            () if restricted && fours > 1 => Self::Foul,
            () if fours > 1 || classes.contains(&LineClass::OpenFour) => Self::WinningFour,
            () if fours > 0 && threes > 0 => Self::FourThree,
            () if fours > 0 && supported => Self::SupportedFour,
            () if fours > 0 => Self::Four,
            () if threes > 1 => Self::DoubleThree,
            () if threes > 0 && supported => Self::SupportedThree,
            () if threes > 0 => Self::Three,
            () => Self::Quiet,
        }
    }

    const fn from_bits(bits: u16) -> Self {
        match bits {
            0 => Self::Foul,
            1 => Self::Quiet,
            2 => Self::Three,
            3 => Self::SupportedThree,
            4 => Self::DoubleThree,
            5 => Self::Four,
            6 => Self::SupportedFour,
            7 => Self::FourThree,
            8 => Self::WinningFour,
            _ => Self::Five,
        }
    }
}

/// One side's classes on one cell, four bits for each direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Classes(u16);

impl Classes {
    pub(super) fn with(self, direction: Direction, class: LineClass) -> Self {
        let shift = 4 * direction as u16;
        Self(self.0 & !(15 << shift) | (class as u16) << shift)
    }

    pub(crate) fn along(self, direction: Direction) -> LineClass {
        let index = usize::from(self.0 >> (4 * direction as u16) & 15);
        LineClass::ALL[index.min(LineClass::ALL.len() - 1)]
    }

    /// The directions with this class or a higher one.
    pub(crate) fn at_least(self, class: LineClass) -> impl Iterator<Item = Direction> + Clone {
        Direction::ALL.into_iter().filter(move |&direction| self.along(direction) >= class)
    }

    /// Whether any direction has this class or a higher one.
    pub(crate) fn any_at_least(self, class: LineClass) -> bool {
        // Spread to a byte each, a class carries into the fifth bit if it is high enough.
        let spread = (u32::from(self.0) | u32::from(self.0) << 12) & 0x0F0F_0F0F;
        (spread + (16 - class as u32) * 0x0101_0101) & 0x1010_1010 != 0
    }

    pub(crate) fn open_threes(self) -> impl Iterator<Item = Direction> {
        Direction::ALL.into_iter().filter(move |&direction| self.along(direction).is_open_three())
    }
}

/// Four classes in no order, with their rank. It indexes the engine's tables of weights.
///
/// The low four bits are the rank, so that reading it takes no further look-up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Combination(u16);

impl Combination {
    /// An array of this length can be indexed by any combination without a bounds check.
    pub(crate) const SLOTS: usize = 1 << 12;

    /// Four dead lines, which is also what a stone or a wall counts as.
    pub(super) const DEAD: Self = Self::new(0, Rank::Quiet);

    const fn new(index: usize, rank: Rank) -> Self {
        Self((index as u16) << 4 | rank as u16)
    }

    /// All 2,380 combinations with their classes in ascending order, for a side that has or lacks
    /// renju's restrictions.
    pub(crate) fn all(restricted: bool) -> impl Iterator<Item = (Self, [LineClass; 4])> {
        let from = |least: LineClass| LineClass::ALL.into_iter().skip(least as usize);
        from(LineClass::Dead)
            .flat_map(move |a| from(a).map(move |b| (a, b)))
            .flat_map(move |(a, b)| from(b).map(move |c| (a, b, c)))
            .flat_map(move |(a, b, c)| from(c).map(move |d| [a, b, c, d]))
            .enumerate()
            .map(move |(index, classes)| (Self::new(index, Rank::of(classes, restricted)), classes))
    }

    pub(crate) fn index(self) -> usize {
        usize::from(self.0 >> 4)
    }

    pub(crate) fn rank(self) -> Rank {
        Rank::from_bits(self.0 & 15)
    }

    /// Whether a stone here demands an answer: it makes an open three or better.
    pub(crate) fn is_forcing(self) -> bool {
        self.0 & 15 >= Rank::Three as u16
    }
}

/// The combination of every four classes.
pub(super) struct CombinationTable(Box<[Combination; 1 << 16]>);

impl CombinationTable {
    pub(super) fn of(rule: Rule, side: Side) -> &'static Self {
        static FREE: Lazy<CombinationTable> = Lazy::new(|| CombinationTable::build(false));
        static RESTRICTED: Lazy<CombinationTable> = Lazy::new(|| CombinationTable::build(true));
        if rule.restricts(side) { &RESTRICTED } else { &FREE }
    }

    #[inline]
    pub(super) fn get(&self, classes: Classes) -> Combination {
        self.0[usize::from(classes.0)]
    }

    fn build(restricted: bool) -> Self {
        let mut table = vec![Combination::DEAD; 1 << 16];
        for (combination, mut classes) in Combination::all(restricted) {
            for_each_order(&mut classes, 0, &mut |order| {
                let key = order.iter().fold(0, |key, &class| key << 4 | class as usize);
                table[key] = combination;
            });
        }
        Self(table.try_into().expect("the vector has the array's length"))
    }
}

/// Visits every permutation of the classes from `first` on.
fn for_each_order(
    classes: &mut [LineClass; 4],
    first: usize,
    visit: &mut impl FnMut([LineClass; 4]),
) {
    if first == classes.len() - 1 {
        return visit(*classes);
    }
    for other in first..classes.len() {
        classes.swap(first, other);
        for_each_order(classes, first + 1, visit);
        classes.swap(first, other);
    }
}

/// How many cells one side has of each rank that tactics ask about, ten bits to a count.
///
/// A four and a supported four share a count. Quiet cells and single threes have none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Census(u64);

impl Census {
    const fn unit(rank: Rank) -> u64 {
        match rank {
            Rank::Quiet | Rank::Three | Rank::SupportedThree => 0,
            Rank::Foul => 1,
            Rank::DoubleThree => 1 << 10,
            Rank::Four | Rank::SupportedFour => 1 << 20,
            Rank::FourThree => 1 << 30,
            Rank::WinningFour => 1 << 40,
            Rank::Five => 1 << 50,
        }
    }

    #[inline]
    pub(super) fn replace(&mut self, old: Combination, new: Combination) {
        const UNITS: [u64; 16] = {
            let (mut units, mut bits) = ([0; 16], 0);
            while bits < 16 {
                units[bits as usize] = Census::unit(Rank::from_bits(bits));
                bits += 1;
            }
            units
        };
        let unit = |combination: Combination| UNITS[usize::from(combination.0 & 15)];
        self.0 = self.0.wrapping_sub(unit(old)).wrapping_add(unit(new));
    }

    pub(super) fn count(self, rank: Rank) -> u32 {
        debug_assert!(Self::unit(rank) != 0, "{rank:?} is not counted");
        (self.0 >> Self::unit(rank).trailing_zeros()) as u32 & 1023
    }

    /// Whether there is a cell that makes a four or better.
    pub(super) fn has_four(self) -> bool {
        self.0 >= Self::unit(Rank::Four)
    }
}
