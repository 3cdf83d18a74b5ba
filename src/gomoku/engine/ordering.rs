//! The order in which moves are tried. All pruning rests on it.

use super::board::Board;
use super::parameters::Parameters;
use super::value::{Depth, MAX_PLY};
use crate::game::Side;
use crate::gomoku::Size;
use crate::gomoku::flags::{Cell, CellSet, Promotion};

/// Which cells have lately refuted a move, kept apart for forcing and quiet moves.
pub(super) struct History([[[i16; 2]; Cell::COUNT]; 2]);

impl History {
    const LIMIT: i32 = 1 << 12;

    pub(super) fn new() -> Self {
        Self([[[0; 2]; Cell::COUNT]; 2])
    }

    fn get(&self, side: Side, cell: Cell, forcing: bool) -> i32 {
        i32::from(self.0[side][cell.index()][usize::from(forcing)])
    }

    /// Moves the record of a cell towards one of its limits, further after a deeper search.
    pub(super) fn record(&mut self, board: &Board<'_>, cell: Cell, depth: Depth, success: bool) {
        let (side, step) = (board.mover(), depth.scale(96).clamp(32, Self::LIMIT / 4));
        let forcing = board.flags().at(cell).combinations[side].is_forcing();
        let old = self.get(side, cell, forcing);
        let new = old + if success { step } else { -step } - old * step / Self::LIMIT;
        self.0[side][cell.index()][usize::from(forcing)] = new as i16;
    }
}

/// A move and the urge to try it, in one number that sorts by urge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate(i32);

impl Candidate {
    pub(super) const ORDINARY_URGE: i32 = 100;

    fn new(cell: Cell, urge: i32) -> Self {
        Self(urge * Cell::COUNT as i32 + cell.index() as i32)
    }

    /// A move that was not ordered by its urge, and so is treated as an ordinary one.
    pub(super) fn ordinary(cell: Cell) -> Self {
        Self::new(cell, Self::ORDINARY_URGE)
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

    /// Adds moves to the newest frame, each with the urge to try it.
    pub(super) fn push(
        &mut self,
        cells: &CellSet,
        board: &Board<'_>,
        history: &History,
        p: &Parameters,
        depth: Depth,
    ) {
        let (flags, weights, us) = (board.flags(), board.weights(), board.mover());
        let own_last_move = board.own_last_move();
        let promoting = depth >= Depth(p.promotion_depth);
        if promoting {
            flags.promotions(us, |cell, promotion| {
                self.promoted[cell.index()] = match promotion {
                    Promotion::SharedThree => p.urge_shared_three,
                    Promotion::SoleThree => p.urge_sole_three,
                    Promotion::MixedFour => p.urge_mixed_four,
                    Promotion::PureFour => p.urge_pure_four,
                } as i16;
            });
        }
        for cell in cells.iter() {
            let combinations = flags.at(cell).combinations;
            let (ours, theirs) = (combinations[us], combinations[!us]);
            let shape = weights.of(us, ours).attack + weights.of(!us, theirs).denial;
            let record = history.get(us, cell, ours.is_forcing());
            let follows_up = own_last_move.is_some_and(|last| last.shares_five_with(cell));
            let urge = i32::from(shape + self.promoted[cell.index()])
                + record * p.urge_history / History::LIMIT
                + i32::from(follows_up) * p.urge_follow_up;
            self.moves.push(Candidate::new(cell, urge));
        }
        if promoting {
            flags.forcing(us).iter().for_each(|cell| self.promoted[cell.index()] = 0);
        }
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
