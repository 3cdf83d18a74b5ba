//! Shows how far a long search has come, and saves it as it goes.

use crate::cli::games::warn;
use crate::gomoku::Position;
use crate::gomoku::proof::Prover;
use crate::record::FileError;
use crate::run::resume;
use indicatif::{HumanCount, HumanDuration, ProgressBar};
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(250);
const SAVE_EVERY: Duration = Duration::from_secs(30);
/// As many entries as are sure to fit the 1 MiB of a checkpoint.
const SAVED_ENTRIES: usize = 23_000;

/// The table's entries hold for any question about the position, so no option is among these.
#[derive(Serialize)]
struct Settings {
    position: String,
}

#[derive(Serialize, Deserialize)]
struct State {
    table: Vec<(u64, u64)>,
}

pub(super) struct Checkpoint<'a> {
    path: &'a Path,
    settings: Settings,
}

impl<'a> Checkpoint<'a> {
    /// Gives the prover what an earlier run has left at `path`, if anything.
    pub(super) fn resume(
        path: &'a Path,
        position: &Position,
        prover: &Prover,
    ) -> Result<Self, FileError> {
        let settings = Settings { position: position.to_string() };
        if let Some(State { table }) = resume::load(path, &settings)? {
            prover.restore(&table);
        }
        Ok(Self { path, settings })
    }

    fn save(&self, prover: &Prover) {
        let state = State { table: prover.snapshot(SAVED_ENTRIES) };
        // A full disk is no reason to lose the answer as well.
        resume::save(self.path, &self.settings, &state).unwrap_or_else(warn);
    }
}

/// Runs `search`, which uses `prover`, while another thread reports on it.
pub(super) fn watch<T>(
    prover: &Prover,
    checkpoint: Option<&Checkpoint>,
    search: impl FnOnce() -> T,
) -> T {
    let (running, ended) = mpsc::channel::<()>();
    let result = std::thread::scope(|scope| {
        scope.spawn(move || {
            let (spinner, mut saved) = (ProgressBar::new_spinner(), Instant::now());
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                let (nodes, time) = (HumanCount(prover.nodes()), HumanDuration(spinner.elapsed()));
                let line = format!("searching: {nodes} nodes in {time}");
                if saved.elapsed() >= SAVE_EVERY {
                    saved = Instant::now();
                    checkpoint.inspect(|checkpoint| checkpoint.save(prover));
                    if spinner.is_hidden() {
                        let _ = writeln!(io::stderr(), "{line}");
                    }
                }
                spinner.set_message(line);
                spinner.tick();
            }
            spinner.finish_and_clear();
        });
        let _running = running;
        search()
    });
    checkpoint.inspect(|checkpoint| checkpoint.save(prover));
    result
}
