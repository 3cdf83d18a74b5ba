//! How much depth each move costs, and how many moves a node tries.

use super::alphabeta::{Expect, Node};
use super::ordering::Candidate;
use super::searcher::Searcher;
use super::value::Depth;
use crate::gomoku::flags::{Cell, Rank};

/// Sixteen times the binary logarithm, exact at powers of two and linear between them.
fn log2_sixteenths(number: i32) -> i32 {
    let whole = number.max(1).ilog2();
    16 * whole as i32 + (number.max(1) << 4 >> whole) - 16
}

impl Searcher<'_> {
    /// The depth that a move costs before any reduction. A defence has few rivals, so costs less.
    pub(super) fn cost(&self, node: Node, cell: Cell) -> Depth {
        let is_four = self.board.flags().rank(cell, self.board.mover()) >= Rank::Four;
        if node.defending && !is_four { Depth(self.parameters.defence_cost) } else { Depth::PLY }
    }

    /// How much less deeply to try the move that follows `tried` others.
    pub(super) fn reduction(&self, node: Node, candidate: Candidate, tried: i32) -> Depth {
        if tried == 0 || node.depth < Depth::plies(2) || !self.is_selective() {
            return Depth::ZERO;
        }
        let p = self.parameters;
        let lateness = (log2_sixteenths(node.depth.0) - 64) * log2_sixteenths(tried + 1);
        let by_rank = match self.board.flags().rank(candidate.cell(), self.board.mover()) {
            Rank::Four if node.defending => p.reduction_for_delay,
            Rank::Four | Rank::Quiet => 0,
            _ => -p.relief_for_threat,
        };
        let by_node = match node.expect {
            Expect::Exact => -Depth::PLY.0 / 2,
            Expect::Cut => p.reduction_at_cut,
            Expect::All => 0,
        };
        let urgency = (candidate.urge() - Candidate::ORDINARY_URGE).min(200);
        let by_urge = -urgency * p.relief_for_urge / 100;
        Depth(lateness * p.reduction_growth / (256 * 16) + by_rank + by_node + by_urge)
    }

    /// How many moves a node tries, once one of them does not lose.
    pub(super) fn late_move_limit(&self, node: Node) -> i32 {
        if !self.is_selective() {
            return i32::MAX;
        }
        let (p, depth) = (self.parameters, node.depth.max(Depth::ZERO));
        let per_ply = p.late_moves_per_ply + depth.scale(p.late_moves_per_ply_squared);
        let generosity = if node.expect == Expect::Exact { 2 } else { 1 };
        generosity * (p.late_moves_base + depth.scale(per_ply) / 16)
    }
}
