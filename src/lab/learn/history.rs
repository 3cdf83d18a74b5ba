//! `generations.jsonl`, which has a line for each finished generation.

use super::feed::FedPart;
use super::generation::Recipe;
use crate::arena::elo::{Elo, Pentanomial};
use crate::game::{Outcome, Side};
use crate::lab::train::{Dataset, MeanLoss};
use crate::storage::FileError;
use crate::storage::{json, replace_file, text};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

/// What a candidate was trained on, and how well it then fitted.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct TrainingReport {
    positions: usize,
    /// The positions of each board and rule.
    leagues: BTreeMap<String, usize>,
    held_out_loss: Option<MeanLoss>,
}

impl TrainingReport {
    pub(super) fn new(dataset: &Dataset, held_out_loss: Option<MeanLoss>) -> Self {
        let mut leagues = BTreeMap::new();
        for (size, rule, positions) in dataset.positions() {
            *leagues.entry(format!("{size} {rule}")).or_default() += positions;
        }
        Self { positions: leagues.values().sum(), leagues, held_out_loss }
    }
}

/// A candidate's result against the best network before it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct TestResult {
    /// Its share of the points.
    score: f64,
    elo: Elo,
}

impl TestResult {
    /// The games come in pairs, and the candidate is Black in the first of each.
    pub(super) fn of(outcomes: &[Outcome]) -> Self {
        let half_points = |outcome, side| match outcome {
            Outcome::Win(winner) => 2 * usize::from(winner == side),
            Outcome::Draw => 1,
        };
        let (mut pairs, mut total) = (Pentanomial::default(), 0);
        for &[as_black, as_white] in outcomes.as_chunks().0 {
            let halves = half_points(as_black, Side::First) + half_points(as_white, Side::Second);
            pairs.0[halves] += 1;
            total += halves;
        }
        let score = total as f64 / (2 * outcomes.len()) as f64;
        Self { score, elo: Elo::new(score, pairs) }
    }

    pub(super) fn is_better(self) -> bool {
        self.score > 0.5
    }

    /// Whether the whole interval lies below zero.
    fn is_surely_worse(self) -> bool {
        self.elo.high.is_some_and(|high| high < 0.0)
    }
}

/// One line of the file.
#[derive(Serialize, Deserialize)]
pub(super) struct Summary {
    pub(super) version: u32,
    pub(super) generation: usize,
    /// The candidate's fingerprint.
    pub(super) network: String,
    /// Whether the candidate became the best network.
    pub(super) kept: bool,
    pub(super) cpu_hours: f64,
    #[serde(flatten)]
    pub(super) training: TrainingReport,
    pub(super) test: Option<TestResult>,
    pub(super) recipe: Recipe,
    pub(super) fed: Vec<FedPart>,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { generation, cpu_hours, kept, .. } = self;
        write!(f, "generation {generation}: {cpu_hours:.2} CPU-hours, ")?;
        let Some(TestResult { elo, .. }) = self.test else {
            return write!(f, "{} games to begin with", self.recipe.games);
        };
        let verdict = if *kept { "kept" } else { "not kept" };
        write!(f, "{} positions, Elo {elo}, {verdict}", self.training.positions)
    }
}

pub(super) struct History {
    path: PathBuf,
    generations: Vec<Summary>,
}

impl History {
    pub(super) fn read(folder: &Path) -> Result<Self, FileError> {
        let (path, mut generations) = (folder.join("generations.jsonl"), Vec::new());
        let lines = if path.exists() { text::read_file(&path)? } else { String::new() };
        for (number, line) in text::lines(&lines) {
            let refusal = |cause| FileError::at(&path, number, cause);
            let summary: Summary = json::parse(line.as_bytes()).map_err(refusal)?;
            if summary.generation != generations.len() {
                return Err(refusal(format!("expected generation {}", generations.len())));
            }
            generations.push(summary);
        }
        Ok(Self { path, generations })
    }

    /// The whole file is replaced, so that a kill cannot leave half a line.
    pub(super) fn push(&mut self, summary: Summary) -> Result<(), FileError> {
        self.generations.push(summary);
        let text: String = self.generations.iter().map(json::line).collect();
        replace_file(&self.path, text.as_bytes()).map_err(|cause| FileError::new(&self.path, cause))
    }

    /// How many generations are done.
    pub(super) fn len(&self) -> usize {
        self.generations.len()
    }

    /// The generation of the best network.
    pub(super) fn best(&self) -> usize {
        self.generations.iter().rposition(|summary| summary.kept).unwrap_or(0)
    }

    /// The generation whose network is trained next. One test seldom shows a small gain, so the
    /// latest candidate goes on learning even if it was not kept, unless it is surely worse.
    pub(super) fn parent(&self) -> usize {
        let latest = self
            .generations
            .last()
            .filter(|last| !last.test.is_some_and(TestResult::is_surely_worse));
        latest.map_or(self.best(), |summary| summary.generation)
    }

    pub(super) fn has_network(&self, fingerprint: &str) -> bool {
        self.generations.iter().any(|summary| summary.network == fingerprint)
    }

    pub(super) fn fed(&self) -> impl Iterator<Item = &FedPart> {
        self.generations.iter().flat_map(|summary| &summary.fed)
    }
}

impl fmt::Display for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (best, so_far) = (self.best(), self.generations.iter().take(self.best() + 1));
        let hours = so_far.clone().fold(0.0, |hours, summary| hours + summary.cpu_hours);
        let positions: usize = so_far.map(|summary| summary.training.positions).sum();
        write!(f, "generation {best}, after {hours:.2} CPU-hours and {positions} positions")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BLACK: Outcome = Outcome::Win(Side::First);
    const WHITE: Outcome = Outcome::Win(Side::Second);

    #[test]
    fn the_candidate_changes_colour_in_each_pair() {
        assert!((TestResult::of(&[BLACK, WHITE]).score - 1.0).abs() < 1e-9);
        assert!((TestResult::of(&[WHITE, Outcome::Draw, BLACK, BLACK]).score - 0.375).abs() < 1e-9);
        assert!(!TestResult::of(&[BLACK, BLACK]).is_better());
    }

    #[test]
    fn a_candidate_learns_on_unless_it_is_surely_worse() {
        let folder = tempfile::tempdir().unwrap();
        let mut history = History::read(folder.path()).unwrap();
        let (won, even, lost) = ([BLACK, WHITE], [BLACK, BLACK], [WHITE, BLACK]);
        for (generation, (pair, best, parent)) in
            [(won, 0, 0), (won, 1, 1), (even, 1, 2), (lost, 1, 1), (won, 4, 4)]
                .into_iter()
                .enumerate()
        {
            let test = TestResult::of(&pair.repeat(20));
            let recipe = Recipe { games: 40, nodes: 1, learning_rate: 0.001, width: None, seed: 1 };
            let summary = Summary {
                version: json::VERSION,
                generation,
                network: String::new(),
                kept: test.is_better(),
                cpu_hours: 0.0,
                training: TrainingReport::default(),
                test: Some(test),
                recipe,
                fed: Vec::new(),
            };
            history.push(summary).unwrap();
            history = History::read(folder.path()).unwrap();
            assert_eq!((history.best(), history.parent()), (best, parent));
        }
    }
}
