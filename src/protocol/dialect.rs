//! What the server needs from a game.

use super::wire::{DatabaseRequest, Keyword};
use crate::game::GameKind;
use crate::search::Limits;
use std::ffi::OsString;
use std::fmt::Display;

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
#[derive(Debug)]
pub(super) enum Response<Task> {
    Lines(Vec<String>),
    /// Reply `OK`, and restart the match clock.
    NewGame,
    /// Have the dialect think, on the clock.
    Think(Task),
}

impl<Task> Response<Task> {
    pub(super) const SILENCE: Self = Self::Lines(Vec::new());

    pub(super) fn line(line: impl Display) -> Self {
        Self::Lines(vec![line.to_string()])
    }
}

/// What the engine has chosen and played.
pub(super) struct Decision {
    /// The text of the `MESSAGE` that comes first.
    pub(super) message: String,
    /// The choice, as the protocol writes it.
    pub(super) replies: Vec<String>,
}

/// One game's commands. A method that refuses leaves everything as it was.
pub(super) trait Dialect: Sized {
    /// What it can be asked to think about.
    type Task;

    /// The name of the executable.
    const PROGRAM: &str;
    const GAME: GameKind;
    /// Commands that get a first move, for the help text.
    const FIRST_COMMANDS: [&str; 2];

    /// The help text's lines for the options of this game alone.
    const OPTIONS: &str = "";

    /// The engine as the program's arguments set it up. Those that it does not know are ignored.
    fn from_arguments(arguments: impl Iterator<Item = OsString>) -> Result<Self, String>;

    /// Whether the game has this command.
    fn knows(keyword: Keyword) -> bool;

    /// Takes a setting that is not a limit. Returns whether its key is known and its value usable.
    fn set(&mut self, key: &str, value: i128) -> bool;

    /// Carries out a one-line command. It answers `Think` only if there is a move to make.
    fn command(
        &mut self,
        keyword: Keyword,
        numbers: &[i64],
    ) -> Result<Response<Self::Task>, Refusal>;

    /// Carries out a command that was followed by lines of numbers, up to `DONE`.
    fn block(
        &mut self,
        keyword: Keyword,
        lines: &[Vec<i64>],
    ) -> Result<Response<Self::Task>, Refusal>;

    /// Answers a command for the position database, which may have been followed by moves.
    fn database(
        &mut self,
        request: &DatabaseRequest,
        _moves: &[Vec<i64>],
    ) -> Result<Vec<String>, Refusal> {
        Err(format!("{} needs a database, and there is none", request.word))
    }

    /// Chooses a move and plays it. `say` sends a line while it thinks.
    fn think(
        &mut self,
        task: Self::Task,
        limits: &Limits,
        say: &mut dyn FnMut(&str),
    ) -> Result<Decision, Refusal>;

    /// Uses the opponent's time, if it can, until the stop signal. `limits` are the next move's.
    fn ponder(&mut self, _limits: &Limits) {}
}

/// The numbers of a command that takes exactly `N`, none negative, in the form that `usage` shows.
pub(super) fn exactly<const N: usize>(
    numbers: &[i64],
    usage: impl Display,
) -> Result<[u32; N], Refusal> {
    let unsigned = |&number: &i64| {
        u32::try_from(number).map_err(|_| format!("the number '{number}' is negative"))
    };
    numbers.iter().map(unsigned).collect::<Result<Vec<_>, _>>()?.try_into().map_err(|_| {
        let fault =
            if numbers.len() < N { "a number is missing" } else { "there are too many numbers" };
        format!("{fault}: expected {usage}")
    })
}
