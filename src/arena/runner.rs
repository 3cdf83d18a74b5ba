//! Runs a match: hands out the missing games to workers, and logs and counts each as it ends.

use super::openings::{OpeningSource, position_after};
use super::pauses::Pauses;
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
use std::fs::{self, File};
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

const NO_PANIC: &str = "no worker has panicked";

/// What has just happened in a match.
#[derive(Clone, Copy)]
pub(crate) enum Event<'a> {
    /// The games of earlier runs are counted, and the rest can begin.
    Ready,
    Played(&'a Entry),
    /// The game with this number is played again, since the runner was paused during it.
    Replayed(usize),
}

/// Is told how a match goes.
pub(crate) type Watcher<'a> = &'a mut (dyn FnMut(&Standings, Event) + Send);

/// A match, and how to run it.
pub(crate) struct Match<'a, G> {
    pub(crate) settings: &'a MatchSettings,
    /// The board, with no stones.
    pub(crate) empty: &'a G,
    pub(crate) folder: Option<&'a Path>,
    /// The settings that may differ from those in the folder.
    pub(crate) amendable: &'a [&'a str],
    /// The folder for each game's traffic.
    pub(crate) log: Option<&'a Path>,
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
        let pauses = Pauses::watch(settings.limits.tolerance())?;
        let new_worker = || Worker::new(settings, stop, self.log.is_some());
        let (mut standings, mut first_worker) = (settings.standings(), new_worker());
        for (engine, entrant) in settings.engines.iter().enumerate() {
            let started = loop {
                if let Some(started) = pauses.unless_paused(|| first_worker.try_out(engine, empty))
                {
                    break started;
                }
            };
            if stop.is_raised() {
                return Ok(standings);
            }
            let failure = |detail| {
                printable(&format!("{} cannot start: {detail}", entrant.name)).into_owned()
            };
            started.map_err(|forfeit| failure(forfeit.detail))?;
        }
        if let Some(log) = self.log {
            fs::create_dir_all(log).map_err(|cause| FileError::new(log, cause))?;
        }
        let mut begun = HashMap::new();
        let recall = |entry| self.recall(&entry, &mut standings, &mut begun);
        let open =
            |folder| Journal::open_amending(folder, Kind::Match, settings, self.amendable, recall);
        let journal = self.folder.map(open).transpose()?;
        watcher(&standings, Event::Ready);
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
        let worker = || first_worker.lock().expect(NO_PANIC).take().unwrap_or_else(new_worker);
        let results = Mutex::new((standings, journal, watcher));
        share_out(games, threads, worker, |worker, (fixture, opening)| {
            let opening = opening.get_or_init(|| worker.opening(empty, fixture.round));
            let entry = loop {
                let entry = pauses.unless_paused(|| worker.play(fixture, opening.clone()));
                self.write_log(worker, fixture.number, entry.as_ref())
                    .inspect_err(|_| stop.raise())?;
                match entry {
                    _ if stop.is_raised() => return Ok(()),
                    Some(entry) => break entry,
                    None => {
                        let (standings, _, watcher) = &mut *results.lock().expect(NO_PANIC);
                        watcher(standings, Event::Replayed(fixture.number));
                    }
                }
            };
            let (standings, journal, watcher) = &mut *results.lock().expect(NO_PANIC);
            if !stop.is_raised() {
                let logged = journal.iter_mut().try_for_each(|journal| journal.append(&entry));
                logged.inspect_err(|_| stop.raise())?;
                standings.add(&entry).expect("a worker plays its own game to the end");
                watcher(standings, Event::Played(&entry));
                if standings.is_complete() {
                    stop.raise();
                }
            }
            Ok::<(), FileError>(())
        })?;
        Ok(results.into_inner().expect(NO_PANIC).0)
    }

    /// Adds a game's traffic to its file, after that of any attempt that did not count.
    fn write_log(
        &self,
        worker: &Worker<G>,
        number: usize,
        entry: Option<&Entry>,
    ) -> Result<(), FileError> {
        let Some((folder, traffic)) = self.log.zip(worker.traffic.as_ref()) else { return Ok(()) };
        let result = entry.filter(|_| !self.stop.is_raised()).and_then(|entry| {
            let (ending, [first, second]) = (entry.game.ending().ok()??, &entry.game.players);
            let (result, reason) = (ending.outcome.word(), ending.reason);
            Some(format!("{first} - {second} {result} ({reason}) {}", ending.detail))
        });
        let result = result.as_deref().map_or("broken off, and not counted", str::trim_end);
        let text = format!("{}# Game {number}: {}\n", traffic.take(), printable(result));
        let path = folder.join(format!("game-{number:06}.log"));
        let file = File::options().append(true).create(true).open(&path);
        file.and_then(|mut file| file.write_all(text.as_bytes()))
            .map_err(|cause| FileError::new(&path, cause))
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
