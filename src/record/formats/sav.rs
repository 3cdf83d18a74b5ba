//! Yixin-Board's `.sav`: the rows, the columns and the number of moves, each on a line. Then each
//! move's row from the top and its column, both from zero.

use super::reading::{Assumptions, Problem, Reading};
use super::replay::{Listed, replay, rule_advice};
use crate::gomoku::{Point, Position, Size};
use crate::notation::moves::is_separator;
use crate::storage::text;
use std::fmt::Write;

fn numbers<const N: usize>(line: &str) -> Option<[u32; N]> {
    let words = line.split(is_separator).filter(|word| !word.is_empty());
    words.map(|word| word.parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// Whether a board's sides and a count come before a move, or before nothing if the count is 0.
pub(super) fn has_header(text: &str) -> bool {
    let mut lines = text::typed_lines(text).map(|(_, line)| line);
    let mut number = || lines.next().and_then(numbers).map(|[number]| number);
    let (Some(rows), Some(columns), Some(count)) = (number(), number(), number()) else {
        return false;
    };
    let has_move = lines.next().and_then(numbers::<2>).is_some();
    Size::new(columns, rows).is_ok() && has_move == (count > 0)
}

pub(super) fn read(text: &str, assumptions: Assumptions) -> Reading {
    let mut lines = text::typed_lines(text);
    let mut number = |what| {
        let (line, text) = lines.next().ok_or_else(|| Problem::new("the file is cut short"))?;
        numbers(text).map(|[number]| number).ok_or_else(|| Problem::expected(line, what, text))
    };
    let (rows, columns) = (number("the number of rows")?, number("the number of columns")?);
    let (count, found) = (number("the number of moves")?, lines.clone().count());
    let size = Size::new(columns, rows).map_err(|cause| Problem::at(1, cause))?;
    if found != count as usize {
        return Err(Problem::new(format!("the file promises {count} moves, and holds {found}")));
    }
    let point = |text| match numbers(text) {
        Some([row, column]) if row < rows && column < columns => {
            Ok(Some(Point::new(column as u8, (rows - 1 - row) as u8)))
        }
        _ => {
            Err(crate::notation::expected(&format!("a row and a column of the {size} board"), text))
        }
    };
    let start = Position::new(size, assumptions.rule.unwrap_or_default());
    let advice = rule_advice(&start);
    let moves = lines.map(|(line, text)| Listed::bare(line, point(text)));
    Ok(replay(start, moves, &advice).into_game()?.found())
}

pub(super) fn write(size: Size, moves: &[Point]) -> String {
    let mut text = format!("{}\n{}\n{}\n", size.height(), size.width(), moves.len());
    for at in moves {
        let _ = writeln!(text, "{} {}", size.height() - 1 - at.y, at.x);
    }
    text
}
