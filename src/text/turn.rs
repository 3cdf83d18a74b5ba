//! One player's turn, in the background.

use super::background::Background;
use super::games::BoardGame;
use super::human::{Decision, Human};
use crate::player::opening::take_opening_turn;
use crate::player::{Player, Terms, take_turn};
use crate::record::Record;
use crate::search::Report;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// A computer player, which outlasts its turns.
pub(super) type Computer<G> = Arc<Mutex<Box<dyn Player<G> + Send>>>;

/// A turn in progress. Dropping it stops the player, and discards whatever it would have played.
pub(super) struct Turn<G: BoardGame> {
    began: Instant,
    reports: Receiver<Report<G::Move>>,
    /// Where the move goes, if it is a person's.
    person: Option<Sender<Decision<G::Move>>>,
    /// Gives the record with the move or the forfeit.
    pub(super) work: Background<Record<G>>,
}

impl<G: BoardGame> Turn<G> {
    /// Starts the turn of a computer, or with none, of a person.
    pub(super) fn start(
        mut record: Record<G>,
        computer: Option<Computer<G>>,
        terms: Terms,
    ) -> Self {
        let (mut human, moves) = Human::new();
        let person = computer.is_none().then_some(moves);
        let (reporter, reports) = channel();
        let work = Background::start(move |stop| {
            let mut computer =
                computer.as_ref().map(|it| it.lock().unwrap_or_else(PoisonError::into_inner));
            let player: &mut dyn Player<G> = match &mut computer {
                Some(computer) => &mut ***computer,
                None => &mut human,
            };
            if record.unfinished_opening().is_some() {
                take_opening_turn(&mut record, player, &terms, &stop);
            } else {
                take_turn(&mut record, player, &terms, &stop, &mut |report| {
                    drop(reporter.send(report.clone()));
                });
            }
            record
        });
        Self { began: Instant::now(), reports, person, work }
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    pub(super) fn is_a_persons(&self) -> bool {
        self.person.is_some()
    }

    /// Hands a person's move to the player. It is too late if the time has just run out.
    pub(super) fn submit(&self, chosen: Decision<G::Move>) {
        let _ = self.person.as_ref().map(|person| person.send(chosen));
    }

    /// The newest report since the last call.
    pub(super) fn latest_report(&self) -> Option<Report<G::Move>> {
        self.reports.try_iter().last()
    }
}
