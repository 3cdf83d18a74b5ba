//! A game with its variations and all that is noted about them.

mod board;
mod editor;
mod lines;
mod merge;
mod opening;
mod property;
mod stones;
mod symmetry;

pub(crate) use board::Board;
pub(crate) use editor::{Edit, Editor, NewNode};
pub(crate) use lines::Remark;
pub(crate) use merge::Merger;
pub(crate) use opening::STEPS;
pub use property::{Detail, Mark, Property};
pub(crate) use stones::Stone;
pub(crate) use symmetry::Symmetry;

use super::{AnyRecord, Ending, PartOf, with_record};
use crate::game::{Game, Side};
use crate::{connect4, gomoku};
use encoding_rs::{Encoding, UTF_8};
use std::iter::successors;
use std::num::NonZeroU32;

/// The most nodes along one line: some three times the points of the largest board.
pub(crate) const MAX_DEPTH: u16 = 2000;
/// About 2 GB of nodes.
const MAX_NODES: usize = 32_000_000;

/// Names a node of one [`Tree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(NonZeroU32);

impl NodeId {
    /// The node before the first move.
    pub const ROOT: Self = Self(NonZeroU32::MIN);

    pub(crate) fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// One side's turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ply<M> {
    /// Whose turn it is. Files need not let the sides alternate.
    pub side: Side,
    /// The move, or `None` for a pass.
    pub played: Option<M>,
}

/// A turn, and what is noted about the position after it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Node<M> {
    /// The root has none, nor has a node that only sets up stones or holds a comment.
    pub ply: Option<Ply<M>>,
    /// Its comments, labels and the like.
    pub properties: Vec<Property<M>>,
}

impl<M> Node<M> {
    pub(crate) fn add(&mut self, property: Property<M>) {
        // Most nodes of a large library that have a property have just one.
        if self.properties.is_empty() {
            self.properties.reserve_exact(1);
        }
        self.properties.push(property);
    }

    pub(crate) fn sets_up(&self) -> bool {
        self.properties.iter().any(|property| matches!(property, Property::SetUp(..)))
    }

    /// The text that it shows on a point.
    pub(crate) fn label(&self, at: M) -> Option<&str>
    where
        M: Copy + PartialEq,
    {
        self.properties.iter().find_map(|property| match property {
            Property::Label(own, text) if *own == at => Some(text.as_str()),
            _ => None,
        })
    }

    /// All its comments, with a blank line between them.
    pub fn comment(&self) -> Option<String> {
        let comments = self.properties.iter().filter_map(|property| match property {
            Property::Comment(text) => Some(text.as_str()),
            _ => None,
        });
        Some(comments.collect::<Vec<_>>().join("\n\n")).filter(|text| !text.is_empty())
    }
}

#[derive(Clone, Debug)]
struct Slot<M> {
    node: Node<M>,
    parent: Option<NodeId>,
    first_child: Option<NodeId>,
    last_child: Option<NodeId>,
    next_sibling: Option<NodeId>,
    depth: u16,
}

impl<M> Slot<M> {
    fn leaf(ply: Option<Ply<M>>, parent: Option<NodeId>, depth: u16) -> Self {
        let node = Node { ply, properties: Vec::new() };
        Self { node, parent, first_child: None, last_child: None, next_sibling: None, depth }
    }
}

/// A game or a library, as its file has it. The first child of each node goes on with the main
/// line, and the others begin variations.
///
/// Every move is on the board, but unlike a [`Record`](super::Record)'s it need not be legal: people
/// analyse past a foul, and draw diagrams with stones out of turn.
#[derive(Clone, Debug)]
pub struct Tree<G: Game> {
    /// The players' names, indexed by [`Side`]. A name that is not known is empty.
    pub players: [String; 2],
    /// How the main line ended.
    pub ending: Option<Ending>,
    board: G,
    /// The nodes lie side by side, so that nothing recurses. A parent comes before its children.
    slots: Vec<Slot<G::Move>>,
    pub(crate) part_of: PartOf,
    /// That of its file. A `.lib` is written in it again, since `RenLib` knows no other.
    pub(crate) encoding: &'static Encoding,
}

/// A tree that would be larger than any real one.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum TooLarge {
    #[error("a line is over the limit of {MAX_DEPTH} moves")]
    Depth,
    #[error("the tree is over the limit of {MAX_NODES} moves")]
    Nodes,
}

impl<G: Game> Tree<G> {
    pub(crate) fn new(board: G) -> Self {
        let (players, part_of) = Default::default();
        let slots = vec![Slot::leaf(None, None, 0)];
        Self { players, ending: None, board, slots, part_of, encoding: UTF_8 }
    }

    /// The empty board, which gives the size and the rule.
    pub fn board(&self) -> &G {
        &self.board
    }

    /// A node's contents.
    ///
    /// # Panics
    /// It may, if the node is of another tree.
    pub fn node(&self, id: NodeId) -> &Node<G::Move> {
        &self.slots[id.index()].node
    }

    pub(crate) fn node_mut(&mut self, id: NodeId) -> &mut Node<G::Move> {
        &mut self.slots[id.index()].node
    }

    /// The nodes that follow one, the main line's first.
    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> + Clone {
        successors(self.slots[id.index()].first_child, |&child| self.next_sibling(child))
    }

    pub(crate) fn parent(&self, id: NodeId) -> Option<NodeId> {
        self.slots[id.index()].parent
    }

    pub(crate) fn next_sibling(&self, id: NodeId) -> Option<NodeId> {
        self.slots[id.index()].next_sibling
    }

    /// The root, and then the first child each time.
    pub fn main_line(&self) -> impl Iterator<Item = NodeId> + Clone {
        successors(Some(NodeId::ROOT), |id| self.slots[id.index()].first_child)
    }

    /// Every node in pre-order: each is followed by all that lies below it.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        successors(Some(NodeId::ROOT), |&id| {
            let mut upwards = successors(Some(id), |&id| self.parent(id));
            self.children(id).next().or_else(|| upwards.find_map(|id| self.next_sibling(id)))
        })
    }

    /// How many nodes there are, the root included.
    pub(crate) fn len(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn has_variations(&self) -> bool {
        self.main_line().count() < self.len()
    }

    /// Adds a node as the last child of `parent`.
    pub(crate) fn add(
        &mut self,
        parent: NodeId,
        ply: Option<Ply<G::Move>>,
    ) -> Result<NodeId, TooLarge> {
        let depth = self.slots[parent.index()].depth + 1;
        if depth > MAX_DEPTH {
            return Err(TooLarge::Depth);
        } else if self.len() > MAX_NODES {
            return Err(TooLarge::Nodes);
        }
        let id = NodeId(NonZeroU32::MIN.saturating_add(self.len() as u32));
        self.slots.push(Slot::leaf(ply, Some(parent), depth));
        match self.slots[parent.index()].last_child.replace(id) {
            Some(elder) => self.slots[elder.index()].next_sibling = Some(id),
            None => self.slots[parent.index()].first_child = Some(id),
        }
        Ok(id)
    }

    /// Makes a node the first child of its parent.
    pub(crate) fn promote(&mut self, id: NodeId) {
        let Some(parent) = self.parent(id) else { return };
        let Some(elder) = self.children(parent).find(|&child| self.next_sibling(child) == Some(id))
        else {
            return;
        };
        let first = self.slots[parent.index()].first_child.replace(id);
        let younger = std::mem::replace(&mut self.slots[id.index()].next_sibling, first);
        self.slots[elder.index()].next_sibling = younger;
        if younger.is_none() {
            self.slots[parent.index()].last_child = Some(elder);
        }
    }

    /// Drops all that follows a node, in a tree with no variations.
    pub(crate) fn truncate(&mut self, last: NodeId) {
        debug_assert!(!self.has_variations(), "only then do the slots lie in the line's order");
        self.slots.truncate(last.index() + 1);
        let slot = &mut self.slots[last.index()];
        (slot.first_child, slot.last_child) = (None, None);
    }
}

impl<G: Board> Tree<G> {
    pub(crate) fn into_any(self) -> AnyTree {
        G::any(super::Record::new(self.board.clone()), self).1
    }
}

/// A tree of either game.
#[derive(Clone, Debug, derive_more::From)]
pub enum AnyTree {
    /// Gomoku, under any rule.
    Gomoku(Tree<gomoku::Position>),
    /// Connect Four.
    Connect4(Tree<connect4::Position>),
}

impl From<&AnyRecord> for AnyTree {
    fn from(record: &AnyRecord) -> Self {
        with_record!(record, |record| Tree::of(record).into())
    }
}

/// Runs generic code on the tree inside an [`AnyTree`], whichever game it is of.
macro_rules! with_tree {
    ($any:expr, |$tree:ident| $body:expr) => {
        match $any {
            $crate::record::AnyTree::Gomoku($tree) => $body,
            $crate::record::AnyTree::Connect4($tree) => $body,
        }
    };
}
pub(crate) use with_tree;
