//! The engine's games against itself, which are all that the network learns from.

use super::Progress;
use super::detours::Forks;
use super::games::{TO_THE_END, chance_for, opening, play};
use super::workers::share_out;
use crate::arena::journal::{Entry, Journal, Kind};
use crate::arena::shard::Shard;
use crate::gomoku::{Engine, Position};
use crate::record::FileError;
use rand::RngExt;
use serde::Serialize;
use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Mutex;

/// The settings as `selfplay.json` holds them. With a game's number, they decide that game.
#[derive(Serialize)]
pub(crate) struct Settings {
    pub(crate) rule: String,
    pub(crate) size: String,
    pub(crate) games: usize,
    pub(crate) nodes: u64,
    pub(crate) seed: u64,
    pub(crate) shard: Option<Shard>,
    /// The [fingerprint](Forks::fingerprint) of the games that detours leave.
    pub(crate) detours_from: Option<String>,
}

/// Where the games begin.
pub(crate) enum Start {
    /// Whole games, from a few random stones on this empty board.
    Openings(Position),
    Detours(Forks),
}

pub(crate) struct SelfPlay<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) start: &'a Start,
    pub(crate) engine: &'a (dyn Fn() -> Engine + Sync),
    pub(crate) threads: NonZeroUsize,
    pub(crate) progress: &'a dyn Progress,
}

impl SelfPlay<'_> {
    /// Plays the games that `folder` lacks, and returns how many it then has.
    pub(crate) fn run(&self, folder: &Path) -> Result<usize, FileError> {
        let mut played = HashSet::new();
        let journal = Mutex::new(Journal::open(folder, Kind::SelfPlay, self.settings, |entry| {
            let number = entry.number;
            played.insert(number).then_some(()).ok_or(format!("game {number} is here twice"))
        })?);
        let shard = self.settings.shard.unwrap_or(Shard::WHOLE);
        let missing = (1..=self.settings.games).filter(|n| shard.has(n - 1) && !played.contains(n));
        let count = missing.clone().count();
        self.progress.begin("games", count);
        share_out(missing, self.threads, self.engine, |engine, number| {
            let entry = self.game(number, engine);
            self.progress.advance();
            journal.lock().expect("no worker has panicked").append(&entry)
        })?;
        Ok(played.len() + count)
    }

    fn game(&self, number: usize, engine: &mut Engine) -> Entry {
        let mut chance = chance_for(self.settings.seed, number);
        let nodes = self.settings.nodes;
        let mut record = match self.start {
            Start::Openings(empty) => {
                let start = opening(empty, engine, &mut chance);
                play(start, std::slice::from_mut(engine), nodes, TO_THE_END, chance.random())
            }
            Start::Detours(forks) => forks.detour(engine, nodes, &mut chance),
        };
        record.players = ["flagstone".into(), "flagstone".into()];
        Entry::new(&record.into(), number)
    }
}
