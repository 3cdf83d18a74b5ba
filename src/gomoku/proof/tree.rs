//! A proof: a tree of moves that shows how the side to move wins.

use crate::gomoku::{Point, Position};
use std::iter::successors;

/// A move, or `None` for a pass.
pub(crate) type Turn = Option<Point>;

/// Turns as words, such as `h8` and `pass`.
pub(crate) fn spelled(turns: &[Turn]) -> Vec<String> {
    turns.iter().map(|turn| turn.map_or("pass".into(), |point| point.to_string())).collect()
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    /// The turns that follow, each with the index of its node. The main line's comes first.
    pub(crate) branches: Vec<(Turn, usize)>,
    /// For a transposition, the earlier node with the same position. This is for people: the
    /// checker compares the positions itself.
    pub(crate) same_as: Option<usize>,
}

/// A defender's node lists some defences, and perhaps a pass. The win by fours that follows the
/// pass answers the defences that are not listed.
#[derive(Clone, Debug)]
pub(crate) struct Proof {
    pub(crate) start: Position,
    /// The root is the first, and a parent comes before its children.
    pub(crate) nodes: Vec<Node>,
}

impl Proof {
    pub(crate) const ROOT: usize = 0;

    pub(crate) fn new(start: Position) -> Self {
        Self { start, nodes: vec![Node::default()] }
    }

    /// Adds a node as the last child of `parent`, and returns its index.
    pub(crate) fn add(&mut self, parent: usize, turn: Turn) -> usize {
        let child = self.nodes.len();
        self.nodes.push(Node::default());
        self.nodes[parent].branches.push((turn, child));
        child
    }

    pub(super) fn child(&self, parent: usize, turn: Turn) -> Option<usize> {
        self.nodes[parent].branches.iter().find(|branch| branch.0 == turn).map(|branch| branch.1)
    }

    /// The main line, which ends with the five or with Black's foul.
    pub(crate) fn line(&self) -> Vec<Turn> {
        let first = |node: usize| self.nodes[node].branches.first();
        successors(first(Self::ROOT), |branch| first(branch.1)).map(|branch| branch.0).collect()
    }
}
