//! The engine's games against itself, which are all that the network learns from.

use super::detours::DetourStarts;
use super::games::{Cutoff, Engines, Stones, TO_THE_END, opening, play, rng_for};
use super::{Progress, leagues};
use crate::gomoku::Position;
use crate::gomoku::nnue::Network;
use crate::run::Shard;
use crate::run::journal::{Entry, Journal, Kind};
use crate::storage::FileError;
use rand::RngExt;
use rayon::prelude::*;
use serde::Serialize;
use std::cell::RefCell;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Mutex;

/// The room for a game's labels, well within the longest line that can be read back.
const MOST_LABEL_BYTES: usize = 900_000;

/// The settings as `selfplay.json` holds them. With a game's number, they decide that game.
///
/// A setting that is not used is null, as it reads in the folders of a release that lacked it.
#[derive(Serialize)]
pub(crate) struct SelfPlaySettings {
    pub(crate) rule: String,
    pub(crate) size: String,
    pub(crate) games: usize,
    pub(crate) nodes: u64,
    pub(crate) seed: u64,
    pub(crate) shard: Option<Shard>,
    /// The [fingerprint](DetourStarts::fingerprint) of the games that detours leave.
    pub(crate) detours_from: Option<String>,
    /// The checksums of the networks, unless the built-in one plays.
    pub(crate) network: Option<String>,
    /// Whether the games keep labels from inside their search trees.
    pub(crate) labels: Option<bool>,
}

/// Where the games begin.
pub(crate) enum Start {
    /// Whole games, from a few random stones on this empty board.
    Openings(Position),
    /// Whole games in all [`leagues`], from short and long openings.
    Leagues,
    Detours(DetourStarts),
}

impl Start {
    /// The rule and the size, for the settings.
    pub(crate) fn names(&self) -> (String, String) {
        let of = |empty: &Position| (empty.rule().to_string(), empty.size().to_string());
        match self {
            Self::Openings(empty) => of(empty),
            Self::Leagues => ("all leagues".into(), "all leagues".into()),
            Self::Detours(starts) => of(&starts.empty()),
        }
    }
}

pub(crate) struct SelfPlay<'a> {
    pub(crate) settings: &'a SelfPlaySettings,
    pub(crate) start: &'a Start,
    /// One network, or two. Two play each opening twice, and the first is Black in odd games.
    pub(crate) networks: &'a [&'a Network],
    pub(crate) progress: &'a dyn Progress,
}

impl SelfPlay<'_> {
    /// Plays the games that `folder` lacks, while there is time. Returns how many it then has.
    pub(crate) fn run(&self, folder: &Path) -> Result<usize, FileError> {
        let mut played = HashSet::new();
        let journal = Mutex::new(Journal::open(folder, Kind::SelfPlay, self.settings, |entry| {
            let number = entry.number;
            played.insert(number).then_some(()).ok_or(format!("game {number} is here twice"))
        })?);
        let shard = self.settings.shard.unwrap_or(Shard::WHOLE);
        let missing = (1..=self.settings.games).filter(|n| shard.has(n - 1) && !played.contains(n));
        self.progress.begin("games", missing.clone().count());
        let in_time = missing.take_while(|_| !self.progress.is_out_of_time()).par_bridge();
        let games = in_time.map_init(
            || Engines::new(self.networks),
            |engines, number| {
                let entry = self.game(number, engines);
                self.progress.advance();
                journal.lock().expect("no worker has panicked").append(&entry).map(|()| 1)
            },
        );
        Ok(played.len() + games.try_reduce(|| 0, |a, b| Ok(a + b))?)
    }

    fn game(&self, number: usize, engines: &mut Engines<'_>) -> Entry {
        let round = number.div_ceil(self.networks.len());
        let (rng, nodes) = (&mut rng_for(self.settings.seed, round), self.settings.nodes);
        let (start, plies) = match self.start {
            Start::Openings(empty) => {
                (opening(empty, Stones::Few, &mut engines.under(empty.rule())[0], rng), TO_THE_END)
            }
            Start::Leagues => {
                let empty = leagues::empty_board(round);
                let stones = if rng.random_ratio(1, 4) { Stones::Many } else { Stones::Few };
                (opening(&empty, stones, &mut engines.under(empty.rule())[0], rng), TO_THE_END)
            }
            Start::Detours(starts) => starts.detour(engines, nodes, rng),
        };
        let mut players: Vec<_> = engines.under(start.rule()).iter_mut().collect();
        if number.is_multiple_of(2) {
            players.reverse();
        }
        let labels = RefCell::default();
        let wanted = self.settings.labels.map(|_| &labels);
        let mut record =
            play(start, &mut players, nodes, Cutoff::Plies(plies), rng.random(), wanted);
        record.players = ["flagstone".into(), "flagstone".into()];
        let (mut entry, mut bytes) = (Entry::new(&record.into(), number), 0);
        entry.labels.extend(labels.borrow().iter().map(ToString::to_string).take_while(|label| {
            bytes += label.len() + r#""","#.len();
            bytes <= MOST_LABEL_BYTES
        }));
        entry
    }
}
