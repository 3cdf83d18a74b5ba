//! What a person can do on the study board. Both front ends take the same words.

use crate::game::Side;
use crate::notation::duration;
use crate::record::NodeId;
use crate::text::command::file_named;
use crate::text::grid::Spot;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

/// The commands, their keys on the full screen, and what each does.
pub(in crate::text) const HELP: [(&str, &str, &str); 19] = [
    ("h8, h8 i9 j8, pass", "click", "play a move or a line, and add it to the tree"),
    ("back, next", "Left Right", "walk the line; also first, last, goto N"),
    ("up, down", "Up Down", "go to the variation before or after this one"),
    ("best, line [N]", "Space", "play the engine's move; add its line"),
    ("promote, prune", "Delete", "make this the main line; cut it off from here"),
    ("undo, redo", "^Z ^Y", "take back any edit, or make it again"),
    ("comment TEXT", "^E", r"set the comment; \n breaks a line, - removes it"),
    ("label POINT [TEXT]", "", "set or remove a label"),
    ("setup", "", "edit the position"),
    ("prove [TIME]", "^P", "prove a win, and add the proof; again, stop"),
    ("engine, lines N", "Tab", "switch the engine off or on; rate N moves"),
    ("numbers, threats", "^N ^T", "show or hide them on the board"),
    ("rotate, mirror", "^R", "turn the board, with the whole tree"),
    ("show [TIME]", "", "all about the position, after a time to think"),
    ("open [FILE]", "^O", "pick a file; or paste moves, SGF or a link"),
    ("new [WORDS]", "", "an empty board: renju, gomoku 20, connect4"),
    ("save [FILE], discard", "^S", "as .sgf, .json, .lib, .db, .svg; save! replaces"),
    ("database [FILE|off]", "", "tell of the database, or change it"),
    ("help, menu, quit", "? Esc ^C", "unsaved work is kept for the next time"),
];

pub(in crate::text) const LEGEND: &str = "A number on a point is the chance of a move there. W, L \
    and D are proven, * is a move of the tree or the database, and # is forbidden to black.";

#[derive(Clone, Debug, PartialEq)]
pub(in crate::text) enum Command {
    /// One move or several, as typed.
    Moves(String),
    MoveAt(Spot),
    Pass,
    /// So many nodes along the line.
    Step(isize),
    /// The position after so many moves.
    Goto(usize),
    Visit(NodeId),
    /// The variation after this one, or before it.
    Variation {
        is_next: bool,
    },
    Best,
    /// Adds the engine's line of this rank, from zero.
    Line(usize),
    Promote,
    Prune,
    Undo,
    Redo,
    /// With no text, the comment is to be shown for editing.
    Comment(Option<String>),
    Label(String),
    SetUp(SetUp),
    Prove(Option<Duration>),
    Engine,
    Lines(NonZeroUsize),
    Numbers,
    Threats,
    Rotate,
    Mirror,
    Show(Option<Duration>),
    /// With no file, the picker.
    Open(Option<PathBuf>),
    Paste(String),
    Pick(usize),
    New(String),
    Save {
        path: Option<PathBuf>,
        replace: bool,
    },
    Discard,
    Database(String),
    Help,
    Menu,
    Quit,
}

/// The commands of the position editor.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::text) enum SetUp {
    Begin,
    /// Puts stones on the typed places, or with no side, empties them.
    Put(Option<Side>, String),
    Clear,
    Turn,
    Done,
    Cancel,
}

impl Command {
    /// Reads a line. Whatever is no command is taken for moves, or for a game to open.
    pub(in crate::text) fn parse(line: &str) -> Result<Self, String> {
        let line = line.trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let (word, rest) = (word.to_ascii_lowercase(), rest.trim());
        let number = || rest.parse::<usize>().map_err(|_| format!("{word} takes a number"));
        let count = || NonZeroUsize::new(number()?).ok_or(format!("{word} counts from 1"));
        let time = || {
            let parsed = || duration::parse(rest).ok_or(format!("{word} takes a time such as 30s"));
            (!rest.is_empty()).then(parsed).transpose()
        };
        let put = |side| Self::SetUp(SetUp::Put(side, rest.into()));
        Ok(match (word.as_str(), rest) {
            ("pass", "") => Self::Pass,
            ("back", "") => Self::Step(-1),
            ("next", "") => Self::Step(1),
            ("first", "") => Self::Step(isize::MIN),
            ("last", "") => Self::Step(isize::MAX),
            ("goto", _) => Self::Goto(number()?),
            ("up" | "down", "") => Self::Variation { is_next: word == "down" },
            ("best", "") => Self::Best,
            ("line", "") => Self::Line(0),
            ("line", _) => Self::Line(count()?.get() - 1),
            ("promote", "") => Self::Promote,
            ("prune", "") => Self::Prune,
            ("undo", "") => Self::Undo,
            ("redo", "") => Self::Redo,
            ("comment", "") => Self::Comment(None),
            ("comment", "-") => Self::Comment(Some(String::new())),
            ("comment", _) => Self::Comment(Some(with_line_breaks(rest))),
            ("label", _) => Self::Label(rest.into()),
            ("setup", "") => Self::SetUp(SetUp::Begin),
            ("black" | "green", _) => put(Some(Side::First)),
            ("white" | "pink", _) => put(Some(Side::Second)),
            ("erase", _) => put(None),
            ("clear", "") => Self::SetUp(SetUp::Clear),
            ("turn", "") => Self::SetUp(SetUp::Turn),
            ("done", "") => Self::SetUp(SetUp::Done),
            ("cancel", "") => Self::SetUp(SetUp::Cancel),
            ("prove", _) => Self::Prove(time()?),
            ("engine", "") => Self::Engine,
            ("lines", _) => Self::Lines(count()?),
            ("numbers", "") => Self::Numbers,
            ("threats", "") => Self::Threats,
            ("rotate", "") => Self::Rotate,
            ("mirror", "") => Self::Mirror,
            ("show" | "", _) => Self::Show(time()?),
            ("open" | "load", _) => Self::Open(file_named(rest)),
            ("new", _) => Self::New(rest.into()),
            ("save" | "save!", _) => {
                Self::Save { path: file_named(rest), replace: word == "save!" }
            }
            ("discard", "") => Self::Discard,
            ("database", _) => Self::Database(rest.into()),
            ("help" | "?", "") => Self::Help,
            ("menu", "") => Self::Menu,
            ("quit" | "exit" | "q", "") => Self::Quit,
            _ if line.contains(['.', '/', '[', '{']) => Self::Paste(line.into()),
            _ => Self::Moves(line.into()),
        })
    }
}

/// A comment as it is typed on one line.
pub(in crate::text) fn on_one_line(comment: &str) -> String {
    comment.replace('\\', r"\\").replace('\n', r"\n")
}

/// The reverse of that.
fn with_line_breaks(typed: &str) -> String {
    typed.split(r"\\").map(|part| part.replace(r"\n", "\n")).collect::<Vec<_>>().join(r"\")
}
