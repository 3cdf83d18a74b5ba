//! Plays one game after another on one thread, with its own set of players.

use super::adjudication::Adjudicator;
use super::schedule::Fixture;
use super::settings::MatchSettings;
use crate::game::{Outcome, Side};
use crate::gomoku::opening::OpeningRule;
use crate::player::external::Traffic;
use crate::player::opening::take_opening_turn;
use crate::player::{Forfeit, Playable, Player, PlayerConfig, move_limit, play_until};
use crate::record::Record;
use crate::run::derived_seed;
use crate::run::journal::{Entry, Swap2Answer};
use crate::search::StopSignal;
use std::ops::ControlFlow::{Break, Continue};

/// In a larger field, keeping every engine's process between its games would take too much memory.
const MOST_KEPT: usize = 6;

pub(super) struct Worker<'a, G> {
    settings: &'a MatchSettings,
    stop: &'a StopSignal,
    /// By engine. Each is made when it is first needed.
    players: Vec<Option<Box<dyn Player<G> + Send>>>,
    /// Rates generated openings.
    own_engine: Box<dyn Player<G> + Send>,
    /// What its engines have said and been told since the last game, if that is kept.
    pub(super) traffic: Option<Traffic>,
}

impl<'a, G: Playable> Worker<'a, G> {
    pub(super) fn new(settings: &'a MatchSettings, stop: &'a StopSignal, is_logged: bool) -> Self {
        let players = settings.engines.iter().map(|_| None).collect();
        Self {
            settings,
            stop,
            players,
            own_engine: G::engine(0),
            traffic: is_logged.then(Traffic::default),
        }
    }

    pub(super) fn opening(&mut self, empty: &G, round: usize) -> G {
        self.settings.openings.position(empty, self.settings.seed, round, &mut *self.own_engine)
    }

    /// Starts an engine, to see that it can play on this board.
    pub(super) fn try_out(&mut self, engine: usize, empty: &G) -> Result<(), Forfeit> {
        let mut player = self.take(engine);
        player.new_game(empty, 0)?;
        self.keep(engine, player);
        Ok(())
    }

    fn take(&mut self, engine: usize) -> Box<dyn Player<G> + Send> {
        let entrant = &self.settings.engines[engine];
        let make = || {
            let mut config = entrant.config.clone();
            if let PlayerConfig::Program(launch) = &mut config {
                launch.tap = self.traffic.as_ref().map(|traffic| traffic.tap(&entrant.name));
            }
            config.player(self.stop)
        };
        self.players[engine].take().unwrap_or_else(make)
    }

    fn keep(&mut self, engine: usize, player: Box<dyn Player<G> + Send>) {
        if self.players.iter().flatten().count() == MOST_KEPT {
            self.players.iter_mut().rev().find_map(Option::take);
        }
        self.players[engine] = Some(player);
    }

    /// Plays a game. If the match is stopped meanwhile, the result means nothing.
    pub(super) fn play(&mut self, fixture: Fixture, position: G) -> Entry {
        let (settings, stop) = (self.settings, self.stop);
        let terms = fixture.seats.map(|engine| settings.terms(engine));
        let name = |seat: usize| settings.engines[fixture.seats[seat]].name.clone();
        let mut players = fixture.seats.map(|engine| self.take(engine));
        let mut both = players.each_mut().map(|player| &mut **player as &mut dyn Player<G>);

        let mut record = Record::new(position);
        record.players = [0, 1].map(name);
        if let Some(rule) = settings.openings.rule() {
            record.begin_opening(rule).expect("the board was checked");
        }
        let mut deputies = fixture
            .seats
            .map(|engine| settings.engines[engine].opening_by.as_ref().map(|it| it.player(stop)));
        for seat in Side::BOTH {
            let seed = !derived_seed(settings.seed, 2 * fixture.number + seat as usize);
            let deputy =
                deputies[seat].iter_mut().try_for_each(|it| it.new_game(record.position(), seed));
            if let Err(forfeit) = deputy.and_then(|()| both[seat].new_game(record.position(), seed))
            {
                record.declare(forfeit.by(seat));
                break;
            }
        }
        while record.unfinished_opening().is_some()
            && record.ending().is_none()
            && !stop.is_raised()
        {
            let seat = record.seat_of(record.side_to_act());
            match &mut deputies[seat] {
                Some(deputy) => take_opening_turn(&mut record, &mut **deputy, &terms[seat], stop),
                None => take_opening_turn(&mut record, both[seat], &terms[seat], stop),
            }
        }
        // The seat of each side.
        let seats = Side::BOTH.map(|side| record.seat_of(side) as usize);
        let terms = seats.map(|seat| terms[seat]);
        let mut adjudicator = settings.adjudicate.map(Adjudicator::new);
        let limit = settings.max_moves.unwrap_or(usize::MAX);
        both.rotate_left(seats[0]);
        play_until(&mut record, &mut both, terms, stop, |record| {
            move_limit(record, limit)?;
            let ending = adjudicator.as_mut().and_then(|it| it.after_move(record));
            if ending.is_some() { Break(ending) } else { Continue(()) }
        });
        // The next request, for a new game or to end, follows a move too.
        std::thread::sleep(terms[0].pause);

        let at_fault = record.ending().and_then(|ending| match ending.outcome {
            Outcome::Win(winner) if ending.reason.is_fault() => Some(seats[!winner]),
            _ => None,
        });
        let transcript = at_fault.map(|seat| players[seat].transcript()).unwrap_or_default();
        // An engine at fault begins its next game as a new process, so one fault costs one game.
        for (seat, player) in (0..).zip(players).filter(|&(seat, _)| Some(seat) != at_fault) {
            self.keep(fixture.seats[seat], player);
        }
        let swap2 = swap2_answers(&record);
        Entry { swap2, transcript, ..Entry::new(&G::into_any(record), fixture.number) }
    }
}

/// A swap2 opening as the protocol's answers, which scripts have long read.
fn swap2_answers<G: Playable>(record: &Record<G>) -> Vec<Swap2Answer> {
    let opening = record.ruled_opening().filter(|opening| opening.rule() == OpeningRule::Swap2);
    let history = opening.map_or(&[][..], |opening| opening.history());
    let answers = history.chunk_by(|_, next| next.time.is_none()).map(|turn| Swap2Answer {
        player: record.players[record.seat_of(turn[0].seat)].clone(),
        stones: turn.iter().filter_map(|taken| Some(taken.action.stone()?.to_string())).collect(),
        ms: turn[0].time.unwrap_or_default().as_millis() as u64,
    });
    answers.collect()
}
