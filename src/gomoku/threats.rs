//! The threats of a position, as the flag arrays see them.

use super::flags::{Flags, Rank};
use super::{Point, Position};
use crate::game::{Game, Side};

/// What a stone would make, ordered from the least urgent. It displays in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display)]
#[non_exhaustive]
pub enum Threat {
    /// A three that one more stone makes an open four.
    #[strum(to_string = "open three")]
    OpenThree,
    /// Two open threes.
    #[strum(to_string = "double three")]
    DoubleThree,
    /// A four that one stone can block.
    #[strum(to_string = "four")]
    Four,
    /// A four and an open three.
    #[strum(to_string = "four-three")]
    FourThree,
    /// An open four, or two fours.
    #[strum(to_string = "open or double four")]
    WinningFour,
    /// A row that wins.
    #[strum(to_string = "five")]
    Five,
}

impl Position {
    /// Every point where `side` may play and would make a threat. There are none once the game is over.
    pub fn threats(&self, side: Side) -> Vec<(Point, Threat)> {
        if self.outcome().is_some() {
            return Vec::new();
        }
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
}
