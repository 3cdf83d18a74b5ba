//! A person, as a [`Player`]. The front end sends the move down a channel.

use crate::game::Game;
use crate::player::{Choice, Forfeit, Observer, Player};
use crate::record::Reason;
use crate::search::Limits;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

/// How soon a stop or a fallen flag is noticed.
const TICK: Duration = Duration::from_millis(10);

pub(super) struct Human<M>(Receiver<M>);

impl<M> Human<M> {
    /// The player, and where to send its moves.
    pub(super) fn new() -> (Self, Sender<M>) {
        let (sender, receiver) = channel();
        (Self(receiver), sender)
    }
}

impl<G: Game> Player<G> for Human<G::Move> {
    fn choose(
        &mut self,
        _: &G,
        limits: &Limits,
        _: Observer<G::Move>,
    ) -> Result<Choice<G::Move>, Forfeit> {
        let started = limits.started.unwrap_or_else(Instant::now);
        let allowed = limits.turn_time.into_iter().chain(limits.time_left).min();
        loop {
            match self.0.recv_timeout(TICK) {
                Ok(chosen) => return Ok(Choice::new(chosen)),
                Err(RecvTimeoutError::Timeout) if !limits.stop.is_raised() => {}
                Err(_) => return Err(Forfeit::new(Reason::Resign, "left the game")),
            }
            if allowed.is_some_and(|allowed| started.elapsed() > allowed) {
                return Err(Forfeit::new(Reason::Timeout, ""));
            }
        }
    }
}
