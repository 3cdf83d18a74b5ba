//! Files of openings, one a line.

use super::error::expected;
use super::jsonl::strings;
use super::{FileError, move_list, text};
use crate::connect4::{self, Column};
use crate::game::Game;
use crate::gomoku::{self, Point};
use std::path::Path;

/// A game whose openings can be read from text.
pub(crate) trait OpeningNotation: Game {
    /// The moves on one line, for a board like this one.
    fn opening(&self, line: &str) -> Result<Vec<Self::Move>, String>;
}

impl OpeningNotation for gomoku::Position {
    /// Points such as `h8i9`, or offsets from the centre such as `0,0, 1,-1`.
    fn opening(&self, line: &str) -> Result<Vec<Point>, String> {
        if line.contains(char::is_alphabetic) {
            return move_list::points(line);
        }
        let number = |word: &str| {
            word.replace('−', "-").parse::<i32>().map_err(|_| expected("a whole number", word))
        };
        let line = move_list::spaced(line)?;
        let offsets: Vec<_> = line.split_whitespace().map(number).collect::<Result<_, _>>()?;
        let (pairs, []) = offsets.as_chunks() else {
            return Err("the last offset has an x but no y".into());
        };
        let size = self.size();
        let along = |side: u8, offset: i32| {
            (side / 2).checked_add_signed(offset.try_into().ok()?).filter(|&at| at < side)
        };
        let point = |&[x, y]: &[i32; 2]| match (along(size.width(), x), along(size.height(), y)) {
            (Some(x), Some(y)) => Ok(Point::new(x, y)),
            _ => Err(format!("the offset {x},{y} is off the {size} board")),
        };
        pairs.iter().map(point).collect()
    }
}

impl OpeningNotation for connect4::Position {
    fn opening(&self, line: &str) -> Result<Vec<Column>, String> {
        move_list::columns(self.size(), line)?.into_iter().collect()
    }
}

/// The position after an opening, which must leave a game to play.
pub(crate) fn position_after<G: OpeningNotation>(empty: &G, line: &str) -> Result<G, String> {
    let mut position = empty.clone();
    for (number, next) in (1..).zip(empty.opening(line)?) {
        position.play(next).map_err(|cause| format!("move {number}: {cause}"))?;
    }
    position.outcome().map_or(Ok(position), |_| Err("the opening ends the game".into()))
}

/// A file's openings, checked, and each in one spelling that [`position_after`] reads.
pub(crate) fn read<G: OpeningNotation>(path: &Path, empty: &G) -> Result<Vec<String>, FileError> {
    let mut openings = Vec::new();
    for (number, line) in text::typed_lines(&text::read_file(path)?) {
        let position =
            position_after(empty, line).map_err(|cause| FileError::at(path, number, cause))?;
        openings.push(strings(position.moves()).join(" "));
    }
    if openings.is_empty() {
        return Err(FileError::new(path, "there is no opening here"));
    }
    Ok(openings)
}
