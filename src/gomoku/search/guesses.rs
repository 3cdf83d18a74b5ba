//! What a node concludes before it tries its moves. No guess returns a won or lost value.

use super::alphabeta::{Expect, Node};
use super::searcher::Searcher;
use super::table::{Bound, Entry};
use super::value::{Depth, Value, Window};
use crate::gomoku::flags::{Cell, Rank};
use std::ops::ControlFlow::{self, Break, Continue};

impl Searcher<'_> {
    /// Gives up on a node whose estimate is far outside the window.
    pub(super) fn guess(&mut self, node: Node, entry: Option<Entry>) -> Option<Value> {
        let Node { depth, window, .. } = node;
        let seeks_proof = window.alpha.is_decisive() || window.beta.is_decisive();
        if seeks_proof || node.expect == Expect::Exact || !self.is_selective() {
            return None;
        }
        let (p, depth) = (self.parameters, depth.max(Depth::ZERO));
        let estimate = entry.map_or(node.estimate, |entry| entry.refines(node.estimate));
        let threatened =
            node.defending || self.board.flags().has(!self.board.mover(), Rank::FourThree);
        let roughness = window.beta.0.abs() * p.margin_growth / 256;
        let futility = p.futility_base
            + roughness
            + depth.scale(p.futility_margin)
            + if threatened { p.futility_under_threat } else { 0 }
            + if node.improving { 0 } else { p.futility_when_worse };
        if estimate - futility >= window.beta {
            return Some(estimate - (estimate.0 - window.beta.0) * p.futility_doubt.min(16) / 16);
        }
        let razor = p.razor_base
            + roughness
            + depth.scale(p.razor_margin)
            + if threatened { p.razor_under_threat } else { 0 };
        (estimate + razor <= window.alpha).then(|| self.win_by_force(estimate).unwrap_or(estimate))
    }

    /// Extra depth for the stored move, if a shallower search finds every other one clearly worse.
    /// If instead a second move reaches beta, the node is taken to, and that is its value.
    pub(super) fn singular_extension(
        &mut self,
        node: Node,
        entry: Entry,
        cell: Cell,
    ) -> ControlFlow<Value, Depth> {
        let p = self.parameters;
        let trusted = entry.bound != Bound::Upper && entry.depth + Depth::plies(3) >= node.depth;
        let deep = node.depth >= Depth(p.singular_depth);
        if !trusted || !deep || entry.value.is_decisive() || !self.is_selective() {
            return Continue(Depth::ZERO);
        }
        let window = Window::above(entry.value - node.depth.scale(p.singular_margin));
        let depth = Depth(node.depth.0 / 2);
        let others = Node { depth, window, expect: Expect::All, excluded: Some(cell), ..node };
        let rival = self.try_moves(others).value;
        self.lines.clear(self.board.ply());
        if rival <= window.alpha {
            Continue(Depth(p.singular_extension))
        } else if window.beta >= node.window.beta
            && !node.window.beta.is_decisive()
            && node.expect != Expect::Exact
        {
            Break(window.beta)
        } else {
            Continue(Depth::ZERO)
        }
    }
}
