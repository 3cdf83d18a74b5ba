//! The generation in progress: its state on disk, and the processor time that it takes.

use super::Learning;
use super::feed::{self, FedPart};
use super::history::{History, Summary, TestResult, TrainingReport};
use crate::gomoku::nnue::Network;
use crate::lab::{Progress, fingerprint};
use crate::storage::FileError;
use crate::storage::{json, replace_file, text};
use cpu_time::ProcessTime;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

const STATE_FILE: &str = "state.json";
/// A kill leaves at most this much processor time out of the count.
const SAVE_EVERY: Duration = Duration::from_secs(10);
/// A generation stops taking fed games at this many times its own, which bounds its memory.
const MOST_FED: usize = 4;

/// The options of one generation. It keeps those that it began with.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Recipe {
    pub(crate) games: usize,
    pub(crate) nodes: u64,
    pub(crate) learning_rate: f32,
    /// `None` keeps the width as it is.
    pub(crate) width: Option<usize>,
    pub(crate) seed: u64,
}

/// The contents of `state.json`.
#[derive(Serialize, Deserialize)]
struct State {
    version: u32,
    recipe: Recipe,
    cpu_seconds: f64,
    /// `None` until the fed games have been copied.
    fed: Option<Vec<FedPart>>,
    /// `None` until the candidate has been written.
    training: Option<TrainingReport>,
    /// When `cpu_seconds` was last brought up to date.
    #[serde(skip, default = "ProcessTime::now")]
    counted: ProcessTime,
}

impl State {
    fn count_time(&mut self) {
        self.cpu_seconds +=
            std::mem::replace(&mut self.counted, ProcessTime::now()).elapsed().as_secs_f64();
    }
}

pub(super) struct Generation<'a> {
    pub(super) number: usize,
    pub(super) folder: PathBuf,
    state: Mutex<State>,
    learning: &'a Learning<'a>,
}

impl<'a> Generation<'a> {
    /// Resumes a generation, or begins it.
    pub(super) fn open(learning: &'a Learning<'a>, number: usize) -> Result<Self, FileError> {
        let folder = learning.folder_of(number);
        std::fs::create_dir_all(&folder).map_err(|cause| FileError::new(&folder, cause))?;
        let path = folder.join(STATE_FILE);
        let state = if path.exists() {
            json::parse(text::read_file(&path)?.as_bytes())
                .map_err(|cause| FileError::new(&path, cause))?
        } else {
            let (recipe, counted) = (learning.recipe, ProcessTime::now());
            State {
                version: json::VERSION,
                recipe,
                cpu_seconds: 0.0,
                fed: None,
                training: None,
                counted,
            }
        };
        let generation = Self { number, folder, state: Mutex::new(state), learning };
        generation.save().map(|()| generation)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no worker has panicked")
    }

    pub(super) fn save(&self) -> Result<(), FileError> {
        let (mut state, path) = (self.state(), self.folder.join(STATE_FILE));
        state.count_time();
        replace_file(&path, json::line(&*state).as_bytes())
            .map_err(|cause| FileError::new(&path, cause))
    }

    pub(super) fn recipe(&self) -> Recipe {
        self.state().recipe
    }

    pub(super) fn is_trained(&self) -> bool {
        self.state().training.is_some()
    }

    pub(super) fn set_trained(&self, report: TrainingReport) -> Result<(), FileError> {
        self.state().training = Some(report);
        self.save()
    }

    /// The generation's copies of the games that were new in `source` when its training began.
    pub(super) fn fed_folders(
        &self,
        source: Option<&Path>,
        history: &History,
    ) -> Result<Vec<PathBuf>, FileError> {
        let copies = self.folder.join(feed::FOLDER);
        if self.state().fed.is_none() {
            super::remove_folder(&copies)?;
            let (known, most) = (history.fed().cloned().collect(), MOST_FED * self.recipe().games);
            let parts =
                source.map(|source| feed::take(source, known, most, &copies, self)).transpose()?;
            self.state().fed = Some(parts.unwrap_or_default());
            self.save()?;
        }
        let parts = self.state().fed.as_ref().map_or(0, Vec::len);
        Ok((0..parts).map(|index| copies.join(index.to_string())).collect())
    }

    pub(super) fn summary(&self, candidate: &Network, test: Option<TestResult>) -> Summary {
        let mut state = self.state();
        state.count_time();
        Summary {
            version: json::VERSION,
            generation: self.number,
            network: fingerprint(candidate),
            kept: test.is_none_or(TestResult::is_better),
            cpu_hours: state.cpu_seconds / 3600.0,
            training: state.training.clone().unwrap_or_default(),
            test,
            recipe: state.recipe,
            fed: state.fed.clone().unwrap_or_default(),
        }
    }
}

impl Progress for Generation<'_> {
    fn begin(&self, stage: &str, steps: usize) {
        self.learning.progress.begin(&format!("generation {}, {stage}", self.number), steps);
    }

    fn advance(&self) {
        self.learning.progress.advance();
        let is_due = self.state().counted.elapsed() > SAVE_EVERY;
        if is_due && let Err(error) = self.save() {
            self.note(&error.to_string());
        }
    }

    fn note(&self, line: &str) {
        self.learning.progress.note(line);
    }

    fn is_out_of_time(&self) -> bool {
        self.learning.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
