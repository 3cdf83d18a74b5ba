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

/// How an ending feels to the person at the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mood {
    Won,
    Lost,
    Neutral,
}

/// The end of a game or a puzzle, in a word or two.
pub(super) struct Banner {
    pub(super) text: String,
    pub(super) mood: Mood,
}

pub(super) struct View {
    /// The game, its size and its rule.
    pub(super) title: String,
    /// The opening rule and the name of the opening, as far as there are any.
    pub(super) opening: Option<String>,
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
    pub(super) banner: Option<Banner>,
    /// The commands that the moment calls for, such as a swap or a rematch.
    pub(super) choices: Vec<String>,
    /// The commands that are always at hand.
    pub(super) buttons: Vec<&'static str>,
}

impl SideView {
    /// The stones and the clock.
    pub(super) fn details(&self) -> String {
        if self.clock.is_empty() {
            self.stones.clone()
        } else {
            format!("{}, {}", self.stones, self.clock)
        }
    }
}

/// A time as `m:ss`.
pub(super) fn minutes(time: Duration) -> String {
    format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60)
}

/// A count and its noun, such as "1 stone" or "2 stones".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
