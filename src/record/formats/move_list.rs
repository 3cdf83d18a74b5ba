//! Typed lists of moves, one game a line: `h8i9j8` or `4453`.

use super::reading::{Assumptions, Problem, Reading};
use super::replay::{KEPT, Listed, TOO_MANY_MOVES, as_moves, replay, rule_advice};
use crate::connect4;
use crate::gomoku::{self, Point};
use crate::notation::moves::spaced;
use crate::record::{AnyRecord, Note};
use crate::storage::text;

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
        Ok((_, Some(problem))) | Err(problem) => Err(problem.cause.trim_end_matches(KEPT).into()),
    }
}

fn game(lines: &[(usize, &str)], assumptions: Assumptions) -> Reading {
    let (first, text) = lines[0];
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        let size = assumptions.connect4_size().map_err(|cause| Problem::at(first, cause))?;
        let moves =
            listed(lines, |text| Ok(size.parse_columns(text)?.into_iter().map(Ok).collect()))?;
        let (record, warning) = replay(connect4::Position::new(size), moves, "")?;
        return Ok((record.into(), warning));
    }
    let size = assumptions.gomoku_size(gomoku::Size::default());
    let size = size.map_err(|cause| Problem::at(first, cause))?;
    let on_board = |point| match point {
        _ if size.contains(point) => Ok(point),
        _ => Err(format!("{point} is off the {size} board (--size names another)")),
    };
    let points = |text: &str| Point::parse_list(&spaced(text)?).map_err(|cause| cause.to_string());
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

pub(super) fn write(record: &AnyRecord) -> Result<String, &'static str> {
    let moves = match record {
        AnyRecord::Gomoku(record) => {
            as_moves(record)?.iter().map(|(point, _)| point.to_string()).collect()
        }
        AnyRecord::Connect4(record) => record.position().to_string(),
    };
    Ok(moves + "\n")
}
