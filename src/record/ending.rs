//! How a game ended, and why.

use crate::game::{Game, Outcome};
use strum::VariantArray;

/// The end of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ending {
    /// Who won, if anyone.
    pub outcome: Outcome,
    /// The kind of ending.
    pub reason: Reason,
    /// What happened, in words, where the reason leaves something to say. It may quote an engine.
    pub detail: String,
}

impl Ending {
    /// An ending with no detail.
    pub fn new(outcome: Outcome, reason: Reason) -> Self {
        Self { outcome, reason, detail: String::new() }
    }

    /// The ending that the stones themselves show.
    pub(super) fn on_board(position: &impl Game) -> Option<Self> {
        let outcome = position.outcome()?;
        let reason = match outcome {
            Outcome::Draw => Reason::Draw,
            // Only a foul makes the side that moved last the loser.
            Outcome::Win(side)
                if side == position.side_to_move() && !position.moves().is_empty() =>
            {
                Reason::Foul
            }
            Outcome::Win(_) => Reason::Line,
        };
        Some(Self::new(outcome, reason))
    }
}

/// Why a game ended. It displays as the word that game files use.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display, VariantArray,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Reason {
    /// The winner made a row.
    Line,
    /// The board filled up, or the game reached its limit on moves.
    Draw,
    /// Black played a point that renju forbids.
    Foul,
    /// The loser named a move that cannot be played.
    Illegal,
    /// The loser took too long.
    Timeout,
    /// The loser's process ended.
    Crash,
    /// The loser took too much memory.
    Memory,
    /// The loser refused a command, or gave the wrong kind of answer.
    Protocol,
    /// The loser gave up.
    Resign,
    /// A file gave the result, but not the reason.
    Unstated,
    /// The referee ended the game early, because the players' scores agreed on its result.
    Adjudicated,
}

impl Reason {
    /// Whether the loser broke a rule or a limit, and was not simply outplayed.
    pub fn is_fault(self) -> bool {
        !matches!(self, Self::Line | Self::Draw | Self::Resign | Self::Unstated | Self::Adjudicated)
    }

    pub(crate) fn from_word(word: &str) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|reason| reason.to_string() == word)
    }
}
