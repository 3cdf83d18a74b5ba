//! The flag arrays' view of a position, for showing to people.

use super::flags::{Flags, Rank};
use super::point::Direction;
use super::{Point, Position};
use crate::game::Side;

/// What a stone would make, from the least urgent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Threat {
    OpenThree,
    DoubleThree,
    Four,
    FourThree,
    /// An open four, or two fours.
    WinningFour,
    Five,
}

impl Position {
    /// Every point where `side` may play and would make a threat.
    pub(crate) fn threats(&self, side: Side) -> Vec<(Point, Threat)> {
        let flags = Flags::new(self, 0);
        let legal = flags.forcing(side).iter().filter(|&cell| !flags.is_forbidden(cell, side));
        let threat = |cell| match flags.rank(cell, side) {
            Rank::Five => Threat::Five,
            Rank::WinningFour => Threat::WinningFour,
            Rank::FourThree => Threat::FourThree,
            Rank::Four | Rank::SupportedFour => Threat::Four,
            // If Black may play a double three in renju, one of the threes is false.
            Rank::DoubleThree if !self.rule().restricts(side) => Threat::DoubleThree,
            _ => Threat::OpenThree,
        };
        legal.map(|cell| (cell.into(), threat(cell))).collect()
    }

    /// The length of the longest unbroken row through a stone.
    pub(crate) fn longest_row(&self, stone: Point) -> usize {
        let length = |line| {
            let same = |&steps: &i8| {
                self.size()
                    .step(stone, line, steps)
                    .is_some_and(|p| self.stone_at(p) == self.stone_at(stone))
            };
            (1..i8::MAX).take_while(same).count()
                + 1
                + (1..i8::MAX).map(|steps: i8| -steps).take_while(same).count()
        };
        Direction::ALL.into_iter().map(length).max().unwrap_or(1)
    }
}
