//! Changes to a tree that can be undone.

use super::{Board, Detail, NodeId, Ply, Property, Symmetry, Tree};
use crate::game::Side;
use crate::record::Ending;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// What is done to a tree at one of its nodes. Moves are text here, so that an edit can be stored
/// and made again.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Edit {
    /// Adds nodes below it, and goes to the last. Moves that the tree has are shared.
    Play(Vec<NewNode>),
    /// The same, but stays.
    Graft(Vec<NewNode>),
    /// Replaces its properties.
    Annotate(Vec<Property<String>>),
    /// Makes the way to it the main line.
    Promote,
    /// Removes it and all below it.
    Prune,
    Transform(Symmetry),
    Undo,
    Redo,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct NewNode {
    /// Its index in the edit's list. With none, it is the node that the edit is made at.
    pub(crate) parent: Option<usize>,
    /// The side and its move, which is `None` for a pass.
    pub(crate) turn: Option<(Side, Option<String>)>,
    pub(crate) properties: Vec<Property<String>>,
}

impl Edit {
    pub(crate) fn annotate<M: Clone + ToString>(properties: &[Property<M>]) -> Self {
        Self::Annotate(as_text(properties))
    }

    /// Grafts some `nodes`, and after them all that lies below a tree's root.
    pub(crate) fn graft<G: Board>(mut nodes: Vec<NewNode>, tree: &Tree<G>) -> Self {
        let mut indices = HashMap::new();
        let new_node = |(index, id)| {
            indices.insert(id, index);
            let node = tree.node(id);
            NewNode {
                parent: tree.parent(id).and_then(|parent| indices.get(&parent).copied()),
                turn: node.ply.map(|ply| (ply.side, ply.played.map(|at| at.to_string()))),
                properties: as_text(&node.properties),
            }
        };
        nodes.extend((nodes.len()..).zip(tree.nodes().skip(1)).map(new_node));
        Self::Graft(nodes)
    }
}

fn as_text<M: Clone + ToString>(properties: &[Property<M>]) -> Vec<Property<String>> {
    properties.iter().map(|it| it.clone().map(|at| at.to_string())).collect()
}

/// The smallest change. Making one gives the one that undoes it.
enum Change<M> {
    /// Puts a node so far down among its siblings, or takes it out of the tree.
    Place(NodeId, Option<usize>),
    Properties(NodeId, Vec<Property<M>>),
    Ending(Option<Ending>),
    Transform(Symmetry),
}

/// The changes that undo an edit, or make it again. They are made from the last to the first.
struct Step<M> {
    changes: Vec<Change<M>>,
    before: NodeId,
    after: NodeId,
}

/// A tree and its history. No edit copies the tree, and a node that is pruned keeps its slot and
/// its name, so that undoing costs as little in a library as in a game.
pub(crate) struct Editor<G: Board> {
    tree: Tree<G>,
    done: Vec<Step<G::Move>>,
    undone: Vec<Step<G::Move>>,
    /// How many steps were done at the last save, if undoing and redoing can lead back there.
    saved: Option<usize>,
}

impl<G: Board> Editor<G> {
    pub(crate) fn new(tree: Tree<G>) -> Self {
        Self { tree, done: Vec::new(), undone: Vec::new(), saved: Some(0) }
    }

    pub(crate) fn tree(&self) -> &Tree<G> {
        &self.tree
    }

    pub(crate) fn is_saved(&self) -> bool {
        self.saved == Some(self.done.len())
    }

    pub(crate) fn mark_saved(&mut self) {
        self.saved = Some(self.done.len());
    }

    /// Makes an edit at a node, and returns the node to go to. One that fails changes nothing.
    pub(crate) fn apply(&mut self, at: NodeId, edit: &Edit) -> Result<NodeId, String> {
        let (end, mut changes) = (self.tree.end_of_line(NodeId::ROOT), Vec::new());
        let after = match edit {
            Edit::Undo | Edit::Redo => return self.retrace(matches!(edit, Edit::Undo)),
            Edit::Play(nodes) => self.graft(at, nodes, &mut changes),
            Edit::Graft(nodes) => self.graft(at, nodes, &mut changes).map(|_| at),
            Edit::Annotate(properties) => self.placed(properties).map(|properties| {
                self.annotate(at, properties, &mut changes);
                at
            }),
            Edit::Promote => {
                for id in self.tree.path_to(at) {
                    if self.tree.place_of(id) > Some(0) {
                        changes.push(self.make(Change::Place(id, Some(0))));
                    }
                }
                Ok(at)
            }
            Edit::Prune => {
                let parent = self.tree.parent(at).ok_or("there is no move here to prune")?;
                changes.push(self.make(Change::Place(at, None)));
                Ok(parent)
            }
            Edit::Transform(symmetry) => self.tree.transform(*symmetry).map(|()| {
                changes.push(Change::Transform(symmetry.inverse()));
                at
            }),
        };
        let Ok(after) = after else {
            self.make_all(changes);
            return after;
        };
        self.forget_result_unless_of(end, &mut changes);
        if !changes.is_empty() {
            self.saved.take_if(|saved| *saved > self.done.len());
            self.done.push(Step { changes, before: at, after });
            self.undone.clear();
        }
        Ok(after)
    }

    fn retrace(&mut self, is_undo: bool) -> Result<NodeId, String> {
        let step = if is_undo { self.done.pop() } else { self.undone.pop() };
        let word = if is_undo { "undo" } else { "redo" };
        let Step { changes, before, after } = step.ok_or(format!("there is nothing to {word}"))?;
        let step = Step { changes: self.make_all(changes), before, after };
        if is_undo { &mut self.undone } else { &mut self.done }.push(step);
        Ok(if is_undo { before } else { after })
    }

    /// A result belongs to the game that ended at `end`, and not to a new main line.
    fn forget_result_unless_of(&mut self, end: NodeId, changes: &mut Vec<Change<G::Move>>) {
        let last_turn =
            |id| self.tree.path_to(id).into_iter().rfind(|&id| self.tree.node(id).ply.is_some());
        if self.tree.ending.is_some()
            && last_turn(end) != last_turn(self.tree.end_of_line(NodeId::ROOT))
        {
            changes.push(self.make(Change::Ending(None)));
            let mut rest = self.tree.node(NodeId::ROOT).properties.clone();
            rest.retain(|property| !matches!(property, Property::Detail(Detail::Result, _)));
            self.annotate(NodeId::ROOT, rest, changes);
        }
    }

    fn placed(&self, properties: &[Property<String>]) -> Result<Vec<Property<G::Move>>, String> {
        properties.iter().map(|it| it.clone().try_map(|at| self.tree.board.place(&at))).collect()
    }

    fn annotate(
        &mut self,
        id: NodeId,
        properties: Vec<Property<G::Move>>,
        changes: &mut Vec<Change<G::Move>>,
    ) {
        if self.tree.node(id).properties != properties {
            changes.push(self.make(Change::Properties(id, properties)));
        }
    }

    /// Returns the last of the nodes.
    fn graft(
        &mut self,
        at: NodeId,
        nodes: &[NewNode],
        changes: &mut Vec<Change<G::Move>>,
    ) -> Result<NodeId, String> {
        let mut ids = Vec::new();
        for NewNode { parent, turn, properties } in nodes {
            let parent = parent.map_or(Some(&at), |index| ids.get(index));
            let parent = *parent.ok_or("a parent does not come before its child")?;
            let played = turn.as_ref().and_then(|(_, at)| at.as_deref());
            let played = played.map(|at| self.tree.board.place(at)).transpose()?;
            let ply = turn.as_ref().map(|&(side, _)| Ply { side, played });
            let known = self.tree.continuations(parent).into_iter().find(|it| Some(it.1) == ply);
            let id = if let Some((id, _)) = known {
                id
            } else {
                let id = self.tree.add(parent, ply).map_err(|cause| cause.to_string())?;
                changes.push(Change::Place(id, None));
                id
            };
            let mut all = self.tree.node(id).properties.clone();
            let new = self.placed(properties)?.into_iter().filter(|it| !all.contains(it));
            all.extend(new.collect::<Vec<_>>());
            self.annotate(id, all, changes);
            ids.push(id);
        }
        Ok(ids.last().copied().unwrap_or(at))
    }

    fn make_all(&mut self, changes: Vec<Change<G::Move>>) -> Vec<Change<G::Move>> {
        changes.into_iter().rev().map(|change| self.make(change)).collect()
    }

    fn make(&mut self, change: Change<G::Move>) -> Change<G::Move> {
        let tree = &mut self.tree;
        match change {
            Change::Place(id, place) => Change::Place(id, tree.set_place(id, place)),
            Change::Properties(id, new) => {
                Change::Properties(id, std::mem::replace(&mut tree.node_mut(id).properties, new))
            }
            Change::Ending(new) => Change::Ending(std::mem::replace(&mut tree.ending, new)),
            Change::Transform(symmetry) => {
                tree.transform(symmetry).expect("its inverse was made");
                Change::Transform(symmetry.inverse())
            }
        }
    }
}

impl<G: Board> Tree<G> {
    /// How many siblings come before a node. It is `None` for the root, and for one that was pruned.
    fn place_of(&self, id: NodeId) -> Option<usize> {
        self.children(self.parent(id)?).position(|child| child == id)
    }

    /// Returns the place that the node had.
    fn set_place(&mut self, id: NodeId, place: Option<usize>) -> Option<usize> {
        let (parent, old) = (self.parent(id)?, self.place_of(id));
        let mut siblings: Vec<_> = self.children(parent).filter(|&child| child != id).collect();
        if let Some(place) = place {
            siblings.insert(place, id);
        }
        for (index, child) in siblings.iter().enumerate() {
            self.slots[child.index()].next_sibling = siblings.get(index + 1).copied();
        }
        let slot = &mut self.slots[parent.index()];
        (slot.first_child, slot.last_child) = (siblings.first().copied(), siblings.last().copied());
        old
    }

    /// Which child leads to a node at each step from the root, unless the node was pruned. Unlike a
    /// [`NodeId`], this stays true when the tree is written and read again.
    pub(crate) fn address(&self, id: NodeId) -> Option<Vec<usize>> {
        self.path_to(id).into_iter().skip(1).map(|id| self.place_of(id)).collect()
    }

    pub(crate) fn at_address(&self, address: &[usize]) -> Option<NodeId> {
        address.iter().try_fold(NodeId::ROOT, |id, &place| self.children(id).nth(place))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Outcome;
    use crate::gomoku::Position;
    use crate::record::formats::Format;
    use crate::record::{Assumptions, Reason};
    use proptest::prelude::*;
    use proptest::sample::Index;
    use proptest::test_runner::RngSeed;

    fn edits() -> impl Strategy<Value = Edit> {
        let node = |parent, at: String| NewNode {
            parent,
            turn: Some((Side::First, Some(at))),
            properties: vec![],
        };
        prop_oneof![
            // The second move is sometimes off the board, which must leave no trace of the first.
            4 => ("[a-c]1", "[a-f]2").prop_map(move |(a, b)| Edit::Play(vec![node(None, a), node(Some(0), b)])),
            1 => "[a-b]".prop_map(|text| Edit::Annotate(vec![Property::Label("a1".into(), text)])),
            1 => Just(Edit::Promote),
            1 => Just(Edit::Prune),
            1 => (1..4u16).prop_map(|turns| Edit::Transform(Symmetry::rotation(turns))),
            3 => Just(Edit::Undo),
            2 => Just(Edit::Redo),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        /// The slow twin of the history is a copy of the tree after each edit.
        #[test]
        fn undo_and_redo_give_back_each_earlier_tree(edits in proptest::collection::vec((any::<Index>(), edits()), 1..30)) {
            let text = |tree: &Tree<Position>| Format::Json.write(&tree.clone().into(), Assumptions::default(), None).unwrap().bytes;
            let mut tree = Tree::new("5x7".parse::<Position>().unwrap());
            tree.ending = Some(Ending::new(Outcome::Draw, Reason::Unstated));
            let (mut copies, mut now, mut editor) = (vec![text(&tree)], 0, Editor::new(tree));
            for (at, edit) in edits {
                let at = *at.get(&editor.tree.nodes().collect::<Vec<_>>());
                let result = editor.apply(at, &edit);
                match (&edit, &result) {
                    (Edit::Undo, Ok(_)) => now -= 1,
                    (Edit::Redo, Ok(_)) => now += 1,
                    (_, Ok(_)) if editor.done.len() > now => {
                        now += 1;
                        copies.splice(now.., [text(&editor.tree)]);
                    }
                    _ => {}
                }
                prop_assert_eq!(&text(&editor.tree), &copies[now]);
                prop_assert_eq!(editor.is_saved(), now == 0);
                let after = result.unwrap_or(at);
                prop_assert_eq!(editor.tree.at_address(&editor.tree.address(after).unwrap()), Some(after));
            }
        }
    }
}
