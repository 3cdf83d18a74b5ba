//! The stones and the position at a node, and the comments on the way there.

use super::{Board, NodeId, Ply, Property, Tree};
use crate::game::Side;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stone<M> {
    pub(crate) at: M,
    /// Its column and its row, from zero at the bottom left.
    pub(crate) cell: (u8, u8),
    pub(crate) side: Side,
    /// The number of its move, from one, unless it was set up.
    pub(crate) number: Option<usize>,
}

impl<G: Board> Tree<G> {
    /// The nodes from the root to this one.
    pub(crate) fn path_to(&self, id: NodeId) -> Vec<NodeId> {
        let mut path: Vec<_> = std::iter::successors(Some(id), |&id| self.parent(id)).collect();
        path.reverse();
        path
    }

    /// The stones at a node, oldest first, and the side to move. No rule is applied: a move onto a
    /// stone replaces it.
    pub(crate) fn stones_at(&self, id: NodeId) -> (Vec<Stone<G::Move>>, Side) {
        let (mut stones, mut mover, mut turns) = (Vec::new(), Side::First, 0);
        for id in self.path_to(id) {
            let node = self.node(id);
            for property in &node.properties {
                if let Property::SetUp(at, side) = *property {
                    Self::put(&mut stones, at, side, None);
                    let first = stones.iter().filter(|stone| stone.side == Side::First).count();
                    mover = if 2 * first > stones.len() { Side::Second } else { Side::First };
                }
            }
            let stated = node.properties.iter().find_map(|property| match *property {
                Property::ToMove(side) => Some(side),
                _ => None,
            });
            if let Some(ply) = node.ply {
                (mover, turns) = (!ply.side, turns + 1);
                if let Some(at) = ply.played {
                    Self::put(&mut stones, at, Some(ply.side), Some(turns));
                }
            } else if node.sets_up() || stated.is_some() {
                let next = self.children(id).find_map(|child| self.node(child).ply);
                mover = next.map(|ply| ply.side).or(stated).unwrap_or(mover);
            }
        }
        (stones, mover)
    }

    /// With no side, this empties the point.
    fn put(
        stones: &mut Vec<Stone<G::Move>>,
        at: G::Move,
        side: Option<Side>,
        number: Option<usize>,
    ) {
        let mut cell = G::cell(at);
        if G::HAS_GRAVITY {
            cell.1 = stones.iter().filter(|stone| stone.at == at).count() as u8;
        } else {
            stones.retain(|stone| stone.at != at);
        }
        stones.extend(side.map(|side| Stone { at, cell, side, number }));
    }

    /// The position at each node of a path from the root. Where a library breaks the rules, the
    /// stones are simply set up, or if the game has no such thing, the move is skipped.
    pub(crate) fn positions_along(&self, path: &[NodeId]) -> impl Iterator<Item = G> {
        path.iter().scan(self.board().clone(), |position, &id| {
            let node = self.node(id);
            let is_legal = match node.ply {
                _ if node.sets_up() => false,
                Some(Ply { side, played: Some(at) }) => {
                    side == position.side_to_move() && position.play(at).is_ok()
                }
                Some(_) => false,
                None => !node.properties.iter().any(|it| matches!(it, Property::ToMove(_))),
            };
            if !is_legal {
                let (stones, mover) = self.stones_at(id);
                let stones = stones.into_iter().map(|stone| (stone.at, stone.side)).collect();
                *position = self.board().set_up(stones, mover).unwrap_or_else(|_| position.clone());
            }
            Some(position.clone())
        })
    }

    pub(crate) fn position_at(&self, id: NodeId) -> G {
        self.positions_along(&self.path_to(id)).last().expect("a path has the root")
    }

    /// The comments on the way to a node, each with the number of turns before it.
    pub(crate) fn comments_to(&self, id: NodeId) -> Vec<(usize, String)> {
        let mut turns = 0;
        let numbered = |id| {
            turns += usize::from(self.node(id).ply.is_some());
            Some((turns, self.node(id).comment()?))
        };
        self.path_to(id).into_iter().filter_map(numbered).collect()
    }

    /// The end of the line that goes on from a node by first children.
    pub(crate) fn end_of_line(&self, id: NodeId) -> NodeId {
        std::iter::successors(Some(id), |&id| self.children(id).next()).last().unwrap_or(id)
    }
}
