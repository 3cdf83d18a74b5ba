//! Tunes the Gomoku search's parameters by SPSA.
//!
//! Every parameter is perturbed up or down at random, and that engine plays a pair of games against
//! the one perturbed the other way. All parameters then move a little towards the winner.

use super::Progress;
use super::games::{Cutoff, Stones, TO_THE_END, opening, play, rng_for};
use crate::game::{Outcome, Side};
use crate::gomoku::search::Tunable;
use crate::gomoku::{Engine, Position};
use crate::run::resume;
use crate::storage::FileError;
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

/// The pairs that are played from the same values, which is what lets threads share them.
const PAIRS_PER_ROUND: usize = 16;
/// The share of its perturbation that a parameter moves for each game won, at first.
const DEFAULT_RATE: f64 = 0.04;
/// The rate falls evenly, to this many times less.
const RATE_FALL: f64 = 5.0;

/// With the parameters' defaults, these decide the result.
#[derive(Serialize)]
pub(crate) struct TuningSettings {
    pub(crate) rule: String,
    pub(crate) size: String,
    pub(crate) pairs: usize,
    pub(crate) nodes: u64,
    pub(crate) seed: u64,
    pub(crate) learning_rate: Option<f32>,
    pub(crate) winning_lead: Option<u16>,
}

/// The file of a run. Values are in thousandths, so that they are read back exactly.
#[derive(Default, Serialize, Deserialize)]
struct State {
    pairs_played: usize,
    thousandths: BTreeMap<String, i64>,
}

pub(crate) struct Tuning<'a> {
    pub(crate) settings: &'a TuningSettings,
    pub(crate) empty: Position,
    pub(crate) progress: &'a dyn Progress,
}

fn whole(thousandths: i64) -> i32 {
    (thousandths + 500).div_euclid(1000) as i32
}

impl Tuning<'_> {
    /// Goes on from the state in `file`, if there is one. Returns each parameter with its new value.
    pub(crate) fn run(&self, file: &Path) -> Result<Vec<(&'static Tunable, i32)>, FileError> {
        let mut state = self.state_in(file)?;
        let pairs = self.settings.pairs;
        self.progress.begin("pairs", pairs.saturating_sub(state.pairs_played));
        while state.pairs_played < pairs {
            let round = state.pairs_played..pairs.min(state.pairs_played + PAIRS_PER_ROUND);
            let engines = || [Engine::new(), Engine::new()];
            let play = |engines: &mut _, pair| self.play_pair(pair, &state, engines);
            let changes: Vec<_> = round.clone().par_bridge().map_init(engines, play).collect();
            for (tunable, change) in changes.iter().flat_map(|pair| Tunable::ALL.iter().zip(pair)) {
                *state.thousandths.entry(tunable.name.into()).or_default() += change;
            }
            state.thousandths.values_mut().for_each(|value| *value = (*value).max(0));
            state.pairs_played = round.end;
            resume::save(file, self.settings, &state)?;
        }
        Ok(Tunable::ALL.iter().map(|t| (t, whole(state.thousandths[t.name]))).collect())
    }

    fn state_in(&self, file: &Path) -> Result<State, FileError> {
        let mut state: State = resume::load(file, self.settings)?.unwrap_or_default();
        for Tunable { name, aliases, default, .. } in Tunable::ALL {
            let aliased = aliases.iter().find_map(|&alias| state.thousandths.remove(alias));
            let value = state
                .thousandths
                .entry((*name).into())
                .or_insert(aliased.unwrap_or(i64::from(*default) * 1000));
            if !(0..=i64::from(Tunable::MOST) * 1000).contains(value) {
                return Err(FileError::new(file, format!("{name} is out of range")));
            }
        }
        Ok(state)
    }

    /// How far this pair of games moves each parameter, in thousandths.
    fn play_pair(&self, pair: usize, state: &State, engines: &mut [Engine; 2]) -> Vec<i64> {
        let mut rng = rng_for(self.settings.seed, pair);
        let mut perturbations = Vec::new();
        for tunable in Tunable::ALL {
            let perturbation =
                i64::from(tunable.perturbation) * if rng.random() { 1000 } else { -1000 };
            let dither = rng.random_range(-500..500);
            for (engine, perturbation) in engines.iter_mut().zip([perturbation, -perturbation]) {
                engine.tune(
                    tunable.name,
                    whole(state.thousandths[tunable.name] + perturbation + dither),
                );
            }
            perturbations.push(perturbation);
        }
        let start = opening(&self.empty, Stones::Few, &mut engines[0], &mut rng);
        let cutoff = self.settings.winning_lead.map_or(Cutoff::Plies(TO_THE_END), Cutoff::Lead);
        let mut lead = 0.0;
        for side in Side::BOTH {
            let record = play(
                start.clone(),
                &mut engines.each_mut(),
                self.settings.nodes,
                cutoff,
                rng.random(),
                None,
            );
            if let Some(Outcome::Win(winner)) = record.ending().map(|ending| ending.outcome) {
                lead += if winner == side { 1.0 } else { -1.0 };
            }
            engines.swap(0, 1);
        }
        self.progress.advance();
        let first = self.settings.learning_rate.map_or(DEFAULT_RATE, f64::from);
        let rate = first + (first / RATE_FALL - first) * pair as f64 / self.settings.pairs as f64;
        perturbations
            .into_iter()
            .map(|perturbation| (perturbation as f64 * lead * rate) as i64)
            .collect()
    }
}
