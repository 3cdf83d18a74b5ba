//! Rule families: the rules that share one table of weights.
//!
//! A table has only a few channels to describe a cell, and the families need them for different
//! things. Only one table is in use during a game, so the others cost no time.

use crate::gomoku::Rule;

/// In the order of a file's tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    /// With standard, which differs only in its overlines.
    Freestyle,
    Renju,
    Caro,
}

impl Family {
    pub(crate) const ALL: [Self; 3] = [Self::Freestyle, Self::Renju, Self::Caro];

    pub(crate) fn of(rule: Rule) -> Self {
        match rule {
            Rule::Freestyle | Rule::Standard => Self::Freestyle,
            Rule::Renju => Self::Renju,
            Rule::Caro | Rule::StandardCaro => Self::Caro,
        }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Freestyle => "freestyle",
            Self::Renju => "renju",
            Self::Caro => "caro",
        }
    }
}
