//! Puts the shards of a run together again.

use super::Fingerprints;
use super::journal::{self, Entry, Journal, Kind};
use super::resume::difference;
use crate::storage::FileError;
use serde_json::Value;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

/// The games of several folders that differ in nothing but their shard.
pub(crate) struct Merged {
    pub(crate) kind: Kind,
    /// Those of the run as a whole.
    pub(crate) settings: Value,
    /// By number. Of a repeated game, the first is kept.
    pub(crate) games: BTreeMap<usize, Entry>,
    pub(crate) repeated: Vec<usize>,
    fingerprints: Fingerprints,
    allow_rebuilt: bool,
}

impl Merged {
    /// Reads at least one folder, and changes none.
    pub(crate) fn read(folders: &[PathBuf], allow_rebuilt: bool) -> Result<Self, FileError> {
        let whole_run = |folder: &Path| {
            let (kind, mut settings) = journal::read_settings(folder)?;
            settings["shard"] = Value::Null;
            let fingerprints = Fingerprints::in_settings(&settings);
            settings.as_object_mut().map(|settings| settings.remove(Fingerprints::KEY));
            Ok::<_, FileError>((kind, settings, fingerprints))
        };
        let (kind, settings, mut fingerprints) = whole_run(&folders[0])?;
        let (mut games, mut repeated) = (BTreeMap::new(), Vec::new());
        for folder in folders {
            let (_, own_settings, own_fingerprints) = whole_run(folder)?;
            // A setting that only one of the two releases knew counts whichever folder has it.
            let change = difference("", &settings, &own_settings);
            if let Some(difference) = change.or_else(|| difference("", &own_settings, &settings)) {
                let cause = format!("not the same run as {}: {difference}", folders[0].display());
                return Err(FileError::new(folder, cause));
            }
            fingerprints
                .join(own_fingerprints, allow_rebuilt)
                .map_err(|cause| mixed(folder, &cause))?;
            journal::read_games(folder, |entry| {
                if games.contains_key(&entry.number) {
                    repeated.push(entry.number);
                }
                games.entry(entry.number).or_insert(entry);
                Ok(())
            })?;
        }
        repeated.sort_unstable();
        repeated.dedup();
        Ok(Self { kind, settings, games, repeated, fingerprints, allow_rebuilt })
    }

    /// Makes `folder` that of the unsharded run, and adds the games that it lacks.
    pub(crate) fn write(mut self, folder: &Path) -> Result<(), FileError> {
        let mut amendable = Vec::new();
        if self.kind == Kind::Match {
            let stored =
                journal::read_settings(folder).map(|(_, stored)| stored).unwrap_or_default();
            let mut fingerprints = Fingerprints::in_settings(&stored);
            fingerprints
                .join(self.fingerprints, self.allow_rebuilt)
                .map_err(|cause| mixed(folder, &cause))?;
            self.settings[Fingerprints::KEY] = serde_json::json!(fingerprints);
            amendable.push(Fingerprints::KEY);
            if stored["games"].as_u64() < self.settings["games"].as_u64() {
                amendable.extend(["games", "split_rounds"]);
            }
        }
        let mut journal =
            Journal::open_amending(folder, self.kind, &self.settings, &amendable, |entry| {
                self.games.remove(&entry.number);
                Ok(())
            })?;
        self.games.values().try_for_each(|entry| journal.append(entry))
    }
}

fn mixed(folder: &Path, cause: &str) -> FileError {
    FileError::new(folder, format!("{cause}; --allow-rebuilt merges the games all the same"))
}

/// Ascending numbers as `1-4, 9`, cut short if that is long. `None` if there are none.
pub(crate) fn ranges(numbers: &[usize]) -> Option<String> {
    const MOST: usize = 20;
    let mut runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    let mut text = runs.by_ref().take(MOST).collect::<Vec<_>>().join(", ");
    if runs.next().is_some() {
        let _ = write!(text, " and more, {} in all", numbers.len());
    }
    (!numbers.is_empty()).then_some(text)
}
