//! The rule sets, and which rows of stones win under each.

use crate::game::Side;
use crate::notation::expected;
use std::str::FromStr;

/// The side that begins.
pub const BLACK: Side = Side::First;
/// The side that replies.
pub const WHITE: Side = Side::Second;

/// What it takes to win. It displays as its name, and is parsed from that or its protocol number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Rule {
    /// Five or more in a row. Protocol rule 0.
    #[default]
    Freestyle,
    /// Exactly five; a longer row does nothing. Protocol rule 1.
    Standard,
    /// White needs five or more. Black needs exactly five, and loses by a [`Foul`](crate::gomoku::Foul).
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

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let text = text.trim();
        let named = Self::ALL.iter().find(|rule| rule.to_string().eq_ignore_ascii_case(text));
        named.copied().or_else(|| Self::from_code(text.parse().ok()?)).ok_or_else(|| {
            let all: Vec<_> =
                Self::ALL.iter().map(|rule| format!("{rule} ({})", rule.code())).collect();
            RuleError(expected(&format!("one of {}", all.join(", ")), text))
        })
    }
}

/// Text that names no rule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RuleError(String);
