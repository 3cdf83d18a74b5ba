//! Typed lists of moves, one game a line: `h8i9j8` or `4453`.

use super::error::{Problem, expected};
use super::replay::{KEPT, Listed, TOO_MANY_MOVES, as_moves, replay, rule_advice};
use super::{Assumptions, Reading, text};
use crate::connect4::{self, Column, MoveError};
use crate::gomoku::{self, Point};
use crate::record::{AnyRecord, Note};

/// Far more than the longest game needs, however it is spaced.
const MAX_LINE_BYTES: usize = 16 * TOO_MANY_MOVES;

pub(super) fn read(text: &str, assumptions: Assumptions) -> Box<dyn Iterator<Item = Reading> + '_> {
    let lines = text::typed_lines(text);
    let is_one_move = |line: &str| line.len() == 1 || line.parse::<Point>().is_ok();
    // Nobody keeps a file of one-move games: that is one game, typed down the page.
    if lines.clone().nth(1).is_some() && lines.clone().all(|(_, line)| is_one_move(line)) {
        let lines: Vec<_> = lines.take(TOO_MANY_MOVES).collect();
        return Box::new(std::iter::once(game(&lines, assumptions)));
    }
    Box::new(lines.map(move |line| game(&[line], assumptions)))
}

/// One list from a command line. No referee wrote it, so a bad last move is an error like any other.
pub(crate) fn typed_game(text: &str, assumptions: Assumptions) -> Result<AnyRecord, String> {
    match game(&[(1, text.trim())], assumptions) {
        _ if text.trim().is_empty() => Err("there are no moves".into()),
        Ok((record, None)) => Ok(record),
        Ok((_, Some(problem))) | Err(problem) => Err(problem.cause().trim_end_matches(KEPT).into()),
    }
}

fn game(lines: &[(usize, &str)], assumptions: Assumptions) -> Reading {
    let (first, text) = lines[0];
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        let size = assumptions.connect4_size().map_err(|cause| Problem::at(first, cause))?;
        let moves = listed(lines, |text| columns(size, text))?;
        let (record, warning) = replay(connect4::Position::new(size), moves, "")?;
        return Ok((record.into(), warning));
    }
    let size = assumptions.gomoku_size(gomoku::Size::default());
    let size = size.map_err(|cause| Problem::at(first, cause))?;
    let on_board = |point| match point {
        _ if size.contains(point) => Ok(point),
        _ => Err(format!("{point} is off the {size} board (--size names another)")),
    };
    let moves = listed(lines, |text| Ok(points(text)?.into_iter().map(on_board).collect()))?;
    let start = gomoku::Position::new(size, assumptions.rule.unwrap_or_default());
    let advice = rule_advice(&start);
    let (record, warning) = replay(start, moves, &advice)?;
    Ok((record.into(), warning))
}

/// A line's moves, of which some may be off the board, or why it is not a list of moves.
type Parsed<M> = Result<Vec<Result<M, String>>, String>;

fn listed<M>(
    lines: &[(usize, &str)],
    parse: impl Fn(&str) -> Parsed<M>,
) -> Result<Vec<Listed<M>>, Problem> {
    let mut moves = Vec::new();
    for &(line, text) in lines {
        let parsed = parse(text).map_err(|cause| Problem::at(line, cause))?;
        let note = Some(Note::default());
        moves.extend(parsed.into_iter().map(|played| Listed { line, played, note }));
    }
    Ok(moves)
}

/// The line with plain spaces for what spreadsheets and Chinese keyboards put between moves.
pub(super) fn spaced(line: &str) -> Result<String, String> {
    if line.len() > MAX_LINE_BYTES {
        return Err(format!("the line is over the limit of {MAX_LINE_BYTES} bytes"));
    }
    Ok(line.replace([',', ';', '"', '，'], " "))
}

pub(super) fn points(line: &str) -> Result<Vec<Point>, String> {
    Point::parse_list(&spaced(line)?).map_err(|cause| cause.to_string())
}

/// Columns counted from one. On a board wider than nine, each needs a separator.
pub(super) fn columns(size: connect4::Size, line: &str) -> Parsed<Column> {
    let line = spaced(line)?;
    let column = |word: &str| {
        let number: u32 = word.parse().map_err(|_| expected("a column number", word))?;
        let width = size.width();
        Ok(match u8::try_from(number) {
            Ok(number) if (1..=width).contains(&number) => Ok(Column(number - 1)),
            _ => Err(MoveError::NoSuchColumn { width }.to_string()),
        })
    };
    let words = line.split_whitespace();
    if size.width() > 9 {
        words.map(column).collect()
    } else {
        words.flat_map(|word| word.split_inclusive(|_| true)).map(column).collect()
    }
}

pub(super) fn write(record: &AnyRecord) -> Result<String, &'static str> {
    let moves = match record {
        AnyRecord::Gomoku(record) => {
            as_moves(record)?.iter().map(|(point, _)| point.to_string()).collect()
        }
        AnyRecord::Connect4(record) => record.position().to_string(),
    };
    Ok(moves + "\n")
}
