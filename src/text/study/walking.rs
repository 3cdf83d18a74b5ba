//! Moving about the tree.

use super::state::{State, StudyGame};
use crate::record::NodeId;
use std::iter::successors;

impl<G: StudyGame> State<G> {
    /// The children of a node, less the empty one that only marks where a game ended.
    pub(super) fn branches(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let tree = self.tree();
        tree.children(id).filter(|&child| {
            let node = tree.node(child);
            node.ply.is_some()
                || !node.properties.is_empty()
                || tree.children(child).next().is_some()
        })
    }

    /// Puts a node on the board, on the old line if it can.
    pub(super) fn go_to(&mut self, node: NodeId) {
        let keeps_line =
            |&end: &NodeId| self.line.contains(&node) && self.tree().address(end).is_some();
        let through = self.line.last().copied().filter(keeps_line).unwrap_or(node);
        let mut line = self.tree().path_to(through);
        line.extend(successors(self.branches(through).next(), |&id| self.branches(id).next()));
        let position = self.tree().position_at(node);

        // An edit of a comment leaves the search running.
        let is_same = self.line.get(self.index) == Some(&node) && position == self.position;
        self.index = line.iter().position(|&id| id == node).unwrap_or_default();
        self.position = position;
        if std::mem::replace(&mut self.line, line) != self.line {
            self.survey();
        }
        if !is_same {
            self.analyse();
        }
    }

    pub(super) fn step(&mut self, nodes: isize) {
        self.go_to(self.line[self.index.saturating_add_signed(nodes).min(self.line.len() - 1)]);
    }

    /// How many turns lead to each node of the line.
    pub(super) fn move_numbers(&self) -> impl Iterator<Item = usize> {
        self.line.iter().scan(0, |turns, &id| {
            *turns += usize::from(self.tree().node(id).ply.is_some());
            Some(*turns)
        })
    }

    pub(super) fn go_to_move(&mut self, moves: usize) -> Result<(), String> {
        let last = self.move_numbers().last().unwrap_or_default();
        let index = self.move_numbers().position(|number| number == moves);
        self.go_to(self.line[index.ok_or(format!("this line ends at move {last}"))?]);
        Ok(())
    }

    /// Goes to a sibling of the last move that has any.
    pub(super) fn change_variation(&mut self, is_next: bool) -> Result<(), String> {
        let sibling = self.line[..=self.index].windows(2).rev().find_map(|pair| {
            let siblings: Vec<_> = self.branches(pair[0]).collect();
            let (place, count) = (siblings.iter().position(|&id| id == pair[1])?, siblings.len());
            (count > 1).then(|| siblings[(place + if is_next { 1 } else { count - 1 }) % count])
        });
        self.go_to(sibling.ok_or("no move so far has a variation")?);
        Ok(())
    }
}
