//! Proofs as game trees, which is how files hold them.

use crate::game::{Game, Outcome};
use crate::gomoku::Position;
use crate::gomoku::proof::{Proof, Turn, spelled};
use crate::record::tree::{Board, TooLarge};
use crate::record::{Ending, NodeId, Ply, Property, Reason, Tree};
use std::iter::successors;

/// The root's SGF property that gives the version of the proof format.
const VERSION_PROPERTY: &str = "PROOF";
/// Raised when a tree would be read to prove something else.
const VERSION: &str = "1";

pub(crate) fn to_tree(proof: &Proof) -> Result<Tree<Position>, TooLarge> {
    let (attacker, (board, mut notes)) = (proof.start.side_to_move(), proof.start.as_set_up());
    notes.push(Property::Sgf(VERSION_PROPERTY.into(), VERSION.into()));
    notes.push(Property::Comment(format!(
        "{} wins. A pass shows the threat, which answers every defence that is not listed.",
        ["Black", "White"][attacker]
    )));
    let mut tree = Tree::new(board);
    tree.node_mut(NodeId::ROOT).properties = notes;
    tree.ending = Some(Ending::new(Outcome::Win(attacker), Reason::Unstated));
    // Each node's place in the tree, and who is to move there. Its parent fills that in.
    let mut places = vec![(NodeId::ROOT, attacker); proof.nodes.len()];
    for (index, node) in proof.nodes.iter().enumerate() {
        let (id, side) = places[index];
        for &(played, child) in &node.branches {
            places[child] = (tree.add(id, Some(Ply { side, played }))?, !side);
        }
        if let Some(earlier) = node.same_as {
            let line = spelled(&line_to(&tree, places[earlier].0)).join(" ");
            tree.node_mut(id).add(Property::Comment(format!("Transposes to {line}")));
        }
    }
    Ok(tree)
}

fn line_to(tree: &Tree<Position>, id: NodeId) -> Vec<Turn> {
    let upwards = successors(Some(id), |&id| tree.parent(id));
    let mut line: Vec<_> = upwards.filter_map(|id| Some(tree.node(id).ply?.played)).collect();
    line.reverse();
    line
}

/// A tree's moves, as a proof about `start` that is yet to be checked. A tree with no version, such
/// as one that a person made, is read as this version.
pub(crate) fn from_tree(tree: &Tree<Position>, start: Position) -> Result<Proof, String> {
    for property in &tree.node(NodeId::ROOT).properties {
        if let Property::Sgf(name, version) = property
            && name == VERSION_PROPERTY
            && version.trim() != VERSION
        {
            return Err(format!(
                "this is proof version {version:.20}, and this program reads {VERSION}"
            ));
        }
    }
    let mut pending = vec![(tree.start(), Proof::ROOT, start.side_to_move())];
    let mut proof = Proof::new(start);
    while let Some((id, index, side)) = pending.pop() {
        for child in tree.children(id) {
            let refusal =
                |cause| Err(format!("after {}, {cause}", spelled(&line_to(tree, child)).join(" ")));
            match tree.node(child).ply {
                _ if tree.node(child).sets_up() => {
                    return refusal("stones are set up inside the proof");
                }
                Some(ply) if ply.side != side => return refusal("a side has moved out of turn"),
                Some(ply) => pending.push((child, proof.add(index, ply.played), !side)),
                None => pending.push((child, index, side)),
            }
        }
    }
    Ok(proof)
}
