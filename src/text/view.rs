//! What a game looks like, in terms that suit either game and either front end.

use super::grid::Grid;
use crate::game::Side;
use std::time::Duration;

pub(super) struct SideView {
    pub(super) colour: &'static str,
    pub(super) name: String,
    /// Such as "3 stones" or "18 stones left".
    pub(super) stones: String,
    /// The time used, and what is left of any limit.
    pub(super) clock: String,
}

pub(super) struct View {
    /// The game, its size and its rule.
    pub(super) title: String,
    pub(super) grid: Grid,
    pub(super) sides: [SideView; 2],
    /// Whose turn it is, unless the game is over.
    pub(super) to_move: Option<Side>,
    /// Every move, as a line of the move list.
    pub(super) moves: Vec<String>,
    /// How many of them are on the board.
    pub(super) shown: usize,
    /// Whose turn it is, or how the game ended.
    pub(super) status: String,
    /// The computer's latest depth and evaluation.
    pub(super) thought: Option<String>,
}

/// A time as `m:ss`.
pub(super) fn minutes(time: Duration) -> String {
    format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60)
}

/// A count and its noun, such as "1 stone" or "2 stones".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
