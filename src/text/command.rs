//! What a person can type during a game. Both front ends take the same words.

use super::grid::Spot;
use std::path::PathBuf;

/// The commands, and what each does.
pub(super) const HELP: [(&str, &str); 14] = [
    ("hint", "suggest a move, and say why"),
    ("threats", "show or hide both sides' threats"),
    ("numbers", "show or hide the moves' numbers on the stones"),
    ("undo, redo", "take back your move, or play it again"),
    ("back, next", "step through the game; also first, last"),
    ("pause, resume", "hold the game and its clocks, or go on"),
    ("moves", "list the moves and their times"),
    ("review", "after a game, find where it was won and lost"),
    ("save FILE", "as .sgf, .lib, .psq, .jsonl; save! replaces"),
    ("load FILE", "open a game, a library or a link; --game N"),
    ("resign", "give up this game"),
    ("new", "start again with the same players"),
    ("help", "show this list"),
    ("menu, quit", "leave; an unfinished game is kept for later"),
];

/// What the marks on the board mean.
pub(super) const LEGEND: &str = "( ) is the last move, # is forbidden to black and ? is the hint. \
    A small letter is where that side would make a threat, and + is where both would.";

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
    Save {
        /// With none, the file that the game came from or last went to.
        path: Option<PathBuf>,
        replace: bool,
    },
    Load(PathBuf),
    Resign,
    New,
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
            ("resign", "") => Self::Resign,
            ("new", "" | "game") => Self::New,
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
