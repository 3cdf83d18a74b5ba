//! All that decides a match's games. A match is resumed only under the same settings.

use super::openings::OpeningSource;
use super::schedule::Schedule;
use super::sprt::Sprt;
use super::standings::Standings;
use crate::game::GameKind;
use crate::player::{PlayerConfig, Terms};
use crate::run::Shard;
use serde::Serialize;
use std::time::Duration;

/// The settings as `match.json` holds them. Each field is named after its option.
#[derive(Debug, Serialize)]
pub(crate) struct MatchSettings {
    pub(crate) game: GameKind,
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

impl MatchSettings {
    pub(crate) fn schedule(&self) -> Schedule {
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        Schedule::new(self.engines.len(), self.gauntlet, self.games, shard)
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
}

/// One of the engines in a match.
#[derive(Debug, Serialize)]
pub(crate) struct Entrant {
    /// No two entrants share one.
    pub(crate) name: String,
    #[serde(flatten)]
    pub(crate) config: PlayerConfig,
}
