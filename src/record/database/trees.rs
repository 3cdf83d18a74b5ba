//! From trees of moves to a database, and back.

use super::key::Key;
use super::{Database, Entry, Evaluation, Stones, Unfit};
use crate::gomoku::{Point, Position};
use crate::record::formats::{Part, Parts};
use crate::record::tree::TooLarge;
use crate::record::{Node, NodeId, Ply, Property, Tree};
use std::cmp::Reverse;
use std::collections::HashMap;

/// The SGF property that carries an [`Evaluation`], so that a trip through SGF or JSON keeps it.
pub(crate) const EVALUATION_PROPERTY: &str = "DB";

fn evaluation_of(node: &Node<Point>) -> Option<Evaluation> {
    node.properties.iter().find_map(|property| match property {
        Property::Sgf(name, value) if name == EVALUATION_PROPERTY => Evaluation::parse(value),
        _ => None,
    })
}

fn stones_at(tree: &Tree<Position>, id: NodeId) -> Result<Stones, Unfit> {
    let (stones, mover) = tree.stones_at(id);
    let stones = stones.into_iter().map(|stone| (stone.at, stone.side));
    Stones::new(tree.board().size(), tree.board().rule(), stones, mover)
}

impl Database {
    /// Adds each position of a tree with its comment and labels, and returns what was left out.
    pub(crate) fn add_tree(&mut self, tree: &Tree<Position>) -> Result<Parts, Unfit> {
        Stones::of(tree.board())?;
        let held = [Part::Variation, Part::Comment, Part::Label, Part::SetUp, Part::Evaluation];
        let mut left_out = Parts::of(tree).without(&held);
        for id in tree.nodes() {
            let Ok(stones) = stones_at(tree, id) else {
                left_out.add(Part::OutOfTurn, 1);
                continue;
            };
            let node = tree.node(id);
            self.visit(&stones);
            if let Some(new) = evaluation_of(node) {
                self.edit(&stones, |entry| entry.evaluation = entry.evaluation.or_better(new));
            }
            if let Some(comment) = node.comment() {
                let added = self.edit(&stones, |entry| entry.add_comment(&comment));
                left_out.add(Part::Comment, added.is_err().into());
            }
            for property in &node.properties {
                let Property::Label(at, text) = property else { continue };
                // A label that only shows an evaluation would hide each later one.
                let next = tree.find(id, stones.mover(), *at).map(|next| tree.node(next));
                if next.and_then(evaluation_of).and_then(Evaluation::tag).as_ref() != Some(text) {
                    let fits =
                        stones.is_free(*at) && self.set_board_text(&stones, *at, text).is_ok();
                    left_out.add(Part::Label, (!fits).into());
                }
            }
        }
        Ok(left_out)
    }

    /// A tree for each board and rule, and how many entries have a key that fits no position.
    pub(crate) fn trees(&self) -> Result<(Vec<Tree<Position>>, usize), TooLarge> {
        let (mut trees, mut unfit) = (Vec::new(), 0);
        for entries in self.entries().chunk_by(|a, b| a.0.board() == b.0.board()) {
            let mut builder = None;
            for &(key, entry) in entries {
                match key.stones() {
                    Some(stones) => {
                        builder
                            .get_or_insert_with(|| Builder::like(&stones))
                            .add(&stones, entry)?;
                    }
                    None => unfit += 1,
                }
            }
            trees.extend(builder.map(|builder| builder.tree));
        }
        Ok((trees, unfit))
    }
}

/// A tree that has each position once. Parents are added before their children.
struct Builder {
    tree: Tree<Position>,
    nodes: HashMap<Key, NodeId>,
}

impl Builder {
    fn like(stones: &Stones) -> Self {
        let position = stones.position();
        let tree = Tree::new(Position::new(position.size(), position.rule()));
        Self { tree, nodes: HashMap::new() }
    }

    fn add(&mut self, stones: &Stones, entry: &Entry) -> Result<(), TooLarge> {
        let (id, notes) = (self.node_of(stones)?, entry.notes());
        for (stored, text) in notes.board_texts {
            if let Some(at) = self.shown(id, stored) {
                self.tree.node_mut(id).add(Property::Label(at, text));
            }
        }
        if !notes.comment.is_empty() {
            self.tree.node_mut(id).add(Property::Comment(notes.comment));
        }
        if ![Evaluation::default(), Evaluation::NULL].contains(&entry.evaluation) {
            self.evaluate(id, entry.evaluation);
        }
        Ok(())
    }

    /// Notes an evaluation, shows it as a label on the move, and keeps the best move first.
    fn evaluate(&mut self, id: NodeId, evaluation: Evaluation) {
        let tree = &mut self.tree;
        tree.node_mut(id).add(Property::Sgf(EVALUATION_PROPERTY.into(), evaluation.to_string()));
        let played = tree.node(id).ply.and_then(|ply| ply.played);
        let Some((parent, played)) = tree.parent(id).zip(played) else { return };
        if let Some(tag) = evaluation.tag().filter(|_| tree.node(parent).label(played).is_none()) {
            tree.node_mut(parent).add(Property::Label(played, tag));
        }
        let chance = |id| evaluation_of(tree.node(id)).and_then(Evaluation::chance).unwrap_or(0.5);
        if tree.children(parent).next().is_some_and(|first| chance(id) > chance(first)) {
            tree.promote(id);
        }
    }

    /// Finds or makes a position's node. A key keeps no order of moves, so of the stones that may
    /// have been the last, this takes the outermost, and if it can, one whose parent is in the tree.
    fn node_of(&mut self, stones: &Stones) -> Result<NodeId, TooLarge> {
        let key = stones.key();
        if let Some(&id) = self.nodes.get(&key) {
            return Ok(id);
        }
        let from_centre = |at: u8| u32::from((2 * at + 1).abs_diff(stones.size().width())).pow(2);
        let mut parents: Vec<_> = stones.parents().collect();
        parents.sort_by_key(|(at, _)| Reverse(from_centre(at.x) + from_centre(at.y)));
        let known = parents.iter().find(|(_, parent)| self.nodes.contains_key(&parent.key()));
        let Some((last, parent)) = known.or(parents.first()) else { return Ok(NodeId::ROOT) };
        let above = self.node_of(parent)?;
        let played = self.shown(above, parent.reduced().stored(*last));
        let id = self.tree.add(above, Some(Ply { side: parent.mover(), played }))?;
        self.nodes.insert(key, id);
        Ok(id)
    }

    /// A point of a node's key, the way up that the tree has it. Of symmetric points this is the one
    /// that books show: towards the top right, with the second stone above the first.
    fn shown(&self, id: NodeId, stored: Point) -> Option<Point> {
        let is_second = self.tree.parent(id) == Some(NodeId::ROOT);
        let reduced = stones_at(&self.tree, id).ok()?.reduced();
        reduced.shown(stored).max_by_key(|at| (at.x + at.y, if is_second { at.y } else { at.x }))
    }
}
