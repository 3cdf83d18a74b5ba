//! Shows how far a long search has come, and saves it as it goes.

use crate::cli::games::warn;
use crate::gomoku::Position;
use crate::gomoku::proof::Prover;
use crate::record::FileError;
use crate::run::{derived_seed, resume};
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
    /// The prover believes every entry, so a damaged one could give a false answer.
    checksum: u64,
}

fn checksum(table: &[(u64, u64)]) -> u64 {
    let words = table.iter().flat_map(|&(key, data)| [key, data]);
    words.fold(0, |sum, word| derived_seed(sum ^ word, 0))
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
        if let Some(State { table, checksum: stored }) = resume::load(path, &settings)? {
            if stored != checksum(&table) {
                return Err(FileError::new(path, "it is damaged: its checksum does not match"));
            }
            prover.restore(&table);
        }
        Ok(Self { path, settings })
    }

    fn save(&self, prover: &Prover) {
        let table = prover.snapshot(SAVED_ENTRIES);
        let state = State { checksum: checksum(&table), table };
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
