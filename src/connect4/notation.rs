//! A position as text: its columns in playing order, counted from one.

use super::{Column, Position, Size};
use crate::game::Game;
use crate::notation::expected;
use crate::notation::moves::{self, NO_COLUMN, is_separator, needs_separators, strings};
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
        moves::check_length(line)?;
        self.refuse_scores(line)?;
        let columns = moves::columns(self.width(), line).map(|found| Ok(Column(found?.0)));
        columns.collect::<Result<_, _>>().map_err(|rest| expected("a column number", rest))
    }

    /// Refuses a line as `solve` prints it, such as `4453 2`, whose scores would pass for moves.
    /// Moves that are all set apart, as in `4 4 5`, leave no doubt.
    pub(crate) fn refuse_scores(self, line: &str) -> Result<(), String> {
        // On a wide board, commas hold the moves together.
        let ends_word = |c| is_separator(c) && !(c == ',' && needs_separators(self.width()));
        let mut words = line.split(ends_word).filter(|word| !word.is_empty());
        let first = words.next().unwrap_or_default();
        let is_score = |word: &str| {
            let is_possible = |score: i32| score.unsigned_abs() as usize <= self.area().div_ceil(2);
            word == "x" || word.parse().is_ok_and(is_possible)
        };
        let is_one_move = moves::columns(self.width(), first).all(|found| found.is_ok())
            && moves::columns(self.width(), first).count() == 1;
        let has_scores = [1, 1 + usize::from(self.width())].contains(&words.clone().count())
            && words.clone().all(is_score);
        match words.next() {
            Some(score) if has_scores && !is_one_move && !first.ends_with(',') => Err(format!(
                "{score} after {first:.24} may be a score or a move: remove it, or join it to the \
                 moves (`solve --check` reads a known score)"
            )),
            _ => Ok(()),
        }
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
