//! Forward pruning: the nodes and moves that the search gives up on without a proof. None of it
//! claims a win or a loss that it has not proven.

use super::alphabeta::{Node, NodeType};
use super::searcher::Searcher;
use super::transposition::Entry;
use super::value::{Depth, Value};
use crate::gomoku::flags::Rank;

impl Searcher<'_> {
    /// Gives up on a node whose evaluation is far outside the window. Above beta that is reverse
    /// futility pruning, and below alpha it is razoring.
    pub(super) fn prune(&mut self, node: Node, entry: Option<Entry>) -> Option<Value> {
        let Node { depth, window, .. } = node;
        let seeks_proof = window.alpha.is_decisive() || window.beta.is_decisive();
        if seeks_proof || node.node_type == NodeType::Pv || !self.is_selective() {
            return None;
        }
        let (p, depth) = (self.parameters, depth.max(Depth::ZERO));
        let estimate = entry.map_or(node.estimate, |entry| entry.refines(node.estimate));
        let threatened =
            node.defending || self.board.flags().has(!self.board.mover(), Rank::FourThree);
        let growth = window.beta.0.abs() * p.margin_growth / 256;
        let futility = p.futility_base
            + growth
            + depth.scale(p.futility_margin)
            + if threatened { p.futility_under_threat } else { 0 }
            + if node.improving { 0 } else { p.futility_when_worse };
        if estimate - futility >= window.beta {
            return Some(estimate - (estimate.0 - window.beta.0) * p.futility_blend.min(16) / 16);
        }
        let razor = p.razor_base
            + growth
            + depth.scale(p.razor_margin)
            + if threatened { p.razor_under_threat } else { 0 };
        (estimate + razor <= window.alpha).then(|| self.win_by_force(estimate).unwrap_or(estimate))
    }

    /// Policy pruning: the least ordering score at which a move is tried, once another does not lose.
    pub(super) fn least_score(&self, node: Node) -> i32 {
        let (p, depth) = (self.parameters, node.depth.max(Depth::ZERO));
        let at_pv = if node.node_type == NodeType::Pv { p.policy_margin_at_pv } else { 0 };
        let margin = p.policy_margin_base + depth.scale(p.policy_margin_per_ply) + at_pv;
        if self.is_selective() { -margin } else { i32::MIN }
    }

    /// Late move pruning (LMP): how many moves a node tries, once one of them does not lose.
    pub(super) fn late_move_limit(&self, node: Node) -> i32 {
        if !self.is_selective() {
            return i32::MAX;
        }
        let (p, depth) = (self.parameters, node.depth.max(Depth::ZERO));
        let per_ply = p.lmp_per_ply + depth.scale(p.lmp_per_ply_squared);
        let factor = if node.node_type == NodeType::Pv { 2 } else { 1 };
        factor * (p.lmp_base + depth.scale(per_ply) / 16)
    }

    /// The least depth of a stored result that settles a node. Two paths to a position seldom cost
    /// quite the same.
    pub(super) fn depth_that_settles(&self, depth: Depth) -> Depth {
        let is_lenient = depth > Depth::PLY && self.is_selective();
        if is_lenient { (depth - Depth(self.parameters.table_slack)).max(Depth(1)) } else { depth }
    }
}
