//! What the engines of a match may spend, and from that each engine's own terms.

use super::league::League;
use crate::notation::duration::{self, millis};
use crate::player::Terms;
use crate::player::external::Launch;
use crate::protocol::wire::InfoKey;
use clap::value_parser;
use serde::Serialize;
use std::time::Duration;

/// The protocol's times are 32-bit.
const MAX_MS: u64 = i32::MAX as u64;

// What each engine may spend, as the command line gives it. A doc comment here would become help.
#[derive(Clone, Copy, Debug, clap::Args, Serialize)]
#[allow(clippy::doc_markdown, reason = "this is help text")]
pub(crate) struct MatchLimits {
    /// Seconds for the game, and seconds that each move adds, such as 10+0.1
    #[arg(long, value_name = "BASE[+INCREMENT]", value_parser = time_control, conflicts_with = "match_ms")]
    #[serde(skip)]
    tc: Option<(u64, u64)>,
    #[arg(skip)]
    increment_ms: Option<u64>,
    /// The time for each move [default: 1000 if there is no other limit on the search]
    #[arg(long, value_name = "MS", value_parser = millis(0..=MAX_MS))]
    turn_ms: Option<u64>,
    /// The time for all of an engine's moves in one game
    #[arg(long, value_name = "MS", value_parser = millis(1..=MAX_MS))]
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
    #[arg(long, value_name = "MS", default_value_t = Launch::TOLERANCE_MS, value_parser = millis(0..=u64::MAX))]
    tolerance_ms: u64,
    /// The time for an engine to start and answer START
    #[arg(long, value_name = "MS", default_value_t = Launch::START_UP_MS, value_parser = millis(1..=u64::MAX))]
    startup_ms: u64,
    /// How long to wait for a move that has no clock [default: 1m and 1ms a node, or 10m]
    #[arg(long, value_name = "MS", value_parser = millis(1..=u64::MAX))]
    #[serde(skip)]
    hang_ms: Option<u64>,
    /// The time between a move and the next request, off the clock
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = millis(0..=60_000))]
    #[serde(skip)]
    pause_ms: u64,
    /// Start new processes for each game, in place of RESTART
    #[arg(long)]
    fresh: bool,
}

/// The base and the increment, in milliseconds.
fn time_control(text: &str) -> Result<(u64, u64), &'static str> {
    let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
    let in_range = |time: Duration| Some(time.as_millis() as u64).filter(|&ms| ms < MAX_MS);
    let base = duration::parse(base.trim()).and_then(in_range);
    let increment = duration::parse_or_zero(increment.trim()).and_then(in_range);
    base.zip(increment).ok_or("expected seconds such as 10+0.1, or times such as 1m+500ms")
}

impl MatchLimits {
    /// The limits as they are stored. The league gives those that were not set, and a move gets a
    /// second if still nothing limits the search.
    pub(crate) fn settled(mut self, league: Option<League>) -> Self {
        if let Some((base, increment)) = self.tc {
            (self.match_ms, self.increment_ms) = (Some(base), Some(increment).filter(|&ms| ms > 0));
        }
        if let Some(league) = league {
            self.turn_ms.get_or_insert(league.turn_ms);
            self.match_ms.get_or_insert(league.match_ms);
            self.memory_mb.get_or_insert(league.memory_mb);
        }
        let is_unlimited = self.match_ms.is_none() && self.nodes.is_none() && self.depth.is_none();
        Self { turn_ms: self.turn_ms.or(is_unlimited.then_some(1000)), ..self }
    }

    /// Whether odds would change anything.
    pub(crate) fn can_be_scaled(&self) -> bool {
        self.turn_ms.or(self.match_ms).or(self.nodes).is_some()
    }

    pub(super) fn tolerance(&self) -> Duration {
        Duration::from_millis(self.tolerance_ms)
    }

    /// The terms of one engine: the times and the nodes multiplied by its odds, and then whatever
    /// its own `INFO` lines say instead. So it is judged by exactly what it is sent.
    pub(super) fn terms(&self, odds: Option<f64>, launch: Option<&Launch>) -> Terms {
        let scaled = |limit: u64| {
            odds.map_or(limit, |odds| ((limit as f64 * odds).round() as u64).max(limit.min(1)))
        };
        let own = |key| launch.and_then(|launch| launch.own_number(key));
        let time = |key, usual: Option<u64>| {
            own(key).or(usual.map(scaled)).map(|ms| Duration::from_millis(ms.min(MAX_MS)))
        };
        // Memory is measured only if the match has a limit on it.
        let memory = |megabytes| own(InfoKey::MaxMemory).unwrap_or(u64::from(megabytes) << 20);
        Terms {
            turn_time: time(InfoKey::TimeoutTurn, self.turn_ms),
            game_time: time(InfoKey::TimeoutMatch, self.match_ms).filter(|time| !time.is_zero()),
            increment: time(InfoKey::TimeIncrement, self.increment_ms).unwrap_or_default(),
            tolerance: self.tolerance(),
            nodes: own(InfoKey::MaxNode).or(self.nodes.map(scaled)),
            depth: self.depth,
            memory: self.memory_mb.map(memory).filter(|&bytes| bytes > 0),
            pause: Duration::from_millis(self.pause_ms),
        }
    }

    pub(crate) fn apply_to(&self, launch: &mut Launch, odds: Option<f64>) {
        let Terms { memory, tolerance, nodes, .. } = self.terms(odds, Some(launch));
        // A thousand nodes a second is slow even for an engine in a scripting language.
        let nodes = nodes.filter(|&nodes| nodes > 0);
        let generous = nodes.map_or(600_000, |nodes| nodes.saturating_add(60_000));
        launch.hang_limit = Some(Duration::from_millis(self.hang_ms.unwrap_or(generous)));
        (launch.memory, launch.tolerance) = (memory, tolerance);
        (launch.start_up, launch.fresh) = (Duration::from_millis(self.startup_ms), self.fresh);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_control_is_in_seconds_unless_it_has_units() {
        let read = ["10+0.1", "60", "1m+500ms", "2 + 0"].map(|text| time_control(text).unwrap());
        assert_eq!(read, [(10_000, 100), (60_000, 0), (60_000, 500), (2000, 0)]);
        for text in ["0+1", "40/60", "10+", "10+-1", "1+1+1", "99999999"] {
            assert!(time_control(text).is_err(), "{text}");
        }
    }
}
