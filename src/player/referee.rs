//! The game loop: asks players for their moves, runs their clocks, and judges by the plain rules.

use super::{Forfeit, Observer, Player};
use crate::game::{Game, Outcome};
use crate::record::{Ending, Note, Reason, Record};
use crate::search::{Limits, StopSignal};
use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

/// What one player may spend on a game. The default sets no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Terms {
    /// The time for each move.
    pub turn_time: Option<Duration>,
    /// The time for all its moves.
    pub game_time: Option<Duration>,
    /// How far a move may run over either time before it loses.
    pub tolerance: Duration,
    /// The positions to visit for each move.
    pub nodes: Option<u64>,
    /// The depth to search each move to.
    pub depth: Option<u32>,
    /// The bytes that the player may use.
    pub memory: Option<u64>,
    /// What each of its moves adds to `game_time`, once the move is made.
    pub increment: Duration,
    /// How long to wait, off the clock, before each request.
    pub(crate) pause: Duration,
}

impl Terms {
    /// The terms with the increments of so many moves added to the time for the game.
    pub(crate) fn credited(&self, moves: usize) -> Self {
        let earned = self.increment.saturating_mul(moves as u32);
        Self { game_time: self.game_time.map(|time| time.saturating_add(earned)), ..*self }
    }

    /// Asks a question of a player that has already `spent` some time, and times the answer.
    pub(crate) fn timed<T>(
        &self,
        spent: Duration,
        stop: &StopSignal,
        ask: impl FnOnce(&Limits) -> Result<T, Forfeit>,
    ) -> Result<(T, Duration), Forfeit> {
        let Self { turn_time, game_time, tolerance, nodes, depth, memory, increment, pause } =
            *self;
        std::thread::sleep(pause);
        let time_left = game_time.map(|time| time.saturating_sub(spent));
        let (now, stop) = (Instant::now(), stop.clone());
        let answer = ask(&Limits {
            turn_time,
            time_left,
            depth,
            nodes,
            memory,
            increment,
            started: Some(now),
            stop,
            ..Limits::default()
        })?;
        let time = now.elapsed();
        // The tolerance is for the game's time as a whole, so it cannot be spent on every move.
        for (what, used, limit) in [("move", time, turn_time), ("game", spent + time, game_time)] {
            if let Some(limit) = limit.filter(|limit| used > limit.saturating_add(tolerance)) {
                let [used, limit, tolerance] = [used, limit, tolerance].map(|t| t.as_millis());
                let detail = format!(
                    "the {what} took {used} ms, over the limit of {limit} ms and {tolerance} ms of tolerance"
                );
                return Err(Forfeit::new(Reason::Timeout, detail));
            }
        }
        Ok((answer, time))
    }
}

/// Has `player` make the next move, and adds that to the record, or else the ending if the player
/// forfeits. Raising `stop` means "move now"; a player that cannot leaves the record as it was.
pub fn take_turn<G: Game>(
    record: &mut Record<G>,
    player: &mut dyn Player<G>,
    terms: &Terms,
    stop: &StopSignal,
    observe: Observer<G::Move>,
) {
    if record.ending().is_some() {
        return;
    }
    let side = record.position().side_to_move();
    // The sides alternate, so every second move since the opening was this side's.
    let moves = (record.moves().len() - record.opening_length()) / 2;
    let terms = terms.credited(moves + record.opening_times(side).count());
    let ask = |limits: &Limits| player.choose(record.position(), limits, observe);
    let turn = terms.timed(record.time_spent(side), stop, ask).and_then(|(choice, time)| {
        let note = Note { time: Some(time), score: choice.score };
        record.play(choice.chosen, note).map_err(|cause| Forfeit::illegal(choice.chosen, cause))
    });
    if let Some(forfeit) = turn.err().filter(|_| !stop.is_raised()) {
        record.declare(forfeit.by(side));
    }
}

/// Plays until the game ends or `stop` is raised. The players and their terms are in the order of
/// [`Side`](crate::game::Side). Call [`Player::new_game`] first on any that has played before.
pub fn play_game<G: Game>(
    record: &mut Record<G>,
    [first, second]: [&mut dyn Player<G>; 2],
    terms: [Terms; 2],
    stop: &StopSignal,
) {
    play_until(record, &mut [first, second], terms, stop, |_| Continue(()));
}

/// As [`play_game`], but a single player takes both sides, and `adjudicate` may break the game off
/// before any move, with an ending or without.
pub(crate) fn play_until<G: Game>(
    record: &mut Record<G>,
    players: &mut [&mut dyn Player<G>],
    terms: [Terms; 2],
    stop: &StopSignal,
    mut adjudicate: impl FnMut(&Record<G>) -> ControlFlow<Option<Ending>>,
) {
    while record.ending().is_none() && !stop.is_raised() {
        if let Break(ending) = adjudicate(record) {
            return ending.map_or((), |ending| record.declare(ending));
        }
        let side = record.position().side_to_move();
        take_turn(record, players[side as usize % players.len()], &terms[side], stop, &mut |_| {});
    }
}

/// Adjudicates a draw once the game has `limit` moves.
pub(crate) fn move_limit<G: Game>(record: &Record<G>, limit: usize) -> ControlFlow<Option<Ending>> {
    if record.moves().len() < limit {
        return Continue(());
    }
    let detail = format!("the limit of {limit} moves");
    Break(Some(Ending { detail, ..Ending::new(Outcome::Draw, Reason::Draw) }))
}
