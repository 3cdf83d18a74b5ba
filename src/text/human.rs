//! A person, as a [`Player`]. The front end sends the move down a channel.

use crate::game::Game;
use crate::gomoku::opening::{Action, Opening};
use crate::player::{Choice, Forfeit, Observer, Player};
use crate::record::Reason;
use crate::search::Limits;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

/// How soon a stop or a fallen flag is noticed.
const TICK: Duration = Duration::from_millis(10);

/// What a person has chosen.
pub(super) enum Decision<M> {
    Move(M),
    Steps(Vec<Action>),
}

pub(super) struct Human<M>(Receiver<Decision<M>>);

impl<M> Human<M> {
    /// The player, and where to send its moves.
    pub(super) fn new() -> (Self, Sender<Decision<M>>) {
        let (sender, receiver) = channel();
        (Self(receiver), sender)
    }

    /// Waits for a decision of the kind that `pick` takes.
    fn wait<T>(
        &self,
        limits: &Limits,
        pick: impl Fn(Decision<M>) -> Option<T>,
    ) -> Result<T, Forfeit> {
        let started = limits.started.unwrap_or_else(Instant::now);
        let allowed = limits.turn_time.into_iter().chain(limits.time_left).min();
        loop {
            match self.0.recv_timeout(TICK).map(&pick) {
                Ok(Some(picked)) => return Ok(picked),
                Ok(None) | Err(RecvTimeoutError::Timeout) if !limits.stop.is_raised() => {}
                _ => return Err(Forfeit::new(Reason::Resign, "left the game")),
            }
            if allowed.is_some_and(|allowed| started.elapsed() > allowed) {
                return Err(Forfeit::new(Reason::Timeout, ""));
            }
        }
    }
}

impl<G: Game> Player<G> for Human<G::Move> {
    fn choose(
        &mut self,
        _: &G,
        limits: &Limits,
        _: Observer<G::Move>,
    ) -> Result<Choice<G::Move>, Forfeit> {
        self.wait(limits, |it| {
            if let Decision::Move(chosen) = it { Some(Choice::new(chosen)) } else { None }
        })
    }

    fn opening_turn(
        &mut self,
        _: &Opening,
        _: &G,
        limits: &Limits,
    ) -> Result<Vec<Action>, Forfeit> {
        self.wait(limits, |it| if let Decision::Steps(actions) = it { Some(actions) } else { None })
    }
}
