//! Plays one game after another on one thread, with its own set of players.

use super::derived_seed;
use super::journal::Entry;
use super::outside::{Dialect, Outside};
use super::schedule::Fixture;
use super::settings::{EntrantKind, OpeningSource, Settings};
use super::swap2::{Negotiation, negotiate};
use crate::game::{Outcome, Side};
use crate::player::{Forfeit, Playable, Player, take_turn};
use crate::record::{AnyRecord, Ending, Reason, Record};
use crate::search::StopSignal;
use std::time::Duration;

/// In a larger field, keeping every engine's process between its games would take too much memory.
const MOST_KEPT: usize = 6;

pub(super) struct Worker<'a, G> {
    settings: &'a Settings,
    stop: &'a StopSignal,
    /// By engine. Each is made when it is first needed.
    players: Vec<Option<Box<dyn Player<G> + Send>>>,
}

impl<'a, G: Playable + Dialect> Worker<'a, G>
where
    AnyRecord: From<Record<G>>,
{
    pub(super) fn new(settings: &'a Settings, stop: &'a StopSignal) -> Self {
        Self { settings, stop, players: settings.engines.iter().map(|_| None).collect() }
    }

    /// Starts an engine, to see that it can play on this board.
    pub(super) fn try_out(&mut self, engine: usize, empty: &G) -> Result<(), Forfeit> {
        let mut player = self.take(engine);
        player.new_game(empty, 0)?;
        self.keep(engine, player);
        Ok(())
    }

    fn take(&mut self, engine: usize) -> Box<dyn Player<G> + Send> {
        self.players[engine].take().unwrap_or_else(|| match &self.settings.engines[engine].kind {
            EntrantKind::BuiltIn(kind) => kind.player(0),
            EntrantKind::Program(launch) => {
                Box::new(Outside::new(self.settings.launch(launch), self.stop.clone()))
            }
        })
    }

    fn keep(&mut self, engine: usize, player: Box<dyn Player<G> + Send>) {
        if self.players.iter().flatten().count() == MOST_KEPT {
            self.players.iter_mut().rev().find_map(Option::take);
        }
        self.players[engine] = Some(player);
    }

    /// Plays a game. If the match is stopped meanwhile, the result means nothing.
    pub(super) fn play(&mut self, fixture: Fixture, opening: G) -> Entry {
        let mut players = fixture.seats.map(|engine| self.take(engine));
        let [first, second] = &mut players;
        let mut seated: [&mut dyn Player<G>; 2] = [&mut **first, &mut **second];

        let mut position = opening;
        let Negotiation { steps, spent, black } = self.begin(fixture, &mut position, &mut seated);
        let first_seat = *black.as_ref().unwrap_or(&0);
        let seats = [first_seat, 1 - first_seat];
        let mut record = Record::new(position);
        record.players = seats.map(|seat| self.name(fixture, seat).into());
        match black {
            Err((seat, forfeit)) => record.declare(forfeit.by(Side::BOTH[seat])),
            Ok(_) => self.play_out(&mut record, &mut seated, seats, spent),
        }

        let at_fault = record.ending().and_then(|ending| match ending.outcome {
            Outcome::Win(winner) if ending.reason.is_fault() => Some(seats[!winner]),
            _ => None,
        });
        let transcript = at_fault.map(|seat| players[seat].transcript()).unwrap_or_default();
        // An engine at fault begins its next game as a new process, so one fault costs one game.
        for (seat, player) in
            players.into_iter().enumerate().filter(|&(seat, _)| Some(seat) != at_fault)
        {
            self.keep(fixture.seats[seat], player);
        }
        Entry { swap2: steps, transcript, ..Entry::new(&record.into(), fixture.number) }
    }

    fn name(&self, fixture: Fixture, seat: usize) -> &'a str {
        &self.settings.engines[fixture.seats[seat]].name
    }

    /// Gets both players ready, and settles who has which colour.
    fn begin(
        &self,
        fixture: Fixture,
        position: &mut G,
        seated: &mut [&mut dyn Player<G>; 2],
    ) -> Negotiation {
        let ready = (0..2).try_for_each(|seat| {
            let seed = !derived_seed(self.settings.seed, 2 * fixture.number + seat);
            seated[seat].new_game(position, seed).map_err(|forfeit| (seat, forfeit))
        });
        if ready.is_ok() && matches!(self.settings.openings, OpeningSource::Swap2) {
            let names = [0, 1].map(|seat| self.name(fixture, seat));
            return negotiate(position, seated, names, &self.settings.terms(), self.stop);
        }
        Negotiation { steps: Vec::new(), spent: [Duration::ZERO; 2], black: ready.map(|()| 0) }
    }

    /// `seats` gives each side's seat, and `spent` the time that each seat has already used.
    fn play_out(
        &self,
        record: &mut Record<G>,
        seated: &mut [&mut dyn Player<G>; 2],
        seats: [usize; 2],
        spent: [Duration; 2],
    ) {
        while record.ending().is_none() && !self.stop.is_raised() {
            if let Some(limit) =
                self.settings.max_moves.filter(|&limit| record.moves().len() >= limit)
            {
                let detail = format!("the limit of {limit} moves");
                return record.declare(Ending {
                    outcome: Outcome::Draw,
                    reason: Reason::Draw,
                    detail,
                });
            }
            let (seat, mut terms) =
                (seats[record.position().side_to_move()], self.settings.terms());
            terms.game_time = terms.game_time.map(|time| time.saturating_sub(spent[seat]));
            take_turn(record, seated[seat], &terms, self.stop, &mut |_| {});
        }
    }
}
