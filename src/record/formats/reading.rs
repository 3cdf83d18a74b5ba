//! What the reader of every format is given, and what it gives back.

use crate::connect4;
use crate::game::{GameKind, Outcome};
use crate::gomoku::{self, Rule};
use crate::notation::expected;
use crate::record::{AnyRecord, AnyTree, Ending, Reason, Record};
use crate::storage::FileError;
use crate::storage::text::encoding_named;
use encoding_rs::Encoding;
use std::fmt::Display;
use std::path::Path;

/// What to assume where a file does not say.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Assumptions {
    /// The Gomoku rule. Freestyle, unless the format or a Gomocup league implies another.
    pub rule: Option<Rule>,
    /// The width and height. The game's usual board, or 20x20 for a `.rec` file.
    pub size: Option<(u32, u32)>,
    pub(crate) encoding: Option<&'static Encoding>,
}

impl Assumptions {
    /// The same, but reading text in the encoding with this name, such as `gbk` or `windows-1251`.
    /// It is `None` if there is none of that name.
    pub fn with_encoding(self, name: &str) -> Option<Self> {
        Some(Self { encoding: Some(encoding_named(name).ok()?), ..self })
    }

    pub(super) fn gomoku_size(
        self,
        usual: gomoku::Size,
    ) -> Result<gomoku::Size, gomoku::SizeError> {
        self.size.map_or(Ok(usual), |(width, height)| gomoku::Size::new(width, height))
    }

    /// A game with no moves, on the board and under the rule that these give.
    pub(crate) fn new_game(self, kind: GameKind) -> Result<AnyRecord, Box<dyn std::error::Error>> {
        Ok(match kind {
            GameKind::Gomoku => {
                let size = self.gomoku_size(gomoku::Size::default())?;
                Record::new(gomoku::Position::new(size, self.rule.unwrap_or_default())).into()
            }
            GameKind::Connect4 => {
                Record::new(connect4::Position::new(self.connect4_size()?)).into()
            }
        })
    }

    pub(super) fn connect4_size(self) -> Result<connect4::Size, connect4::SizeError> {
        let sized = |(width, height)| connect4::Size::new(width, height);
        self.size.map_or(Ok(connect4::Size::default()), sized)
    }
}

pub(super) type Reading = Result<Found, Problem>;

/// A game as a format's reader gives it.
pub(super) struct Found {
    pub(super) record: AnyRecord,
    pub(super) tree: AnyTree,
    /// An illegal last move, which neither the record nor the tree has.
    pub(super) dropped: Option<Problem>,
    /// Why the record stops where the tree's main line goes on.
    pub(super) cut: Option<Problem>,
    pub(super) doubts: Vec<Problem>,
    /// Whether the tree has all that the file says of this game.
    pub(super) is_whole: bool,
    /// Whether it is a line of JSON with fields that no tree holds, such as a match's.
    pub(super) has_other_fields: bool,
}

/// What is wrong with a file, and on which line. Line 0 stands for none in particular.
#[derive(Debug)]
pub(super) struct Problem {
    pub(super) line: usize,
    pub(super) cause: String,
}

impl Problem {
    pub(super) fn at(line: usize, cause: impl Display) -> Self {
        Self { line, cause: cause.to_string() }
    }

    pub(super) fn new(cause: impl Display) -> Self {
        Self::at(0, cause)
    }

    pub(super) fn in_file(self, path: &Path) -> FileError {
        match self.line {
            0 => FileError::new(path, self.cause),
            line => FileError::at(path, line, self.cause),
        }
    }

    pub(super) fn expected(line: usize, what: &str, found: &str) -> Self {
        Self::at(line, expected(what, found))
    }
}

/// The ending in a result such as `1-0`, and perhaps a reason such as `timeout`.
pub(super) fn ending(result: &str, reason: Option<&str>) -> Result<Ending, String> {
    let outcome = Outcome::from_word(result)
        .ok_or_else(|| expected("the result 1-0, 0-1 or 1/2-1/2", result))?;
    let known = |word| {
        Reason::from_word(word).ok_or_else(|| expected("a reason such as line or timeout", word))
    };
    Ok(Ending::new(outcome, reason.map_or(Ok(Reason::Unstated), known)?))
}

/// The rule that a name stands for: its own, or that of an opening rule which is played in renju.
pub(super) fn rule_named(name: &str) -> Option<Rule> {
    const RENJU: [&str; 9] = [
        "renju",
        "rif",
        "jonsson",
        "sakata",
        "soosorv",
        "soosyrv",
        "taraguchi",
        "tarannikov",
        "yamaguchi",
    ];
    let lower = name.to_lowercase().replace('õ', "o");
    let is_renju = lower.split(|c: char| !c.is_alphabetic()).any(|word| RENJU.contains(&word));
    name.parse().ok().or(is_renju.then_some(Rule::Renju))
}
