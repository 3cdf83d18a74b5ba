//! What the server needs from a game.

use super::line::Keyword;
use crate::search::Limits;

/// Why a command cannot be carried out. The text follows `ERROR`.
pub(super) type Refusal = String;

pub(super) const NO_BOARD: &str = "there is no board yet: send START first";
pub(super) const FULL_BOARD: &str = "the board is full: there is no move to make";

/// The message before a move in a game that is already won.
pub(super) fn game_over(engine_won: bool) -> String {
    let winner = if engine_won { "engine" } else { "opponent" };
    format!("the game is over: the {winner} has already won")
}

/// What the server does after a command that the dialect carried out.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Response {
    Silence,
    Line(String),
    /// Reply `OK`, and restart the match clock.
    NewGame,
    /// Think, and reply with a move.
    Move,
}

/// A move that the engine has chosen and played.
pub(super) struct Choice {
    /// The text of the `MESSAGE` that comes before the move.
    pub(super) message: String,
    /// The move, as the protocol writes it.
    pub(super) reply: String,
}

/// One game's commands. A method that refuses leaves everything as it was.
pub(super) trait Dialect {
    /// The name of the executable.
    const PROGRAM: &str;
    /// The name of the game.
    const GAME: &str;
    /// Commands that get a first move, for the help text.
    const FIRST_COMMANDS: [&str; 2];

    /// Whether the game has this command.
    fn knows(keyword: Keyword) -> bool;

    /// Takes a setting that is not a limit. Returns whether its key is known and its value usable.
    fn set(&mut self, key: &str, value: i128) -> bool;

    /// Carries out a one-line command. It answers `Move` only if there is a move to make.
    fn command(&mut self, keyword: Keyword, numbers: &[u32]) -> Result<Response, Refusal>;

    /// Carries out a command that was followed by lines of numbers, up to `DONE`.
    fn block(&mut self, keyword: Keyword, lines: &[Vec<u32>]) -> Result<Response, Refusal>;

    /// Chooses a move and plays it.
    fn think(&mut self, limits: &Limits) -> Result<Choice, Refusal>;
}

/// The numbers of a command that takes exactly `N`, in the form that `usage` shows.
pub(super) fn exactly<const N: usize>(numbers: &[u32], usage: &str) -> Result<[u32; N], Refusal> {
    numbers.try_into().map_err(|_| {
        let fault =
            if numbers.len() < N { "a number is missing" } else { "there are too many numbers" };
        format!("{fault}: expected {usage}")
    })
}
