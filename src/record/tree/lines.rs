//! Finding single lines in a tree, and putting them into it.

use super::{Board, Detail, NodeId, Ply, Property, TooLarge, Tree};
use crate::game::Side;
use crate::record::Record;

/// The SGF property that marks one.
const BAD_MOVE: &str = "BM";

/// What a review says about a move.
pub(crate) struct Remark<M> {
    pub(crate) lines: Vec<String>,
    /// Better play, to stand in place of the move and the rest. It is empty if the move was good.
    pub(crate) variation: Vec<M>,
}

impl<G: Board> Tree<G> {
    pub(crate) fn of(record: &Record<G>) -> Self {
        let (board, set_up) = record.position_after(0).as_set_up();
        let mut tree = Self::new(board);
        tree.node_mut(NodeId::ROOT).properties = set_up;
        tree.set_main_line(record).expect("no board holds that many moves");
        tree.players.clone_from(&record.players);
        tree.part_of = record.part_of.clone();
        tree
    }

    /// The turns that can follow a node, past any nodes that hold only notes.
    pub(crate) fn continuations(&self, id: NodeId) -> Vec<(NodeId, Ply<G::Move>)> {
        let (mut found, mut pending) = (Vec::new(), vec![id]);
        while let Some(parent) = pending.pop() {
            for child in self.children(parent) {
                match self.node(child).ply {
                    Some(ply) => found.push((child, ply)),
                    None if self.node(child).sets_up() => {}
                    None => pending.push(child),
                }
            }
        }
        found
    }

    /// The node that a move leads to from `id`, the main line's if there are several.
    pub(crate) fn find(&self, id: NodeId, side: Side, played: G::Move) -> Option<NodeId> {
        let wanted = Ply { side, played: G::stone(played) };
        let on_main_line = std::iter::successors(Some(id), |&id| self.children(id).next())
            .skip(1)
            .take_while(|&id| self.node(id).ply.is_some() || !self.node(id).sets_up())
            .find_map(|id| Some((id, self.node(id).ply?)));
        let is_wanted = |&(_, ply): &(NodeId, Ply<G::Move>)| ply == wanted;
        let found = on_main_line.filter(is_wanted);
        let mut others = self.continuations(id).into_iter();
        found.or_else(|| others.find(is_wanted)).map(|(id, _)| id)
    }

    /// The node whose position the main line's first move is played in: the last that sets up
    /// stones before it, or else the root.
    pub(crate) fn start(&self) -> NodeId {
        let nodes = self.main_line().take_while(|&id| self.node(id).ply.is_none());
        nodes.filter(|&id| self.node(id).sets_up()).last().unwrap_or(NodeId::ROOT)
    }

    /// Makes a game that begins as this tree does its main line. The old main line stays as a
    /// variation, unless the tree is a bare game, whose moves can simply be taken back.
    pub(crate) fn set_main_line(&mut self, record: &Record<G>) -> Result<(), TooLarge> {
        let mut at = self.start();
        for (index, (side, played, note)) in record.moves().enumerate() {
            at = if let Some(known) = self.find(at, side, played) {
                known
            } else {
                self.drop_bare_moves_after(at);
                let added = self.add(at, Some(Ply { side, played: G::stone(played) }))?;
                let opening = (index < record.opening_length()).then_some(Property::Opening);
                let time = note.time.map(|time| Property::Ms(time.as_millis() as u64));
                let notes = [opening, time, note.score.map(Property::Score)];
                self.node_mut(added).properties = notes.into_iter().flatten().collect();
                added
            };
        }
        self.drop_bare_moves_after(at);
        if !self.continuations(at).is_empty() {
            // An empty first child ends the main line here, though variations go on.
            at = self.add(at, None)?;
        }
        while let Some(parent) = self.parent(at) {
            self.promote(at);
            at = parent;
        }
        if let Some(opening) = record.ruled_opening() {
            self.note_opening(opening);
        }
        if std::mem::replace(&mut self.ending, record.ending()) != self.ending {
            let root = &mut self.node_mut(NodeId::ROOT).properties;
            root.retain(|property| !matches!(property, Property::Detail(Detail::Result, _)));
        }
        Ok(())
    }

    fn drop_bare_moves_after(&mut self, last: NodeId) {
        let is_bare = |id| {
            let node = self.node(id);
            node.ply.is_none_or(|ply| ply.played.is_some())
                && node.properties.iter().all(Property::is_of_play)
        };
        if self.children(last).next().is_some()
            && !self.has_variations()
            && self.main_line().skip(last.index() + 1).all(is_bare)
        {
            self.truncate(last);
        }
    }

    /// Adds a remark to each of the main line's first moves, unless an earlier review made it.
    pub(crate) fn annotate(&mut self, remarks: Vec<Remark<G::Move>>) -> Result<(), TooLarge> {
        let moves = self.main_line().filter_map(|id| Some((id, self.node(id).ply?.side)));
        for ((id, side), Remark { lines, variation }) in
            moves.collect::<Vec<_>>().into_iter().zip(remarks)
        {
            let (node, text) = (self.node_mut(id), lines.join("\n"));
            if !node.comment().unwrap_or_default().contains(&text) {
                node.add(Property::Comment(text));
            }
            let is_marked =
                |it: &Property<_>| matches!(it, Property::Sgf(name, _) if name == BAD_MOVE);
            if !variation.is_empty() && !node.properties.iter().any(is_marked) {
                node.add(Property::Sgf(BAD_MOVE.into(), "1".into()));
            }
            self.add_variation(self.parent(id).unwrap_or(id), side, &variation)?;
        }
        Ok(())
    }

    /// Adds a variation whose first move is `side`'s, as far as the tree lacks it.
    fn add_variation(
        &mut self,
        mut at: NodeId,
        mut side: Side,
        moves: &[G::Move],
    ) -> Result<(), TooLarge> {
        for &played in moves {
            at = match self.find(at, side, played) {
                Some(known) => known,
                None => self.add(at, Some(Ply { side, played: Some(played) }))?,
            };
            side = !side;
        }
        Ok(())
    }
}
