//! All that decides a match's games. A match is resumed only under the same settings.

use super::outside::Launch;
use super::schedule::Schedule;
use super::shard::Shard;
use super::sprt::Sprt;
use super::standings::Standings;
use crate::player::{BuiltIn, Terms};
use serde::Serialize;
use std::time::Duration;

/// The settings as `match.json` holds them. Each field is named after its option.
#[derive(Debug, Serialize)]
pub(crate) struct Settings {
    pub(crate) game: &'static str,
    pub(crate) rule: String,
    pub(crate) size: String,
    pub(crate) engines: Vec<Entrant>,
    pub(crate) gauntlet: bool,
    /// For each pair of engines.
    pub(crate) games: usize,
    pub(crate) sprt: Option<Sprt>,
    pub(crate) shard: Option<Shard>,
    pub(crate) openings: OpeningSource,
    pub(crate) seed: u64,
    pub(crate) max_moves: Option<usize>,
    pub(crate) turn_ms: Option<u64>,
    pub(crate) match_ms: Option<u64>,
    pub(crate) nodes: Option<u64>,
    pub(crate) depth: Option<u32>,
    pub(crate) memory_mb: Option<u32>,
    pub(crate) tolerance_ms: u64,
    pub(crate) startup_ms: u64,
    pub(crate) fresh: bool,
}

impl Settings {
    pub(crate) fn schedule(&self) -> Schedule {
        Schedule::new(
            self.engines.len(),
            self.gauntlet,
            self.games,
            self.shard.unwrap_or(Shard::WHOLE),
        )
    }

    /// The standings before any game.
    pub(super) fn standings(&self) -> Standings {
        let names = self.engines.iter().map(|entrant| entrant.name.clone()).collect();
        Standings::new(names, self.schedule(), self.sprt)
    }

    pub(super) fn terms(&self) -> Terms {
        Terms {
            turn_time: self.turn_ms.map(Duration::from_millis),
            game_time: self.match_ms.map(Duration::from_millis),
            tolerance: Duration::from_millis(self.tolerance_ms),
            nodes: self.nodes,
            depth: self.depth,
            memory: self.memory_mb.map(|megabytes| u64::from(megabytes) << 20),
        }
    }

    /// An engine's launch, with the settings that all share.
    pub(super) fn launch(&self, own: &Launch) -> Launch {
        let mut launch = own.clone();
        launch.memory = self.terms().memory;
        launch.fresh = self.fresh;
        launch.start_up = Duration::from_millis(self.startup_ms);
        launch.tolerance = Duration::from_millis(self.tolerance_ms);
        launch
    }
}

/// One of the engines in a match.
#[derive(Debug, Serialize)]
pub(crate) struct Entrant {
    /// No two entrants share one.
    pub(crate) name: String,
    #[serde(flatten)]
    pub(crate) kind: EntrantKind,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum EntrantKind {
    BuiltIn(#[serde(serialize_with = "as_text")] BuiltIn),
    Program(Launch),
}

fn as_text<S: serde::Serializer>(value: &impl ToString, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&value.to_string())
}

/// Where each round's opening comes from.
#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OpeningSource {
    /// The moves of each, from a file. They are used in order, and then again.
    Listed(Vec<String>),
    /// This many random stones that a short search finds even.
    Stones(usize),
    /// The engines make their own.
    Swap2,
}
