//! Changing the tree. Every edit goes through the editor, and then into the journal.

use super::journal::Entry;
use super::state::{OpenTree, State, StudyGame};
use crate::game::after;
use crate::record::tree::{Edit, NewNode};
use crate::record::{NodeId, Property};

impl<G: StudyGame> State<G> {
    /// Makes an edit here, and goes where it leads.
    pub(super) fn edit(&mut self, edit: &Edit) -> Result<(), String> {
        let next = self.record(self.here(), edit)?;
        self.go_to(next);
        Ok(())
    }

    /// Makes an edit elsewhere, and stays here.
    pub(super) fn edit_at(&mut self, node: NodeId, edit: &Edit) -> Result<(), String> {
        self.record(node, edit)?;
        self.go_to(self.here());
        Ok(())
    }

    fn record(&mut self, node: NodeId, edit: &Edit) -> Result<NodeId, String> {
        let at = self.tree().address(node).ok_or("that move is no longer in the tree")?;
        let start = self.tree().position_at(NodeId::ROOT);
        let next = self.editor.apply(node, edit)?;
        if start != self.tree().position_at(NodeId::ROOT) {
            // With other set-up stones, each node is another position.
            self.scores.clear();
            self.survey();
        }
        self.write_down(Entry::Edit { at, edit: edit.clone() });
        Ok(next)
    }

    pub(super) fn write_down(&mut self, entry: Entry) {
        let is_saved = self.is_saved();
        if let Some(Err(fault)) = self.journal.as_mut().map(|it| it.append(entry, is_saved)) {
            self.journal = None;
            self.say(format!("{fault}. Unsaved work will not outlast this run"));
        }
    }

    /// Moves as people type them, with `None` for a pass.
    pub(super) fn typed_moves(&self, text: &str) -> Result<Vec<Option<G::Move>>, String> {
        // A Gomoku opening may also be a list of offsets, which nobody means here.
        let is_list = G::HAS_GRAVITY || text.starts_with(char::is_alphabetic);
        let mut turns = Vec::new();
        for (index, part) in text.to_ascii_lowercase().split("pass").map(str::trim).enumerate() {
            turns.extend((index > 0).then_some(None));
            if !part.is_empty() {
                let list = self.position.parse_opening(part).ok().filter(|_| is_list);
                let moves = list.or_else(|| Some(vec![G::parse_move(part)?])).ok_or_else(|| {
                    format!("{text:.40?} is neither {} nor a command. Type help", G::MOVE_FORM)
                })?;
                turns.extend(moves.into_iter().map(Some));
            }
        }
        Ok(turns)
    }

    /// Follows the turns as far as the tree has them, and adds the rest.
    pub(super) fn play(&mut self, turns: &[Option<G::Move>]) -> Result<(), String> {
        let known = turns.iter().try_fold(self.here(), |at, &played| {
            let mut continuations = self.tree().continuations(at).into_iter();
            continuations.find(|(_, ply)| ply.played == played).map(|(id, _)| id)
        });
        match known {
            Some(node) => self.go_to(node),
            None => self.edit(&Edit::Play(self.nodes_of(turns)?))?,
        }
        Ok(())
    }

    /// A line from here, if it is legal.
    pub(super) fn nodes_of(&self, turns: &[Option<G::Move>]) -> Result<Vec<NewNode>, String> {
        let (mut position, mut nodes) = (self.position.clone(), self.end_of_game(self.here()));
        let first = nodes.len();
        for &played in turns {
            let turn = Some((position.side_to_move(), played.map(|at| at.to_string())));
            position = match played {
                Some(at) => match position.refusal(at) {
                    Some(refusal) => return Err(refusal),
                    None => after(&position, at).expect("it was not refused"),
                },
                None => position.after_pass()?,
            };
            let parent = nodes.len().checked_sub(1).filter(|&parent| parent >= first);
            nodes.push(NewNode { parent, turn, properties: Vec::new() });
        }
        Ok(nodes)
    }

    /// What must come before moves are added to a node. If a game ended there, as by resignation,
    /// that is an empty first child: the game then keeps its length and its result.
    pub(super) fn end_of_game(&self, node: NodeId) -> Vec<NewNode> {
        let tree = self.tree();
        let is_end = tree.ending.is_some() && node == tree.end_of_line(NodeId::ROOT);
        is_end.then(NewNode::default).into_iter().collect()
    }

    pub(super) fn set_comment(&mut self, text: String) -> Result<(), String> {
        let mut old = self.tree().node(self.here()).comment();
        // Only a removal reaches a comment that the database alone has.
        if old.is_none() && text.is_empty() {
            let mut stored = self.recalled.iter().flatten().map(|it| it.comment.clone());
            old = stored.find(|comment| !comment.is_empty());
            let news = "The database loses its comment once the tree is saved into it";
            self.said.extend(old.as_ref().map(|_| news.into()));
        }
        self.retracted.extend(old.map(|old| (self.position.clone(), Property::Comment(old))));
        let new = (!text.is_empty()).then_some(Property::Comment(text));
        self.replace_property(|property| matches!(property, Property::Comment(_)), new)
    }

    pub(super) fn set_label(&mut self, words: &str) -> Result<(), String> {
        let (place, text) = words.split_once(char::is_whitespace).unwrap_or((words, ""));
        let at = self.tree().board().place(place).map_err(|cause| format!("label: {cause}"))?;
        self.retracted.push((self.position.clone(), Property::Label(at, String::new())));
        let new = (!text.is_empty()).then(|| Property::Label(at, text.trim().into()));
        self.replace_property(|it| matches!(it, Property::Label(own, _) if *own == at), new)
    }

    fn replace_property(
        &mut self,
        is_old: impl Fn(&Property<G::Move>) -> bool,
        new: Option<Property<G::Move>>,
    ) -> Result<(), String> {
        let mut properties = self.tree().node(self.here()).properties.clone();
        properties.retain(|property| !is_old(property));
        properties.extend(new);
        self.edit(&Edit::annotate(&properties))
    }
}
