//! The rule sets, and which rows of stones win under each.

use super::WHITE;
use crate::game::Side;
use std::fmt;

/// What it takes to win.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Five or more in a row. Protocol rule 0.
    #[default]
    Freestyle,
    /// Exactly five; a longer row does nothing. Protocol rule 1.
    Standard,
    /// White needs five or more. Black needs exactly five, and loses by a [`Foul`](super::Foul).
    /// Protocol rule 4.
    Renju,
    /// Six or more, or five that enemy stones do not shut at both ends. Protocol rule 8.
    Caro,
    /// Exactly five that enemy stones do not shut at both ends. Protocol rule 9.
    StandardCaro,
}

impl Rule {
    /// Every rule, in the order of its protocol number.
    pub const ALL: &[Self] =
        &[Self::Freestyle, Self::Standard, Self::Renju, Self::Caro, Self::StandardCaro];

    /// The rule's number in `INFO rule`.
    pub fn code(self) -> u32 {
        match self {
            Self::Freestyle => 0,
            Self::Standard => 1,
            Self::Renju => 4,
            Self::Caro => 8,
            Self::StandardCaro => 9,
        }
    }

    /// The rule with this protocol number.
    pub fn from_code(code: u32) -> Option<Self> {
        Self::ALL.iter().copied().find(|rule| rule.code() == code)
    }

    /// Whether `side` has forbidden points.
    pub fn restricts(self, side: Side) -> bool {
        self == Self::Renju && side != WHITE
    }

    pub(crate) fn is_caro(self) -> bool {
        matches!(self, Self::Caro | Self::StandardCaro)
    }

    /// Whether an unbroken row wins. It is `shut` if enemy stones touch both its ends.
    pub(crate) fn row_wins(self, side: Side, length: usize, shut: bool) -> bool {
        match self {
            Self::Freestyle => length >= 5,
            Self::Standard => length == 5,
            Self::Renju => length == 5 || (length > 5 && side == WHITE),
            Self::Caro => length > 5 || (length == 5 && !shut),
            Self::StandardCaro => length == 5 && !shut,
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Freestyle => "freestyle",
            Self::Standard => "standard",
            Self::Renju => "renju",
            Self::Caro => "caro",
            Self::StandardCaro => "standard-caro",
        })
    }
}
