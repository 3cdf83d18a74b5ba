//! Runs a match: hands out the missing games to workers, and logs and counts each as it ends.

use super::openings::{OpeningSource, position_after};
use super::settings::MatchSettings;
use super::standings::Standings;
use super::worker::Worker;
use crate::notation::printable;
use crate::player::Playable;
use crate::run::journal::{Entry, Journal, Kind};
use crate::run::share_out;
use crate::search::StopSignal;
use crate::storage::FileError;
use std::collections::HashMap;
use std::error::Error;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

const NO_PANIC: &str = "no worker has panicked";

/// Is told how a match goes: once when it is ready to begin, and then after each game.
pub(crate) type Watcher<'a> = &'a mut (dyn FnMut(&Standings, Option<&Entry>) + Send);

/// A match, and how to run it.
pub(crate) struct Match<'a, G> {
    pub(crate) settings: &'a MatchSettings,
    /// The board, with no stones.
    pub(crate) empty: &'a G,
    pub(crate) folder: Option<&'a Path>,
    /// How many games to play at once.
    pub(crate) concurrency: usize,
    /// Abandons the games in progress. The match raises it too, once it needs no more.
    pub(crate) stop: &'a StopSignal,
}

impl<G: Playable> Match<'_, G> {
    /// Plays until the match is complete or stopped. Nothing is written until every engine has
    /// been seen to start.
    pub(crate) fn run(&self, watcher: Watcher) -> Result<Standings, Box<dyn Error>> {
        let Self { settings, empty, stop, .. } = *self;
        let (mut standings, mut first_worker) = (settings.standings(), Worker::new(settings, stop));
        for (engine, entrant) in settings.engines.iter().enumerate() {
            let started = first_worker.try_out(engine, empty);
            if stop.is_raised() {
                return Ok(standings);
            }
            let failure = |detail| {
                printable(&format!("{} cannot start: {detail}", entrant.name)).into_owned()
            };
            started.map_err(|forfeit| failure(forfeit.detail))?;
        }
        let mut begun = HashMap::new();
        let recall = |entry| self.recall(&entry, &mut standings, &mut begun);
        let open = |folder| Journal::open(folder, Kind::Match, settings, recall);
        let journal = self.folder.map(open).transpose()?;
        watcher(&standings, None);
        if standings.is_complete() {
            return Ok(standings);
        }

        // A round's games share one opening, which the first worker to need it makes.
        let mut latest = (usize::MAX, Arc::default());
        let games = standings.missing().take_while(|_| !stop.is_raised()).map(|fixture| {
            if latest.0 != fixture.round {
                let opening =
                    begun.remove(&fixture.round).map_or_else(OnceLock::new, OnceLock::from);
                latest = (fixture.round, Arc::new(opening));
            }
            (fixture, Arc::clone(&latest.1))
        });
        let threads = self.concurrency.min(standings.schedule.games - standings.played());
        let threads = NonZeroUsize::new(threads).unwrap_or(NonZeroUsize::MIN);
        let first_worker = Mutex::new(Some(first_worker));
        let worker = || {
            let first = first_worker.lock().expect(NO_PANIC).take();
            first.unwrap_or_else(|| Worker::new(settings, stop))
        };
        let results = Mutex::new((standings, journal, watcher));
        share_out(games, threads, worker, |worker, (fixture, opening)| {
            let opening = opening.get_or_init(|| worker.opening(empty, fixture.round));
            let entry = worker.play(fixture, opening.clone());
            let (standings, journal, watcher) = &mut *results.lock().expect(NO_PANIC);
            if !stop.is_raised() {
                let logged = journal.iter_mut().try_for_each(|journal| journal.append(&entry));
                logged.inspect_err(|_| stop.raise())?;
                standings.add(&entry).expect("a worker plays its own game to the end");
                watcher(standings, Some(&entry));
                if standings.is_complete() {
                    stop.raise();
                }
            }
            Ok::<(), FileError>(())
        })?;
        Ok(results.into_inner().expect(NO_PANIC).0)
    }

    /// Counts a game from an earlier run. The rest of its round gets the same opening, even if this
    /// build's search would now generate another, so `begun` keeps those of unfinished rounds.
    fn recall(
        &self,
        entry: &Entry,
        standings: &mut Standings,
        begun: &mut HashMap<usize, G>,
    ) -> Result<(), String> {
        let round = standings.add(entry)?.round;
        if standings.schedule.numbers_in(round).rev().all(|number| standings.has_played(number)) {
            begun.remove(&round);
        } else if matches!(self.settings.openings, OpeningSource::Stones(_)) {
            begun.insert(round, position_after(self.empty, &entry.game.opening.join(" "))?);
        }
        Ok(())
    }
}
