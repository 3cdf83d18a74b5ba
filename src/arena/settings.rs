//! All that decides a match's games. A match is resumed only under the same settings.

use super::openings::OpeningSource;
use super::schedule::Schedule;
use super::sprt::Sprt;
use super::standings::Standings;
use crate::game::GameKind;
use crate::player::external::Launch;
use crate::player::{PlayerConfig, Terms};
use crate::run::Shard;
use clap::value_parser;
use serde::Serialize;
use std::time::Duration;

/// The protocol's times are 32-bit.
const MAX_MS: u64 = i32::MAX as u64;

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
    #[serde(flatten)]
    pub(crate) limits: MatchLimits,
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
}

// What each engine may spend, as the command line gives it. A doc comment here would become help.
#[derive(Clone, Copy, Debug, clap::Args, Serialize)]
#[allow(clippy::doc_markdown, reason = "this is help text")]
pub(crate) struct MatchLimits {
    /// The time for each move [default: 1000 if there is no other limit on the search]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(..=MAX_MS))]
    turn_ms: Option<u64>,
    /// The time for all of an engine's moves in one game
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..=MAX_MS))]
    match_ms: Option<u64>,
    /// The nodes for each move, sent as INFO max_node
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// The depth for each move, sent as INFO max_depth
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// The memory for an engine and its child processes
    #[arg(long, value_name = "MB", value_parser = value_parser!(u32).range(1..))]
    pub(crate) memory_mb: Option<u32>,
    /// How far past a time limit a move may come
    #[arg(long, value_name = "MS", default_value_t = Launch::TOLERANCE_MS)]
    tolerance_ms: u64,
    /// The time for an engine to start and answer START
    #[arg(long, value_name = "MS", default_value_t = Launch::START_UP_MS, value_parser = value_parser!(u64).range(1..))]
    startup_ms: u64,
    /// Start new processes for each game, in place of RESTART
    #[arg(long)]
    fresh: bool,
}

impl MatchLimits {
    /// The same limits, with a second for each move if nothing else limits the search.
    pub(crate) fn or_default_turn(self) -> Self {
        let is_unlimited = self.match_ms.is_none() && self.nodes.is_none() && self.depth.is_none();
        Self { turn_ms: self.turn_ms.or(is_unlimited.then_some(1000)), ..self }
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

    pub(crate) fn apply_to(&self, launch: &mut Launch) {
        Terms { memory: launch.memory, tolerance: launch.tolerance, .. } = self.terms();
        (launch.start_up, launch.fresh) = (Duration::from_millis(self.startup_ms), self.fresh);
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
