//! Plays a file's moves under the rules, and the reverse: finds moves for a position's stones.

use super::reading::Problem;
use crate::game::Game;
use crate::gomoku::{Point, Position};
use crate::record::{Note, Record};

/// More moves than any board holds. A reader need not look further to find a game wrong.
pub(super) const TOO_MANY_MOVES: usize = 1000;

/// How the warning about a last move ends.
pub(super) const KEPT: &str = "; kept without it";

/// A move as a file lists it.
pub(super) struct Listed<M> {
    pub(super) line: usize,
    /// The move, or why the entry is none that could be played.
    pub(super) played: Result<M, String>,
    /// `None` marks a move of the opening.
    pub(super) note: Option<Note>,
}

/// Makes the record. Referees keep the move that lost a game by being illegal, so a bad last move
/// is only a warning. `advice` follows the cause when the game is over early.
pub(super) fn replay<G: Game>(
    start: G,
    moves: impl IntoIterator<Item = Listed<G::Move>>,
    advice: &str,
) -> Result<(Record<G>, Option<Problem>), Problem> {
    let mut moves = (1..).zip(moves).peekable();
    let mut record = Record::new(start);
    while let Some((number, Listed { line, played, note })) = moves.next() {
        let in_opening = note.is_none() && record.opening_length() == number - 1;
        let result = played.and_then(|played| {
            record.play(played, note.unwrap_or_default()).map_err(|cause| cause.to_string())
        });
        if let Err(cause) = result {
            let advice = if record.position().outcome().is_some() { advice } else { "" };
            let cause = format!("move {number}: {cause}{advice}");
            if moves.peek().is_some() || number == 1 {
                return Err(Problem::at(line, cause));
            }
            return Ok((record, Some(Problem::at(line, format!("{cause}{KEPT}")))));
        } else if in_opening {
            record = Record::new(record.position().clone());
        }
    }
    Ok((record, None))
}

/// The advice for a Gomoku game whose file does not give the rule.
pub(super) fn rule_advice(start: &Position) -> String {
    format!(" under the {} rule (--rule names another)", start.rule())
}

/// The whole game as moves from an empty board, for the formats that know no set-up stones.
pub(super) fn as_moves(record: &Record<Position>) -> Result<Vec<(Point, Note)>, &'static str> {
    let start = record.position_after(0);
    let [black, white] = start.set_up_stones();
    let mut replayed = Position::new(start.size(), start.rule());
    for (index, &point) in black.iter().enumerate() {
        for &point in std::iter::once(&point).chain(white.get(index)) {
            // A refused stone is missing from the comparison below.
            let _ = replayed.play(point);
        }
    }
    let state = |position: &Position| (position.side_to_move(), position.outcome());
    if !replayed.stones().eq(start.stones()) || state(&replayed) != state(&start) {
        return Err("the set-up stones cannot be written as alternating moves; use sgf or jsonl");
    }
    let set_up = replayed.moves().iter().map(|&point| (point, Note::default()));
    Ok(set_up.chain(record.moves().map(|(_, point, note)| (point, note))).collect())
}
