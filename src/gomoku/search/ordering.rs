//! Move ordering, by the network's policy and the histories. All pruning rests on it.

use super::context::Context;
use super::searcher::Searcher;
use super::value::{Depth, MAX_PLY};
use crate::gomoku::Size;
use crate::gomoku::flags::{Cell, CellSet, Promotion};

/// Far beyond any trained network's policy, and small enough for a [`Candidate`] to hold.
const MOST_POLICY: i32 = 1 << 14;

/// A move and its ordering score, in one number that sorts by the score.
///
/// The score is in the units of the network's policy. It is zero for the best move of a list, and
/// negative for the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate(i32);

impl Candidate {
    fn new(cell: Cell, score: i32) -> Self {
        Self(score * Cell::COUNT as i32 + cell.index() as i32)
    }

    /// A move that was not scored, and so is treated as the best.
    pub(super) fn ordinary(cell: Cell) -> Self {
        Self::new(cell, 0)
    }

    pub(super) fn cell(self) -> Cell {
        Cell::from_index(self.0 as usize)
    }

    pub(super) fn score(self) -> i32 {
        self.0.div_euclid(Cell::COUNT as i32)
    }
}

/// The untried moves of every node on the current path, end to end in one allocation.
pub(super) struct MoveStack {
    moves: Vec<Candidate>,
    /// What promotion and refutations add to each cell's score. It is zero between calls.
    bonuses: [i32; Cell::COUNT],
}

/// Where one node's moves begin on the stack.
#[derive(Clone, Copy)]
pub(super) struct Frame(usize);

impl MoveStack {
    pub(super) fn new(size: Size) -> Self {
        // A node may be searched again from within itself, hence two lists for each ply.
        Self { moves: Vec::with_capacity(2 * MAX_PLY * size.area()), bonuses: [0; Cell::COUNT] }
    }

    pub(super) fn open(&self) -> Frame {
        Frame(self.moves.len())
    }

    pub(super) fn close(&mut self, frame: Frame) {
        self.moves.truncate(frame.0);
    }

    /// Takes the best move of a frame. Most nodes try a few moves only, so picking one at a
    /// time is cheaper than sorting.
    pub(super) fn pop_best(&mut self, frame: Frame) -> Option<Candidate> {
        let moves = &self.moves[frame.0..];
        let best = moves.iter().map(|candidate| candidate.0).max()?;
        let index = moves.iter().position(|candidate| candidate.0 == best)?;
        Some(self.moves.swap_remove(frame.0 + index))
    }
}

impl Searcher<'_> {
    /// Adds moves to the newest frame of the move stack. One that is `tried` is left out, but still
    /// counts as a rival of the others.
    pub(super) fn list(&mut self, cells: &CellSet, tried: Option<Cell>, depth: Depth) {
        let Self { board, histories, network, moves: MoveStack { moves, bonuses }, .. } = self;
        let (flags, us, p) = (board.flags(), board.mover(), self.parameters);
        let (history, context) = (&histories.moves, Context::of(board));
        let own_last_move = board.own_last_move();
        let promoting = depth >= Depth(p.promotion_depth);
        if promoting {
            flags.promotions(us, |cell, promotion| {
                bonuses[cell.index()] = match promotion {
                    Promotion::SharedThree => p.order_shared_three,
                    Promotion::SoleThree => p.order_sole_three,
                    Promotion::MixedFour => p.order_mixed_four,
                    Promotion::PureFour => p.order_pure_four,
                };
            });
        }
        let refutations = history.refutations(us, context, p);
        for (cell, score) in refutations {
            bonuses[cell.index()] += score;
        }
        let (first, mut most) = (moves.len(), i32::MIN);
        network.policy(
            board.path(),
            cells,
            #[inline(always)]
            |cell, policy| {
                let follows_up = own_last_move.is_some_and(|last| last.shares_five_with(cell));
                let score = policy.clamp(-MOST_POLICY, MOST_POLICY)
                    + bonuses[cell.index()]
                    + history.score(board, context, cell, p)
                    + i32::from(follows_up) * p.order_follow_up;
                most = most.max(score);
                if Some(cell) != tried {
                    moves.push(Candidate::new(cell, score));
                }
            },
        );
        for candidate in &mut moves[first..] {
            candidate.0 -= most * Cell::COUNT as i32;
        }
        for (cell, _) in refutations {
            bonuses[cell.index()] = 0;
        }
        if promoting {
            flags.forcing(us).iter().for_each(|cell| bonuses[cell.index()] = 0);
        }
    }
}
