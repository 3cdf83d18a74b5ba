//! The puzzles that come with the program, and the lines that they are stored as.

use super::Problem;
use crate::game::{GameKind, after_all};
use crate::gomoku::Rule;
use crate::player::Playable;
use crate::record::{AnyRecord, Assumptions};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray, clap::ValueEnum,
)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Set {
    #[value(alias = "gomoku")]
    Freestyle,
    Renju,
    Connect4,
}

impl Set {
    pub(crate) fn title(self) -> &'static str {
        ["Freestyle Gomoku", "Renju", "Connect Four"][self as usize]
    }

    /// A game on its board, with no stones.
    pub(crate) fn new_game(self) -> AnyRecord {
        let game = if self == Self::Connect4 { GameKind::Connect4 } else { GameKind::Gomoku };
        let rule = (self == Self::Renju).then_some(Rule::Renju);
        Assumptions { rule, ..Assumptions::default() }
            .new_game(game)
            .expect("the board is the usual one")
    }

    /// `empty` is the position of its [`new_game`](Self::new_game).
    pub(crate) fn problems<G: Playable>(self, empty: &G) -> Vec<Problem<G>> {
        let text = match self {
            Self::Freestyle => include_str!("sets/freestyle.txt"),
            Self::Renju => include_str!("sets/renju.txt"),
            Self::Connect4 => include_str!("sets/connect4.txt"),
        };
        let lines = text.lines().filter(|line| !line.starts_with('#'));
        lines.map(|line| Problem::read(empty, line).expect("the tests read every line")).collect()
    }
}

impl<G: Playable> Problem<G> {
    /// A list of moves with a comment, which every command that takes a game can read.
    pub(super) fn line(&self) -> String {
        format!("{} # win in {}, rating {}", self.position.opening_line(), self.moves, self.rating)
    }

    pub(super) fn read(empty: &G, line: &str) -> Option<Self> {
        let (played, comment) = line.split_once(" # win in ")?;
        let (moves, rating) = comment.trim().split_once(", rating ")?;
        let position = after_all(empty, empty.parse_opening(played).ok()?).ok()?;
        Some(Self { position, moves: moves.parse().ok()?, rating: rating.parse().ok()? })
    }
}
