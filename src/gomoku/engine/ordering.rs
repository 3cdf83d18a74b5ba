//! The order in which moves are tried. All pruning rests on it.

use super::board::Board;
use super::searcher::Searcher;
use super::value::{Depth, MAX_PLY};
use crate::game::Side;
use crate::gomoku::Size;
use crate::gomoku::flags::{Cell, CellSet, Promotion};

/// Far beyond any trained network's policy, and small enough for a [`Candidate`] to hold.
const MOST_POLICY: i32 = 1 << 14;

/// Which cells have lately refuted a move.
pub(super) struct History {
    /// For each side, kept apart for quiet and forcing moves.
    records: [[[i16; 2]; Cell::COUNT]; 2],
    /// Each side's latest refutation of a stone on each cell.
    answers: [[Option<Cell>; Cell::COUNT]; 2],
}

impl History {
    const LIMIT: i32 = 1 << 12;

    pub(super) fn new() -> Self {
        Self { records: [[[0; 2]; Cell::COUNT]; 2], answers: [[None; Cell::COUNT]; 2] }
    }

    fn get(&self, side: Side, cell: Cell, forcing: bool) -> i32 {
        i32::from(self.records[side][cell.index()][usize::from(forcing)])
    }

    fn answer(&self, board: &Board) -> Option<Cell> {
        self.answers[board.mover()][board.path().last()?.index()]
    }

    pub(super) fn record_answer(&mut self, board: &Board, cell: Cell) {
        if let Some(last) = board.path().last() {
            self.answers[board.mover()][last.index()] = Some(cell);
        }
    }

    /// Moves the record of a cell towards one of its limits, further after a deeper search.
    pub(super) fn record(&mut self, board: &Board, cell: Cell, depth: Depth, success: bool) {
        let (side, step) = (board.mover(), depth.scale(96).clamp(32, Self::LIMIT / 4));
        let forcing = board.flags().rank(cell, side).is_forcing();
        let old = self.get(side, cell, forcing);
        let new = old + if success { step } else { -step } - old * step / Self::LIMIT;
        self.records[side][cell.index()][usize::from(forcing)] = new as i16;
    }
}

/// A move and the urge to try it, in one number that sorts by urge.
///
/// An urge is in the units of the network's policy. It is zero for the most urgent move of a list,
/// and negative for the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate(i32);

impl Candidate {
    fn new(cell: Cell, urge: i32) -> Self {
        Self(urge * Cell::COUNT as i32 + cell.index() as i32)
    }

    /// A move that was not ordered by its urge, and so is treated as the most urgent.
    pub(super) fn ordinary(cell: Cell) -> Self {
        Self::new(cell, 0)
    }

    pub(super) fn cell(self) -> Cell {
        Cell::from_index(self.0 as usize)
    }

    pub(super) fn urge(self) -> i32 {
        self.0.div_euclid(Cell::COUNT as i32)
    }
}

/// The untried moves of every node on the current path, end to end in one allocation.
pub(super) struct MoveStack {
    moves: Vec<Candidate>,
    /// What promotion adds to each cell's urge. It is zero between calls.
    promoted: [i16; Cell::COUNT],
}

/// Where one node's moves begin on the stack.
#[derive(Clone, Copy)]
pub(super) struct Frame(usize);

impl MoveStack {
    pub(super) fn new(size: Size) -> Self {
        // A node may be searched again from within itself, hence two lists for each ply.
        Self { moves: Vec::with_capacity(2 * MAX_PLY * size.area()), promoted: [0; Cell::COUNT] }
    }

    pub(super) fn open(&self) -> Frame {
        Frame(self.moves.len())
    }

    pub(super) fn close(&mut self, frame: Frame) {
        self.moves.truncate(frame.0);
    }

    /// Takes the most urgent move of a frame. Most nodes try a few moves only, so picking one at a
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
        let Self { board, history, network, moves: MoveStack { moves, promoted }, .. } = self;
        let (flags, us, p) = (board.flags(), board.mover(), self.parameters);
        let (own_last_move, answer) = (board.own_last_move(), history.answer(board));
        let promoting = depth >= Depth(p.promotion_depth);
        if promoting {
            flags.promotions(us, |cell, promotion| {
                promoted[cell.index()] = match promotion {
                    Promotion::SharedThree => p.urge_shared_three,
                    Promotion::SoleThree => p.urge_sole_three,
                    Promotion::MixedFour => p.urge_mixed_four,
                    Promotion::PureFour => p.urge_pure_four,
                } as i16;
            });
        }
        let (first, mut most) = (moves.len(), i32::MIN);
        network.policy(
            board.path(),
            cells,
            #[inline(always)]
            |cell, policy| {
                let record = history.get(us, cell, flags.rank(cell, us).is_forcing());
                let follows_up = own_last_move.is_some_and(|last| last.shares_five_with(cell));
                let urge = policy.clamp(-MOST_POLICY, MOST_POLICY)
                    + i32::from(promoted[cell.index()])
                    + record * p.urge_history / History::LIMIT
                    + i32::from(follows_up) * p.urge_follow_up
                    + i32::from(answer == Some(cell)) * p.urge_answer;
                most = most.max(urge);
                if Some(cell) != tried {
                    moves.push(Candidate::new(cell, urge));
                }
            },
        );
        for candidate in &mut moves[first..] {
            candidate.0 -= most * Cell::COUNT as i32;
        }
        if promoting {
            flags.forcing(us).iter().for_each(|cell| promoted[cell.index()] = 0);
        }
    }
}
