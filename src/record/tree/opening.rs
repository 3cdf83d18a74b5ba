//! An opening rule's steps as notes in a tree.
//!
//! The root names the rule and lists the steps, as in `place 1200ms, swap 90ms, offer, keep 1`. The list
//! has no points, so that it stays true when the board is turned: the stones are the main line's, and
//! the other offers are marks. `keep` counts the offers from 1.

use super::{Board, Detail, Mark, NodeId, Property, Tree};
use crate::game::Game;
use crate::gomoku::opening::{Action, Opening, Taken, opening_name};
use std::time::Duration;

/// The SGF property of the list, which is our own.
pub(crate) const STEPS: &str = "STEPS";

impl<G: Board> Tree<G> {
    /// The nodes of the main line's first five moves.
    fn first_moves(&self) -> Vec<NodeId> {
        self.main_line().filter(|&id| self.node(id).ply.is_some()).take(5).collect()
    }

    /// Such as "Kagetsu (D4)", if the line to a node begins with one of the 26 openings.
    pub(crate) fn opening_name(&self, id: NodeId) -> Option<String> {
        let mut position = self.board.as_gomoku()?.clone();
        for node in self.path_to(id).into_iter().map(|id| self.node(id)) {
            if position.moves().len() == 3 {
                break;
            } else if node.sets_up() {
                return None;
            } else if let Some(ply) = node.ply {
                let point =
                    G::to_point(ply.played?).filter(|_| ply.side == position.side_to_move())?;
                position.play(point).ok()?;
            }
        }
        opening_name(&position)
    }

    /// Notes the opening that the main line begins with, in place of any other.
    pub(super) fn note_opening(&mut self, opening: &Opening) {
        let (offers, moves) = (opening.offers(), self.first_moves());
        let word = |&Taken { action, time, .. }: &Taken| {
            let step = match action {
                Action::Place(_) => "place".into(),
                Action::Offer(_) => "offer".into(),
                Action::Keep(kept) => {
                    format!("keep {}", offers.iter().take_while(|&&it| it != kept).count() + 1)
                }
                other => other.to_string(),
            };
            step + &time.map(|time| format!(" {}ms", time.as_millis())).unwrap_or_default()
        };
        let steps: Vec<_> = opening.history().iter().map(word).collect();
        let root = &mut self.node_mut(NodeId::ROOT).properties;
        root.retain(|it| {
            listed_steps(it).is_none() && !matches!(it, Property::Detail(Detail::OpeningRule, _))
        });
        root.push(Property::Detail(Detail::OpeningRule, opening.rule().to_string()));
        root.push(Property::Sgf(STEPS.into(), steps.join(", ")));

        for &id in &moves {
            self.node_mut(id)
                .properties
                .retain(|it| !matches!(it, Property::Mark(_, Mark::RejectedFifth)));
        }
        let others = offers.iter().filter(|it| !opening.position().moves().contains(it));
        for offer in others.filter_map(|&it| G::from_point(it)) {
            let last = moves.last().copied().unwrap_or(NodeId::ROOT);
            self.node_mut(last).add(Property::Mark(offer, Mark::RejectedFifth));
        }
    }

    /// The opening that the notes tell of. There is none if they do not fit the main line.
    pub(crate) fn noted_opening(&self) -> Option<Opening> {
        let root = &self.node(NodeId::ROOT).properties;
        let steps = root.iter().find_map(listed_steps)?;
        let rule = root.iter().find_map(|property| match property {
            Property::Detail(Detail::OpeningRule, name) => name.parse().ok(),
            _ => None,
        })?;
        let mut opening = Opening::new(rule, self.board.as_gomoku()?).ok()?;

        let nodes = self.main_line().map(|id| self.node(id));
        let stones: Vec<_> =
            nodes.filter_map(|node| G::to_point(node.ply?.played?)).take(6).collect();
        let marks = self.first_moves().into_iter().flat_map(|id| &self.node(id).properties);
        let offer = |property: &Property<G::Move>| match *property {
            Property::Mark(at, Mark::RejectedFifth) => G::to_point(at),
            _ => None,
        };
        let mut offers: Vec<_> = marks.filter_map(offer).collect();
        let steps: Vec<_> =
            steps.split(',').filter(|it| !it.trim().is_empty()).map(timed).collect();
        if let Some(number) = steps.iter().find_map(|(step, _)| step.strip_prefix("keep ")) {
            let index =
                number.parse::<usize>().ok()?.checked_sub(1).filter(|&it| it <= offers.len())?;
            offers.insert(index, *stones.get(4)?);
        }
        for (step, time) in steps {
            let next_stone = stones.get(opening.position().moves().len()).copied();
            let action = match step {
                "place" => Action::Place(next_stone?),
                "offer" => Action::Offer(*offers.get(opening.offers().len())?),
                _ if step.starts_with("keep ") => Action::Keep(next_stone?),
                _ => step.parse().ok()?,
            };
            opening.act(action, time).ok()?;
        }
        Some(opening)
    }
}

fn listed_steps<M>(property: &Property<M>) -> Option<&str> {
    match property {
        Property::Sgf(name, steps) if name == STEPS => Some(steps),
        _ => None,
    }
}

/// A step, and the time that may follow it.
fn timed(text: &str) -> (&str, Option<Duration>) {
    let split = text.trim().strip_suffix("ms").and_then(|rest| rest.rsplit_once(' '));
    let timed =
        split.and_then(|(step, ms)| Some((step, Some(Duration::from_millis(ms.parse().ok()?)))));
    timed.unwrap_or((text.trim(), None))
}
