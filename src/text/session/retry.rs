//! "Try again from my mistake": finds the move that lost a game, and goes back to it.

use super::Event;
use super::reviewing::{Finding, Reviewing};
use super::state::State;
use crate::game::{Outcome, Side};
use crate::search::Score;
use crate::study::{Mark, Review};
use crate::text::games::BoardGame;

/// The number of moves before the loser's mistake. That is the move which lost the game, or else
/// the last that the review blames. In a game that was lost all along, it is the move that
/// hastened the end the most.
fn mistake<G: BoardGame>(review: &Review<G>, loser: Side) -> Option<usize> {
    let chosen = review.record.opening_length()..review.stages.len() - 1;
    let own = || chosen.clone().filter(|&index| review.stages[index].mover == loser);
    let marks = |index: usize| &review.stages[index].marks;
    let hastened = |index: usize| match (review.stages[index].score, review.played(index)?.score) {
        (Score::Loss(longest), Score::Loss(played)) if played < longest => {
            Some((longest - played, index))
        }
        _ => None,
    };
    own()
        .find(|&index| marks(index).contains(&Mark::LostGame))
        .or_else(|| own().rfind(|&index| !marks(index).is_empty()))
        .or_else(|| own().filter_map(hastened).max().map(|(_, index)| index))
}

impl<G: BoardGame> State<G> {
    /// The side that has lost the game, if a person played it.
    pub(super) fn beaten_person(&self) -> Option<Side> {
        let Outcome::Win(winner) = self.record.ending()?.outcome else { return None };
        Some(!winner).filter(|&loser| self.is_person(loser))
    }

    pub(super) fn look_for_mistake(&mut self) -> Result<(), String> {
        let loser = self.beaten_person().ok_or("That is for a game that you have lost.")?;
        let conclude = move |review: &Review<G>| Finding::Mistake(mistake(review, loser));
        self.reviewing = Some(Reviewing::start(&self.record, conclude));
        self.say("Looking for your mistake.");
        Ok(())
    }

    pub(super) fn go_back_to_mistake(&mut self, mistake: Option<usize>) {
        let Some(before) = mistake else {
            self.events.push(Event::Changed);
            return self.say("No mistake of yours was found. Type undo to play on.");
        };
        let (mut earlier, played) = (self.record.clone(), self.record.position().moves()[before]);
        while earlier.moves().len() > before {
            earlier.undo();
        }
        self.go_back_to(earlier);
        let (number, place) = (before + 1, G::place_of(played));
        self.say(format!(
            "Your mistake was move {number}, {place}. Try another, or ask for a hint."
        ));
    }
}
