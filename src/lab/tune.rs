//! Tunes the Gomoku search's parameters by SPSA.
//!
//! Every parameter is nudged up or down at random, and that engine plays a pair of games against
//! the one nudged the other way. All parameters then move a little towards the winner.

use super::Progress;
use super::games::{TO_THE_END, chance_for, opening, play};
use super::workers::share_out;
use crate::arena::journal::difference;
use crate::game::{Outcome, Side};
use crate::gomoku::search::Tunable;
use crate::gomoku::{Engine, Position};
use crate::record::FileError;
use crate::record::files::{jsonl, replace_file};
use rand::RngExt;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::io::ErrorKind;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Mutex;

/// The pairs that are played from the same values, which is what lets threads share them.
const PAIRS_PER_ROUND: usize = 16;
/// The share of its nudge that a parameter moves for each game won, at first and at last.
const RATES: [f64; 2] = [0.04, 0.008];

/// With the parameters' defaults, these decide the result.
#[derive(Serialize)]
pub(crate) struct Settings {
    pub(crate) rule: String,
    pub(crate) size: String,
    pub(crate) pairs: usize,
    pub(crate) nodes: u64,
    pub(crate) seed: u64,
}

/// The file of a run. Values are in thousandths, so that they are read back exactly.
#[derive(Serialize, Deserialize)]
struct State {
    version: u32,
    settings: Value,
    pairs_played: usize,
    thousandths: BTreeMap<String, i64>,
}

pub(crate) struct Tuning<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) empty: Position,
    pub(crate) threads: NonZeroUsize,
    pub(crate) progress: &'a dyn Progress,
}

fn whole(thousandths: i64) -> i32 {
    (thousandths + 500).div_euclid(1000) as i32
}

impl Tuning<'_> {
    /// Goes on from the state in `file`, if there is one. Returns each parameter with its new value.
    pub(crate) fn run(&self, file: &Path) -> Result<Vec<(&'static Tunable, i32)>, FileError> {
        let mut state = self.state_in(file).map_err(|cause| FileError::new(file, cause))?;
        let pairs = self.settings.pairs;
        self.progress.begin("pairs", pairs.saturating_sub(state.pairs_played));
        while state.pairs_played < pairs {
            let round = state.pairs_played..pairs.min(state.pairs_played + PAIRS_PER_ROUND);
            let moved = Mutex::new(state.thousandths.clone());
            let engines = || [Engine::new(), Engine::new()];
            let Ok(()) = share_out(round.clone(), self.threads, engines, |engines, pair| {
                let changes = self.play_pair(pair, &state, engines);
                let mut moved = moved.lock().expect("no worker has panicked");
                for (tunable, change) in Tunable::ALL.iter().zip(changes) {
                    *moved.entry(tunable.name.into()).or_default() += change;
                }
                self.progress.advance();
                Ok::<(), Infallible>(())
            });
            state.thousandths = moved.into_inner().expect("no worker has panicked");
            state.thousandths.values_mut().for_each(|value| *value = (*value).max(0));
            state.pairs_played = round.end;
            replace_file(file, jsonl::line(&state).as_bytes())
                .map_err(|cause| FileError::new(file, cause))?;
        }
        Ok(Tunable::ALL.iter().map(|t| (t, whole(state.thousandths[t.name]))).collect())
    }

    fn state_in(&self, file: &Path) -> Result<State, Box<dyn std::error::Error>> {
        let settings = serde_json::to_value(self.settings)?;
        let mut state: State = match std::fs::read(file) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let thousandths = BTreeMap::new();
                State { version: 1, settings: settings.clone(), pairs_played: 0, thousandths }
            }
            bytes => jsonl::parse(&bytes?)?,
        };
        if let Some(difference) = difference("", &state.settings, &settings) {
            return Err(format!("it is from a run with other settings: {difference}").into());
        }
        for Tunable { name, default, .. } in Tunable::ALL {
            let value =
                state.thousandths.entry((*name).into()).or_insert(i64::from(*default) * 1000);
            if !(0..=i64::from(Tunable::MOST) * 1000).contains(value) {
                return Err(format!("{name} is out of range").into());
            }
        }
        Ok(state)
    }

    /// How far this pair of games moves each parameter, in thousandths.
    fn play_pair(&self, pair: usize, state: &State, engines: &mut [Engine; 2]) -> Vec<i64> {
        let mut chance = chance_for(self.settings.seed, pair);
        let mut nudges = Vec::new();
        for tunable in Tunable::ALL {
            let nudge = i64::from(tunable.nudge) * if chance.random() { 1000 } else { -1000 };
            let dither = chance.random_range(-500..500);
            for (engine, nudge) in engines.iter_mut().zip([nudge, -nudge]) {
                engine.tune(tunable.name, whole(state.thousandths[tunable.name] + nudge + dither));
            }
            nudges.push(nudge);
        }
        let start = opening(&self.empty, &mut engines[0], &mut chance);
        let mut lead = 0.0;
        for side in Side::BOTH {
            let record =
                play(start.clone(), engines, self.settings.nodes, TO_THE_END, chance.random());
            if let Some(Outcome::Win(winner)) = record.ending().map(|ending| ending.outcome) {
                lead += if winner == side { 1.0 } else { -1.0 };
            }
            engines.swap(0, 1);
        }
        let rate = RATES[0] + (RATES[1] - RATES[0]) * pair as f64 / self.settings.pairs as f64;
        nudges.into_iter().map(|nudge| (nudge as f64 * lead * rate) as i64).collect()
    }
}
