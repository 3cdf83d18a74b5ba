//! The history heuristic and the refutation tables: which moves have lately caused beta cutoffs.

use super::board::SearchBoard;
use super::context::{Context, KEYS, key};
use super::parameters::Parameters;
use super::value::Depth;
use crate::game::Side;
use crate::gomoku::flags::Cell;

/// The largest score.
const LIMIT: i32 = 1 << 12;
/// A key picks where a row of scores starts, and the rows overlap.
const SLOTS: usize = 2 * KEYS + Cell::COUNT;

pub(super) struct MoveHistory {
    /// How often each side's move has succeeded, in each of the three places that `slots` gives it.
    scores: [[[i16; SLOTS]; 3]; 2],
    /// Each side's latest refutation, for each kind of key and key. By the last move, this is the
    /// countermove heuristic.
    refutations: [[[Cell; KEYS]; Context::KINDS]; 2],
}

/// A move has a score on its cell, one for the shapes that it makes and stops there, and one as a
/// reply to the last move, which is continuation history.
#[inline]
fn slots(board: &SearchBoard, context: Context, cell: Cell) -> [usize; 3] {
    let flags = board.flags().at(cell);
    let forcing = usize::from(flags.ranks[board.mover()].is_forcing());
    let rows = [forcing * Cell::COUNT, 2 * key(flags.shapes().into()), 2 * context.last_move()];
    rows.map(|row| row + cell.index())
}

impl MoveHistory {
    /// A cell of the wall, which is never a move.
    const NO_MOVE: usize = Cell::COUNT - 1;

    #[allow(clippy::large_stack_arrays, reason = "made once a game, far from the deep recursion")]
    pub(super) fn new() -> Self {
        let refutations = [[[Cell::from_index(Self::NO_MOVE); KEYS]; Context::KINDS]; 2];
        Self { scores: [[[0; SLOTS]; 3]; 2], refutations }
    }

    /// What a move's history scores add to its ordering score.
    #[inline]
    pub(super) fn score(
        &self,
        board: &SearchBoard,
        context: Context,
        cell: Cell,
        p: &Parameters,
    ) -> i32 {
        let ([a, b, c], scores) = (slots(board, context, cell), &self.scores[board.mover()]);
        let sum = i32::from(scores[0][a]) * p.order_history
            + i32::from(scores[1][b]) * p.order_shape_history
            + i32::from(scores[2][c]) * p.order_continuation_history;
        sum / LIMIT
    }

    /// The latest refutation under each key, and what that adds to its ordering score.
    pub(super) fn refutations(
        &self,
        mover: Side,
        context: Context,
        p: &Parameters,
    ) -> [(Cell, i32); Context::KINDS] {
        let scores = [
            p.refutation_by_last_move,
            p.refutation_by_own_move,
            p.refutation_by_both_moves,
            p.refutation_by_own_threats,
            p.refutation_by_their_threats,
        ];
        std::array::from_fn(|i| (self.refutations[mover][i][context.0[i]], scores[i]))
    }

    /// Learns that a move reached beta in a search to `depth`, after `failures` had fallen short.
    pub(super) fn learn(
        &mut self,
        board: &SearchBoard,
        success: Cell,
        failures: &[Cell],
        depth: Depth,
    ) {
        let (mover, context) = (board.mover(), Context::of(board));
        for (row, key) in self.refutations[mover].iter_mut().zip(context.0) {
            row[key] = success;
        }
        // The rarer a kind of score is updated, the further it moves towards its limit.
        let step = depth.scale(150).clamp(50, LIMIT / 4);
        for (cell, sign) in failures.iter().map(|&cell| (cell, -1)).chain([(success, 1)]) {
            let places = slots(board, context, cell).into_iter().zip([step, 2 * step, 2 * step]);
            for (scores, (slot, step)) in self.scores[mover].iter_mut().zip(places) {
                scores[slot] += (sign * step - i32::from(scores[slot]) * step / LIMIT) as i16;
            }
        }
    }

    /// Keeps so many sixteenths of each score.
    pub(super) fn fade(&mut self, sixteenths: i32) {
        fade(self.scores.as_flattened_mut().as_flattened_mut(), sixteenths);
    }
}

/// Scales entries towards zero, since what held a move ago holds less now.
pub(super) fn fade(entries: &mut [i16], sixteenths: i32) {
    let kept = sixteenths.min(16) as i16;
    for entry in entries {
        // In two parts the product fits 16 bits, so one instruction handles more entries.
        *entry = *entry / 16 * kept + *entry % 16 * kept / 16;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gomoku::{Point, Position, Rule, Size};

    #[test]
    fn a_refutation_rises_and_the_moves_before_it_fall_for_that_side_only() {
        let (mut history, p) = (MoveHistory::new(), Parameters::default());
        let mut board = SearchBoard::new(&Position::new(Size::default(), Rule::Freestyle));
        let [first, good, bad, other] = [7, 8, 9, 10].map(|x| Cell::from(Point::new(x, 7)));
        board.play(first);
        (0..100).for_each(|_| history.learn(&board, good, &[bad], Depth::plies(20)));
        let view = |history: &MoveHistory, board: &SearchBoard| {
            let context = Context::of(board);
            let refutations = history.refutations(board.mover(), context, &p);
            let scores = [good, bad, other].map(|cell| history.score(board, context, cell, &p));
            (scores, refutations.iter().filter(|(cell, _)| *cell == good).count())
        };
        let most = p.order_history + p.order_shape_history + p.order_continuation_history;
        assert_eq!(view(&history, &board), ([most, -most, 0], Context::KINDS));
        history.fade(8);
        assert_eq!(view(&history, &board), ([most / 2, -most / 2, 0], Context::KINDS));
        board.undo();
        assert_eq!(view(&history, &board), ([0; 3], 0));
    }
}
