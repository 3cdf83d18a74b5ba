//! `RenLib`'s `.pos`: the number of moves, and then a byte for each, on 15x15.

use super::reading::{Assumptions, Problem, Reading};
use super::replay::{Listed, replay, rule_advice};
use crate::gomoku::{Point, Position, Rule, Size};

const PASS: u8 = 0xf0;

/// Whether the length fits the first byte, and no point comes twice. There is no signature.
pub(super) fn fits(bytes: &[u8]) -> bool {
    let Some((&count, moves)) = bytes.split_first() else { return false };
    let is_new = |(index, code): (usize, &u8)| *code == PASS || !moves[..index].contains(code);
    usize::from(count) == moves.len() && moves.iter().enumerate().all(is_new)
}

pub(super) fn read(bytes: &[u8], assumptions: Assumptions) -> Reading {
    let (&count, moves) = bytes.split_first().ok_or_else(|| Problem::new("the file is empty"))?;
    if usize::from(count) != moves.len() {
        let found = moves.len();
        return Err(Problem::new(format!(
            "the file is cut short or damaged: it promises {count} moves, and holds {found}"
        )));
    }
    // Fifteen times the row from the top, and the column.
    let point = |code: u8| match code {
        PASS => Ok(None),
        ..225 => Ok(Some(Point::new(code % 15, 14 - code / 15))),
        _ => Err(format!("{code:#04x} is no point of the board")),
    };
    let start = Position::new(Size::default(), assumptions.rule.unwrap_or(Rule::Renju));
    let advice = rule_advice(&start);
    let moves = moves.iter().map(|&code| Listed::bare(0, point(code)));
    let mut game = replay(start, moves, &advice).into_game()?;
    game.state(None);
    Ok(game.found())
}

pub(super) fn write(size: Size, turns: &[Option<Point>]) -> Result<Vec<u8>, &'static str> {
    let count = u8::try_from(turns.len()).ok().filter(|_| size == Size::default());
    let count = count.ok_or("a .pos file holds only a 15x15 board, and up to 255 moves")?;
    let code = |turn: &Option<Point>| turn.map_or(PASS, |at| 15 * (14 - at.y) + at.x);
    Ok(std::iter::once(count).chain(turns.iter().map(code)).collect())
}
