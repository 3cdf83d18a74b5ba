//! How much depth each move costs, and how many moves a node tries.

use super::alphabeta::{Expect, Node};
use super::ordering::Candidate;
use super::searcher::Searcher;
use super::value::Depth;
use crate::gomoku::flags::{Cell, Rank};

/// An estimate further than this from alpha changes a reduction no more.
const MOST_DEFICIT: i32 = 400;

/// Sixteen times the binary logarithm, exact at powers of two and linear between them.
fn log2_sixteenths(number: i32) -> i32 {
    let whole = number.max(1).ilog2();
    16 * whole as i32 + (number.max(1) << 4 >> whole) - 16
}

impl Searcher<'_> {
    /// The depth that a move costs before any reduction. A defence has few rivals, so costs less.
    pub(super) fn cost(&self, node: Node, cell: Cell) -> Depth {
        let p = self.parameters;
        Depth(match self.board.flags().rank(cell, self.board.mover()) {
            _ if !self.is_selective() => Depth::PLY.0,
            rank if rank >= Rank::Four => p.four_cost,
            _ if node.defending => p.defence_cost,
            rank if rank.is_forcing() => p.three_cost,
            _ => Depth::PLY.0,
        })
    }

    /// The least depth of a stored result that settles a node. Two paths to a position seldom cost
    /// quite the same.
    pub(super) fn depth_that_settles(&self, depth: Depth) -> Depth {
        let is_lenient = depth > Depth::PLY && self.is_selective();
        if is_lenient { (depth - Depth(self.parameters.table_slack)).max(Depth(1)) } else { depth }
    }

    /// How much less deeply to try the move that follows `tried` others.
    pub(super) fn reduction(&self, node: Node, candidate: Candidate, tried: i32) -> Depth {
        if tried == 0 || node.depth <= Depth::PLY || !self.is_selective() {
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
            Expect::Exact => -p.relief_when_exact,
            Expect::Cut => p.reduction_at_cut,
            Expect::All => 0,
        };
        let by_urge = -candidate.urge().max(-400) * p.reduction_for_doubt / 128;
        let deficit = (node.window.alpha.0 - node.estimate.0).clamp(-MOST_DEFICIT, MOST_DEFICIT);
        let by_estimate = deficit * p.reduction_for_deficit / MOST_DEFICIT
            + if node.improving { 0 } else { p.reduction_when_worse };
        let by_order = lateness * p.reduction_growth / (256 * 16) + by_urge;
        Depth(by_order + by_rank + by_node + by_estimate - p.relief_for_all)
    }

    /// The least urge that a move needs to be tried, once another does not lose.
    pub(super) fn least_urge(&self, node: Node) -> i32 {
        let (p, depth) = (self.parameters, node.depth.max(Depth::ZERO));
        let on_best_line = if node.expect == Expect::Exact { p.doubt_when_exact } else { 0 };
        let doubt = p.doubt_base + depth.scale(p.doubt_per_ply) + on_best_line;
        if self.is_selective() { -doubt } else { i32::MIN }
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
