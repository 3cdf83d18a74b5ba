//! A position as text: its columns in playing order, counted from one.

use super::{Column, Position, Size};
use crate::game::Game;
use crate::notation::expected;
use crate::notation::moves::{self, NO_COLUMN, needs_separators, spaced, strings};
use std::fmt;
use std::str::FromStr;

impl Position {
    /// Plays out a list of columns such as `4453`. Spaces or commas may separate them, and must on
    /// a board wider than nine.
    ///
    /// # Errors
    /// At the first move that is not a column number, or cannot be played.
    pub fn parse(size: Size, text: &str) -> Result<Self, NotationError> {
        let mut position = Self::new(size);
        for (number, found) in (1..).zip(moves::columns(size.width(), text)) {
            let (column, digits) = found.map_err(|rest| NotationError::at(number, rest))?;
            position.play(Column(column)).map_err(|cause| {
                NotationError(format!("move {number} (column {digits:.8}): {cause}"))
            })?;
        }
        Ok(position)
    }
}

impl Size {
    /// The columns on a line of a file, which need not be on the board.
    pub(crate) fn parse_columns(self, line: &str) -> Result<Vec<Column>, String> {
        let line = spaced(line)?;
        let columns = moves::columns(self.width(), &line).map(|found| Ok(Column(found?.0)));
        columns.collect::<Result<_, _>>().map_err(|rest| expected("a column number", rest))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if needs_separators(self.size().width()) { "," } else { "" };
        f.write_str(&strings(self.moves()).join(separator))
    }
}

/// Reads a position on the usual board. [`Position::parse`] takes any size.
impl FromStr for Position {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        Self::parse(Size::default(), text)
    }
}

/// Reads a column's number, counted from one.
impl FromStr for Column {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let index = moves::column(text).filter(|&index| index != NO_COLUMN);
        index.map(Self).ok_or_else(|| NotationError::at(1, text))
    }
}

/// A list of moves that cannot be played out. It displays the move and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NotationError(String);

impl NotationError {
    fn at(number: usize, text: &str) -> Self {
        Self(format!("move {number}: {}", expected("a column number", &format!("{text:.8}"))))
    }
}
