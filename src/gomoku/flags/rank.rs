//! A cell's four line classes taken together: their rank as a threat.

use super::LineClass;
use crate::game::Side;
use crate::gomoku::Direction;
use crate::gomoku::Rule;
use once_cell::sync::Lazy;
use std::array::from_fn;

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

    /// Whether a stone here demands an answer: it makes an open three or better.
    pub(crate) fn is_forcing(self) -> bool {
        self >= Self::Three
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

    /// Both sides' classes as one word, Black's in its lower half.
    pub(super) fn word([black, white]: [Self; 2]) -> u32 {
        u32::from(black.0) | u32::from(white.0) << 16
    }

    /// [`with`](Self::with), for both sides at once.
    #[inline]
    pub(super) fn both_with(
        old: [Self; 2],
        direction: Direction,
        now: [LineClass; 2],
    ) -> [Self; 2] {
        let (shift, now) = (4 * direction as u32, now[0] as u32 | (now[1] as u32) << 16);
        let word = Self::word(old) & !(0x000F_000F << shift) | now << shift;
        [Self(word as u16), Self((word >> 16) as u16)]
    }

    /// False if the ranks must be the same: with no open three or better, a cell is quiet.
    #[inline]
    #[allow(clippy::needless_bitwise_bool, reason = "a second branch would be mispredicted")]
    pub(super) fn may_change_rank(old: [Self; 2], new: [Self; 2]) -> bool {
        const TO_TOP_BIT: u32 = (8 - LineClass::OpenThree as u32) * 0x1111_1111;
        let (old, new) = (Self::word(old), Self::word(new));
        (old != new) & (((old + TO_TOP_BIT) | (new + TO_TOP_BIT)) & 0x8888_8888 != 0)
    }

    pub(super) fn bits(self) -> u16 {
        self.0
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

/// The rank of every four classes.
///
/// Many classes count alike towards a rank, so the table is of their kinds, and stays in the cache.
pub(super) struct RankTable {
    /// The two kinds in each byte of [`Classes`], as one number.
    pairs: [u8; 256],
    ranks: [[Rank; 64]; 64],
}

impl RankTable {
    /// The least class of each kind.
    const KINDS: [LineClass; 7] = [
        LineClass::Dead,
        LineClass::OpenTwo,
        LineClass::OpenThree,
        LineClass::Four,
        LineClass::OpenFour,
        LineClass::TwinFour,
        LineClass::Five,
    ];

    pub(super) fn of(rule: Rule, side: Side) -> &'static Self {
        static FREE: Lazy<RankTable> = Lazy::new(|| RankTable::build(false));
        static RESTRICTED: Lazy<RankTable> = Lazy::new(|| RankTable::build(true));
        if rule.restricts(side) { &RESTRICTED } else { &FREE }
    }

    #[inline]
    pub(super) fn get(&self, classes: Classes) -> Rank {
        let pair = |byte: u16| usize::from(self.pairs[usize::from(byte & 255)] % 64);
        self.ranks[pair(classes.0)][pair(classes.0 >> 8)]
    }

    fn build(restricted: bool) -> Self {
        let kind = |class| Self::KINDS.partition_point(|&least| least as usize <= class) - 1;
        let least = |kind: usize| Self::KINDS[kind.min(Self::KINDS.len() - 1)];
        let rank = |a, b| Rank::of([a / 8, a % 8, b / 8, b % 8].map(least), restricted);
        Self {
            pairs: from_fn(|byte| (kind(byte / 16) * 8 + kind(byte % 16)) as u8),
            ranks: from_fn(|a| from_fn(|b| rank(a, b))),
        }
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
    pub(super) fn replace(&mut self, old: Rank, new: Rank) {
        self.0 = self.0.wrapping_sub(Self::unit(old)).wrapping_add(Self::unit(new));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_holds_the_rank_of_every_four_classes() {
        for restricted in [false, true] {
            let table = RankTable::build(restricted);
            for classes in (0..=u16::MAX).map(Classes) {
                let lines = Direction::ALL.map(|direction| classes.along(direction));
                assert_eq!(table.get(classes), Rank::of(lines, restricted), "{lines:?}");
            }
        }
    }
}
