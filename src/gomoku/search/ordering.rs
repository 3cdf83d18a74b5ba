//! Move ordering, by the network's policy and the histories. All pruning rests on it.

use super::context::Context;
use super::evaluation_cache::Logit;
use super::searcher::Searcher;
use super::value::{Depth, MAX_PLY};
use crate::gomoku::Size;
use crate::gomoku::flags::{Cell, CellSet, Promotion};

/// Far beyond any trained network's policy, and small enough for a [`Candidate`] to hold.
const MOST_POLICY: i32 = 1 << 14;
/// More than the histories commonly add to the difference between two moves' scores.
const HISTORY_SLACK: i32 = 80;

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

/// One node's moves, which are the last on the stack.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    start: usize,
    /// Where those begin that policy pruning may spare. The others are tried only if all these lose.
    likely: usize,
}

impl Frame {
    pub(super) fn has_unlikely_moves(self) -> bool {
        self.likely > self.start
    }
}

impl MoveStack {
    pub(super) fn new(size: Size) -> Self {
        // A node may be searched again from within itself, hence two lists for each ply.
        Self { moves: Vec::with_capacity(2 * MAX_PLY * size.area()), bonuses: [0; Cell::COUNT] }
    }

    pub(super) fn close(&mut self, frame: Frame) {
        self.moves.truncate(frame.start);
    }

    /// Takes the best likely move of a frame. Most nodes try a few moves only, so picking one at a
    /// time is cheaper than sorting.
    pub(super) fn pop_best(&mut self, frame: Frame) -> Option<Candidate> {
        let (index, _) = self.moves[frame.likely..].iter().enumerate().max_by_key(|it| it.1.0)?;
        Some(self.moves.swap_remove(frame.likely + index))
    }
}

/// Puts the moves below `bar` first, and returns how many they are. Which ones those are is
/// unpredictable, so this is Lomuto's partition without a branch.
fn partition(moves: &mut [Candidate], bar: Candidate) -> usize {
    let mut below = 0;
    for index in 0..moves.len() {
        let is_below = moves[index] < bar;
        moves.swap(index, below);
        below += usize::from(is_below);
    }
    below
}

impl Searcher<'_> {
    /// Puts a node's moves on the move stack. One that is `tried` is left out, but still counts as a
    /// rival of the others.
    ///
    /// Of the many candidates only a few reach the `least` score that pruning spares. Those that the
    /// policy puts far below it are not looked up in the histories, unless the frame is
    /// [widened](Self::widen).
    pub(super) fn list(
        &mut self,
        cells: &CellSet,
        tried: Option<Cell>,
        depth: Depth,
        least: i32,
    ) -> Frame {
        let Self { board, histories, network, moves: MoveStack { moves, bonuses }, .. } = self;
        let (flags, us, p) = (board.flags(), board.mover(), self.parameters);
        let context = Context::of(board);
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
        let refutations = histories.moves.refutations(us, context, p);
        for (cell, score) in refutations {
            bonuses[cell.index()] += score;
        }
        let logits = histories.evaluations.policy(board.key(), cells, |logits| {
            let mut count = 0;
            network.policy(
                board.path(),
                flags,
                cells,
                #[inline(always)]
                |cell, policy| {
                    let policy = policy.clamp(-MOST_POLICY, MOST_POLICY) as i16;
                    logits[count] = Logit { cell, policy };
                    count += 1;
                },
            );
            count
        });
        let (start, mut best) = (moves.len(), -MOST_POLICY);
        moves.extend(logits.iter().map(|&Logit { cell, policy }| {
            let score = i32::from(policy) + bonuses[cell.index()];
            best = best.max(score);
            Candidate::new(cell, score)
        }));
        let bar = best + least.max(-4 * MOST_POLICY) - HISTORY_SLACK;
        let likely = start + partition(&mut moves[start..], Candidate::new(Cell::default(), bar));
        for (cell, _) in refutations {
            bonuses[cell.index()] = 0;
        }
        if promoting {
            flags.forcing(us).iter().for_each(|cell| bonuses[cell.index()] = 0);
        }
        let most = self.add_histories(likely, context);
        let moves = &mut self.moves.moves;
        for candidate in &mut moves[start..] {
            candidate.0 -= most * Cell::COUNT as i32;
        }
        let mut frame = Frame { start, likely };
        if let Some(index) =
            tried.and_then(|it| moves[start..].iter().rposition(|c| c.cell() == it))
        {
            moves.remove(start + index);
            frame.likely -= usize::from(start + index < likely);
        }
        frame
    }

    /// Makes the rest of a frame's moves likely, now that the others have lost.
    pub(super) fn widen(&mut self, frame: &mut Frame) {
        self.add_histories(frame.start, Context::of(&self.board));
        frame.likely = frame.start;
    }

    /// Completes the scores of the moves from `first` on, and returns the highest.
    fn add_histories(&mut self, first: usize, context: Context) -> i32 {
        let (board, p) = (&self.board, self.parameters);
        let (own_last_move, mut most) = (board.own_last_move(), i32::MIN);
        for candidate in &mut self.moves.moves[first..] {
            let cell = candidate.cell();
            let follows_up = own_last_move.is_some_and(|last| last.shares_five_with(cell));
            let score = candidate.score()
                + self.histories.moves.score(board, context, cell, p)
                + i32::from(follows_up) * p.order_follow_up;
            (most, *candidate) = (most.max(score), Candidate::new(cell, score));
        }
        most
    }
}
