//! What a person can type during a game. Both front ends take the same words.

use super::grid::Spot;
use std::path::PathBuf;

/// Commands, and what each does.
pub(super) type Help = &'static [(&'static str, &'static str)];

pub(super) const GAME_HELP: Help = &[
    ("hint", "suggest a move, and say why"),
    ("threats", "show or hide both sides' threats"),
    ("numbers", "show or hide the moves' numbers on the stones"),
    ("undo, redo", "take back your move, or play it again"),
    ("back, next", "step through the game; also first, last"),
    ("pause, resume", "hold the game and its clocks, or go on"),
    ("moves", "list the moves and their times"),
    ("review, retry", "after a game, see where it was lost, or try again from there"),
    ("save FILE", "as .sgf, .lib, .psq, .jsonl; save! replaces"),
    ("load FILE", "open a game, a library or a link; --game N"),
    ("resign, pass", "give up this game, or in renju, just this move"),
    ("new, rematch", "start again, with the same colours or the other ones"),
    ("study, help", "take this game to the study board; show this list"),
    ("menu, quit", "leave; an unfinished game is kept for later"),
];

pub(super) const PUZZLE_HELP: Help = &[
    ("hint", "show a move that wins; the puzzle is then not rated"),
    ("threats", "show or hide both sides' threats; this counts as a hint"),
    ("retry, undo", "take back your last move"),
    ("solution", "give up, and see the win"),
    ("skip, next", "go on to another puzzle"),
    ("help", "show this list"),
    ("menu, quit", "leave"),
];

/// What the marks on the board mean.
pub(super) const LEGEND: &str = "( ) is the last move, # is forbidden to black and ? is the hint. \
    A small letter is where that side would make a threat, and + is where both would. After a hint in \
    Connect Four, W5, L5 and = say that a column wins in 5, loses in 5 or draws.";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Command {
    /// A move as typed.
    Move(String),
    /// A move chosen on the screen.
    MoveAt(Spot),
    Hint,
    Threats,
    Numbers,
    Undo,
    Redo,
    /// Shows the position so many moves later.
    Step(isize),
    Pause,
    Resume,
    Moves,
    Review,
    Study,
    Save {
        /// With none, the file that the game came from or last went to.
        path: Option<PathBuf>,
        replace: bool,
    },
    Load(PathBuf),
    Resign,
    New,
    /// A new game, with the seats exchanged.
    Rematch,
    /// Goes back to the mistake.
    Retry,
    Solution,
    /// Goes on to the next puzzle.
    Skip,
    Help,
    Menu,
    Quit,
}

impl Command {
    /// Reads a line that is not blank. Whatever is no command is taken for a move.
    pub(super) fn parse(line: &str) -> Result<Self, String> {
        let line = line.trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let word = word.to_ascii_lowercase();
        let file = || file_named(rest).ok_or_else(|| format!("Name a file: {word} FILE"));
        Ok(match (word.as_str(), rest) {
            ("save" | "save!", _) => {
                Self::Save { path: file_named(rest), replace: word == "save!" }
            }
            ("load", _) => Self::Load(file()?),
            ("hint", "") => Self::Hint,
            ("threats", "") => Self::Threats,
            ("numbers", "") => Self::Numbers,
            ("undo", "") => Self::Undo,
            ("redo", "") => Self::Redo,
            ("back", "") => Self::Step(-1),
            ("next", "") => Self::Step(1),
            ("first", "") => Self::Step(isize::MIN),
            ("last", "") => Self::Step(isize::MAX),
            ("pause", "") => Self::Pause,
            ("resume", "") => Self::Resume,
            ("moves", "") => Self::Moves,
            ("review", "") => Self::Review,
            ("study", "") => Self::Study,
            ("resign", "") => Self::Resign,
            ("new", "" | "game") => Self::New,
            ("rematch", "") => Self::Rematch,
            ("retry", "") | ("try", "again" | "again from my mistake") => Self::Retry,
            ("solution", "") => Self::Solution,
            ("skip", "") | ("next", "puzzle") => Self::Skip,
            ("help" | "?", "") => Self::Help,
            ("menu", "") => Self::Menu,
            ("quit" | "exit" | "q", "") => Self::Quit,
            _ => Self::Move(line.into()),
        })
    }
}

/// A file's name as people type or paste it: perhaps quoted, perhaps under `~`.
pub(super) fn file_named(text: &str) -> Option<PathBuf> {
    let name = Some(text.trim().trim_matches(['"', '\''])).filter(|name| !name.is_empty())?;
    let under_home =
        name.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    Some(under_home.unwrap_or_else(|| name.into()))
}
