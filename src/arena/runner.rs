//! Runs a match: hands out the missing games to workers, and logs and counts each as it ends.

use super::derived_seed;
use super::journal::{Entry, Journal, Kind};
use super::outside::Dialect;
use super::schedule::Fixture;
use super::settings::{OpeningSource, Settings};
use super::standings::Standings;
use super::worker::Worker;
use crate::player::{Playable, Player, even_opening};
use crate::record::files::openings::{OpeningNotation, position_after};
use crate::record::files::printable;
use crate::record::{AnyRecord, FileError, Record};
use crate::search::StopSignal;
use std::collections::HashMap;
use std::error::Error;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

/// Is told how a match goes: once when it is ready to begin, and then after each game.
pub(crate) type Watcher<'a> = &'a mut (dyn FnMut(&Standings, Option<&Entry>) + Send);

/// A match, and how to run it.
pub(crate) struct Match<'a, G> {
    pub(crate) settings: &'a Settings,
    /// The board, with no stones.
    pub(crate) empty: G,
    pub(crate) folder: Option<&'a Path>,
    /// How many games to play at once.
    pub(crate) concurrency: usize,
    /// Abandons the games in progress. The match raises it too, once it needs no more.
    pub(crate) stop: &'a StopSignal,
}

/// A round that has games still to end.
struct Round<G> {
    /// Made by the first worker that needs it, outside the lock.
    opening: Arc<OnceLock<G>>,
    games_left: usize,
}

/// What the workers share.
struct Desk<'a, 'w, G> {
    openings: &'a OpeningSource,
    standings: Standings,
    journal: Option<Journal>,
    rounds: HashMap<usize, Round<G>>,
    last_handed_out: usize,
    watcher: Watcher<'w>,
    failure: Option<FileError>,
}

impl<G: Playable + Dialect + OpeningNotation> Match<'_, G>
where
    AnyRecord: From<Record<G>>,
{
    /// Plays until the match is complete or stopped. Nothing is written until every engine has
    /// been seen to start.
    pub(crate) fn run(&self, watcher: Watcher) -> Result<Standings, Box<dyn Error>> {
        let standings = self.settings.standings();
        let mut first_worker = Worker::new(self.settings, self.stop);
        for (engine, entrant) in self.settings.engines.iter().enumerate() {
            match first_worker.try_out(engine, &self.empty) {
                _ if self.stop.is_raised() => return Ok(standings),
                Ok(()) => {}
                Err(forfeit) => {
                    return Err(printable(&format!(
                        "{} cannot start: {}",
                        entrant.name, forfeit.detail
                    ))
                    .into());
                }
            }
        }
        let rounds = HashMap::new();
        let mut desk = Desk {
            openings: &self.settings.openings,
            standings,
            journal: None,
            rounds,
            last_handed_out: 0,
            watcher,
            failure: None,
        };
        if let Some(folder) = self.folder {
            desk.journal = Some(Journal::open(folder, Kind::Match, self.settings, |entry| {
                desk.recall(&entry, &self.empty)
            })?);
        }
        (desk.watcher)(&desk.standings, None);

        let missing = desk.standings.schedule.games() - desk.standings.played();
        let desk = Mutex::new(desk);
        std::thread::scope(|scope| {
            for _ in 1..self.concurrency.min(missing) {
                scope.spawn(|| self.work(Worker::new(self.settings, self.stop), &desk));
            }
            self.work(first_worker, &desk);
        });
        let Desk { standings, failure, .. } = desk.into_inner().expect("no worker has panicked");
        failure.map_or(Ok(standings), |failure| Err(failure.into()))
    }

    fn work(&self, mut worker: Worker<G>, desk: &Mutex<Desk<G>>) {
        let mut judge = G::engine(0);
        loop {
            let Some((fixture, opening)) = lock(desk).hand_out() else { return };
            let opening = opening.get_or_init(|| self.opening(fixture.round, &mut *judge));
            let entry = worker.play(fixture, opening.clone());
            let mut desk = lock(desk);
            if self.stop.is_raised() {
                return;
            }
            desk.failure = desk.enter(&entry).err();
            if desk.failure.is_some() || desk.standings.is_complete() {
                return self.stop.raise();
            }
        }
    }

    fn opening(&self, round: usize, judge: &mut dyn Player<G>) -> G {
        match &self.settings.openings {
            OpeningSource::Listed(lines) => {
                position_after(&self.empty, &lines[round % lines.len()])
                    .expect("the file was checked")
            }
            &OpeningSource::Stones(stones) => {
                even_opening(&self.empty, stones, derived_seed(self.settings.seed, round), judge)
            }
            OpeningSource::Swap2 => self.empty.clone(),
        }
    }
}

fn lock<T>(desk: &Mutex<T>) -> MutexGuard<'_, T> {
    desk.lock().expect("no worker has panicked")
}

impl<G: OpeningNotation> Desk<'_, '_, G> {
    fn round(&mut self, round: usize) -> &mut Round<G> {
        let games_left = self.standings.schedule.games_in(round);
        self.rounds.entry(round).or_insert_with(|| Round { opening: Arc::default(), games_left })
    }

    fn hand_out(&mut self) -> Option<(Fixture, Arc<OnceLock<G>>)> {
        if self.standings.is_complete() || self.failure.is_some() {
            return None;
        }
        let schedule = &self.standings.schedule;
        let fixture = (self.last_handed_out + 1..=schedule.last_number())
            .filter(|&number| !self.standings.has_played(number))
            .find_map(|number| schedule.fixture(number))?;
        self.last_handed_out = fixture.number;
        Some((fixture, Arc::clone(&self.round(fixture.round).opening)))
    }

    fn count(&mut self, entry: &Entry) -> Result<usize, String> {
        let round = self.standings.add(entry)?.round;
        self.round(round).games_left -= 1;
        if self.round(round).games_left == 0 {
            self.rounds.remove(&round);
        }
        Ok(round)
    }

    /// Counts a game from an earlier run. The rest of its round gets the same opening, even if this
    /// build's search would now generate another.
    fn recall(&mut self, entry: &Entry, empty: &G) -> Result<(), String> {
        let round = self.count(entry)?;
        if let (Some(round), OpeningSource::Stones(_)) = (self.rounds.get(&round), self.openings) {
            let opening = position_after(empty, &entry.game.opening.join(" "))?;
            round.opening.get_or_init(|| opening);
        }
        Ok(())
    }

    fn enter(&mut self, entry: &Entry) -> Result<(), FileError> {
        if let Some(journal) = &mut self.journal {
            journal.append(entry)?;
        }
        self.count(entry).expect("a worker plays the game that it was given, to the end");
        (self.watcher)(&self.standings, Some(entry));
        Ok(())
    }
}
