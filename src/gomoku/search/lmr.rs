//! Late move reductions (LMR): the later a move is ordered, the less deeply it is first searched.

use super::alphabeta::{Node, NodeType};
use super::ordering::Candidate;
use super::searcher::Searcher;
use super::value::Depth;
use crate::gomoku::flags::Rank;

/// An estimate further than this from alpha changes a reduction no more.
const MOST_DEFICIT: i32 = 400;

/// Sixteen times the binary logarithm, exact at powers of two and linear between them.
fn log2_sixteenths(number: i32) -> i32 {
    let whole = number.max(1).ilog2();
    16 * whole as i32 + (number.max(1) << 4 >> whole) - 16
}

impl Searcher<'_> {
    /// How much less deeply to try the move that follows `tried` others.
    pub(super) fn late_move_reduction(
        &self,
        node: Node,
        candidate: Candidate,
        tried: i32,
    ) -> Depth {
        if tried == 0 || node.depth <= Depth::PLY || !self.is_selective() {
            return Depth::ZERO;
        }
        let p = self.parameters;
        let lateness = (log2_sixteenths(node.depth.0) - 64) * log2_sixteenths(tried + 1);
        let by_rank = match self.board.flags().rank(candidate.cell(), self.board.mover()) {
            Rank::Four if node.defending => p.lmr_for_delay,
            Rank::Four | Rank::Quiet => 0,
            _ => -p.lmr_less_for_threat,
        };
        let for_former_pv = if node.was_pv { p.lmr_less_at_former_pv } else { 0 };
        let by_node = match node.node_type {
            NodeType::Pv if self.board.ply() == 0 => -p.lmr_less_at_pv - p.lmr_less_at_root,
            NodeType::Pv => -p.lmr_less_at_pv,
            NodeType::Cut => p.lmr_at_cut - for_former_pv,
            NodeType::All => -for_former_pv,
        };
        let by_policy = -candidate.score().max(-400) * p.lmr_for_policy / 128;
        let deficit = (node.window.alpha.0 - node.estimate.0).clamp(-MOST_DEFICIT, MOST_DEFICIT);
        let by_estimate = deficit * p.lmr_for_deficit / MOST_DEFICIT
            + if node.improving { 0 } else { p.lmr_when_worse };
        let by_order = lateness * p.lmr_growth / (256 * 16) + by_policy;
        Depth(by_order + by_rank + by_node + by_estimate - p.lmr_less_for_all)
    }
}
