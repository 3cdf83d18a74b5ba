//! A position as text: its columns in playing order, counted from one.

use super::{Column, MoveError, Position, Size};
use crate::game::Game;
use nom::character::complete::{digit1, satisfy};
use nom::combinator::recognize;
use nom::{IResult, Parser};
use std::fmt;

/// Whether a column's number can have two digits, so that moves need something between them.
fn needs_separators(size: Size) -> bool {
    size.width() > 9
}

fn column_number(text: &str, size: Size) -> IResult<&str, &str> {
    if needs_separators(size) {
        digit1(text)
    } else {
        recognize(satisfy(|c| c.is_ascii_digit())).parse(text)
    }
}

impl Position {
    /// Plays out a list of columns such as `4453`. Spaces or commas may separate them, and must on
    /// a board wider than nine.
    ///
    /// # Errors
    /// At the first move that is not a column number, or cannot be played.
    pub fn parse(size: Size, text: &str) -> Result<Self, NotationError> {
        let is_separator = |c: char| c.is_whitespace() || c == ',';
        let mut position = Self::new(size);
        let mut rest = text.trim_start_matches(is_separator);
        while !rest.is_empty() {
            let number = position.moves().len() + 1;
            let fault = |text: &str, cause| NotationError {
                number,
                text: text.chars().take(8).collect(),
                cause,
            };
            let (after, digits) = column_number(rest, size).map_err(|_| fault(rest, None))?;
            let column = digits.parse::<u8>().map_or(u8::MAX, |column| column.wrapping_sub(1));
            position.play(Column(column)).map_err(|cause| fault(digits, Some(cause)))?;
            rest = after.trim_start_matches(is_separator);
        }
        Ok(position)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, column) in self.moves().iter().enumerate() {
            let separator = if index > 0 && needs_separators(self.size()) { "," } else { "" };
            write!(f, "{separator}{column}")?;
        }
        Ok(())
    }
}

/// A list of moves that cannot be played out. It displays the move and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotationError {
    number: usize,
    text: String,
    cause: Option<MoveError>,
}

impl fmt::Display for NotationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { number, text, cause } = self;
        match cause {
            Some(cause) => write!(f, "move {number} (column {text}): {cause}"),
            None => write!(f, "move {number}: expected a column number, found {text:?}"),
        }
    }
}

impl std::error::Error for NotationError {}
