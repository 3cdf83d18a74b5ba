//! What the reader of every format is given, and what it gives back.

use crate::connect4;
use crate::game::{GameKind, Outcome};
use crate::gomoku::{self, Rule};
use crate::notation::expected;
use crate::record::{AnyRecord, Ending, Reason, Record};
use std::fmt::Display;

/// What to assume where a file does not say.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Assumptions {
    /// The Gomoku rule. Freestyle, unless the file names a Gomocup league.
    pub rule: Option<Rule>,
    /// The width and height. The game's usual board, or 20x20 for a `.rec` file.
    pub size: Option<(u32, u32)>,
}

impl Assumptions {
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

/// A game as a format's reader gives it, with what was wrong with its last move.
pub(super) type Reading = Result<(AnyRecord, Option<Problem>), Problem>;

/// What is wrong with a text, and on which line.
#[derive(Debug)]
pub(super) struct Problem {
    pub(super) line: usize,
    pub(super) cause: String,
}

impl Problem {
    pub(super) fn at(line: usize, cause: impl Display) -> Self {
        Self { line, cause: cause.to_string() }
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
