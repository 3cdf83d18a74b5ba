//! Extensions: the moves that are searched more deeply than the rest.

use super::alphabeta::{Node, NodeType};
use super::searcher::Searcher;
use super::transposition::{Bound, Entry};
use super::value::{Depth, Value, Window};
use crate::gomoku::flags::{Cell, Rank};
use std::ops::ControlFlow::{self, Break, Continue};

impl Searcher<'_> {
    /// The depth that a move costs before any reduction. Threats and defences cost less than a ply,
    /// which extends forcing lines as a check extension does in chess.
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

    /// Extra depth for the hash move, if a shallower search finds every other one clearly worse.
    /// If instead a second move reaches beta, the node is cut off with that value (multi-cut).
    /// With a lesser rival the hash move loses depth, which is a negative extension.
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
        let others = Node { depth, window, node_type: NodeType::All, excluded: Some(cell), ..node };
        let rival = self.try_moves(others).value;
        self.pv.clear(self.board.ply());
        if rival <= window.alpha {
            Continue(Depth(p.singular_extension))
        } else if node.node_type == NodeType::Pv {
            Continue(Depth::ZERO)
        } else if window.beta >= node.window.beta && !node.window.beta.is_decisive() {
            Break(window.beta)
        } else {
            Continue(Depth(-p.negative_extension))
        }
    }
}
