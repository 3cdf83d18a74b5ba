//! Joins games and libraries into one tree.

use super::{Board, Node, NodeId, Ply, Property, Symmetry, Tree};
use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

/// A tree that grows by others. Lines share their nodes for as long as their moves agree.
pub(crate) struct Merger<G: Board> {
    tree: Tree<G>,
    /// Those under which two positions count as one. The first changes nothing.
    symmetries: Vec<Symmetry>,
    /// Each node's notes by their hashes, so that a comment that many games share is kept once.
    noted: HashSet<(NodeId, u64)>,
}

/// How far a line of the added tree has been followed.
#[derive(Clone, Copy)]
struct Progress {
    /// The node of the merged tree that it has reached.
    target: NodeId,
    /// The Zobrist key of the merged tree's position there.
    key: u64,
    /// The key of the line's own position under each symmetry. Those that equal `key` belong to the
    /// symmetries that turn the one position into the other.
    images: [u64; 8],
    plies: u16,
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

impl<G: Board> Merger<G> {
    /// Begins with the board, the set-up, the players and the result of `first`, which is yet to be
    /// added.
    pub(crate) fn like(first: &Tree<G>, under_symmetry: bool) -> Self {
        let mut tree = Tree::new(first.board.clone());
        (tree.players, tree.ending) = (first.players.clone(), first.ending.clone());
        let keeps_board = |&symmetry: &Symmetry| {
            first.board.transformed(symmetry).is_some_and(|image| image == first.board)
        };
        let symmetries = Symmetry::all().into_iter().filter(keeps_board);
        let symmetries = symmetries.take(if under_symmetry { usize::MAX } else { 1 }).collect();
        let mut merger = Self { tree, symmetries, noted: HashSet::new() };
        let root = first.node(NodeId::ROOT);
        merger.copy_notes(root, NodeId::ROOT, merger.symmetries[0]);
        merger
    }

    pub(crate) fn tree(&self) -> &Tree<G> {
        &self.tree
    }

    pub(crate) fn finish(self) -> Tree<G> {
        self.tree
    }

    pub(crate) fn add(&mut self, other: &Tree<G>) -> Result<(), String> {
        if other.board.sides() != self.tree.board.sides() {
            return Err("it cannot be merged, since its board has another size".into());
        }
        let root = other.node(NodeId::ROOT);
        let empty = Progress { target: NodeId::ROOT, key: 0, images: [0; 8], plies: 0 };
        let key = self.key(self.tree.node(NodeId::ROOT), 0, self.symmetries[0]);
        let start = Progress { key, ..self.advanced(empty, root) };
        let symmetry = self.matches(start).next();
        let symmetry = symmetry.ok_or("it cannot be merged, since it has other set-up stones")?;
        self.copy_notes(root, NodeId::ROOT, symmetry);
        // Plain ASCII counts as UTF-8, so the first code page that comes is the one to keep.
        if self.tree.encoding == encoding_rs::UTF_8 {
            self.tree.encoding = other.encoding;
        }

        // The line from the root to the node in hand.
        let mut line = vec![(NodeId::ROOT, start)];
        for id in other.nodes().skip(1) {
            while line.pop_if(|(above, _)| Some(*above) != other.parent(id)).is_some() {}
            let (_, above) = line[line.len() - 1];
            line.push((id, self.add_node(above, other.node(id))?));
        }
        Ok(())
    }

    fn add_node(&mut self, above: Progress, node: &Node<G::Move>) -> Result<Progress, String> {
        let image = |symmetry| {
            let place = |at| self.tree.board.image(at, symmetry);
            node.ply.map(|ply| Ply { played: ply.played.map(place), ..ply })
        };
        let key = |symmetry| self.key(node, above.plies, symmetry);
        // A node with nothing but notes leaves the position as it is, so they go to the one above.
        let known = self.matches(above).find_map(|symmetry| {
            if node.ply.is_none() && !node.sets_up() {
                return Some((symmetry, above.target));
            }
            let is_same = |&child: &NodeId| {
                let child = self.tree.node(child);
                child.ply == image(symmetry)
                    && self.key(child, above.plies, self.symmetries[0]) == key(symmetry)
            };
            Some((symmetry, self.tree.children(above.target).find(is_same)?))
        });
        let first_match = || self.matches(above).next().expect("the positions above are alike");
        let symmetry = known.map_or_else(first_match, |(symmetry, _)| symmetry);
        let (ply, key) = (image(symmetry), above.key.wrapping_add(key(symmetry)));
        let target = match known {
            Some((_, target)) => target,
            None => self.tree.add(above.target, ply).map_err(|cause| cause.to_string())?,
        };
        self.copy_notes(node, target, symmetry);
        Ok(Progress { target, key, ..self.advanced(above, node) })
    }

    fn matches(&self, at: Progress) -> impl Iterator<Item = Symmetry> {
        let images = self.symmetries.iter().zip(at.images);
        images.filter(move |&(_, image)| image == at.key).map(|(&symmetry, _)| symmetry)
    }

    /// The keys of the added line after one more node.
    fn advanced(&self, mut at: Progress, node: &Node<G::Move>) -> Progress {
        for (image, &symmetry) in at.images.iter_mut().zip(&self.symmetries) {
            *image = image.wrapping_add(self.key(node, at.plies, symmetry));
        }
        Progress { plies: at.plies + u16::from(node.ply.is_some()), ..at }
    }

    /// What the image of a node's stones adds to a position's key.
    fn key(&self, node: &Node<G::Move>, plies: u16, symmetry: Symmetry) -> u64 {
        let played = node.ply.and_then(|ply| Some((ply.played?, Some(ply.side))));
        let set_up = node.properties.iter().filter_map(|property| match *property {
            Property::SetUp(at, side) => Some((at, side)),
            _ => None,
        });
        let order = G::HAS_GRAVITY.then_some(plies);
        let key = |(at, side)| hash((self.tree.board.image(at, symmetry), side, order));
        played.into_iter().chain(set_up).map(key).fold(0, u64::wrapping_add)
    }

    fn copy_notes(&mut self, node: &Node<G::Move>, target: NodeId, symmetry: Symmetry) {
        for property in &node.properties {
            let image = property.clone().map(|at| self.tree.board.image(at, symmetry));
            if self.noted.insert((target, hash(&image))) {
                self.tree.node_mut(target).add(image);
            }
        }
    }
}

impl<G: Board> Tree<G> {
    /// Forgets what is true of one game only, and would mislead in a library of many.
    pub(crate) fn forget_the_game(&mut self) {
        (self.players, self.ending) = Default::default();
        let is_of_game = |property: &Property<G::Move>| {
            matches!(property, Property::Detail(..) | Property::Sgf(..))
        };
        self.node_mut(NodeId::ROOT).properties.retain(|property| !is_of_game(property));
        for slot in &mut self.slots {
            slot.node.properties.retain(|property| !property.is_of_play());
        }
    }
}
