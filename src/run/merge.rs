//! Puts the shards of a run together again.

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
}

impl Merged {
    /// Reads at least one folder, and changes none.
    pub(crate) fn read(folders: &[PathBuf]) -> Result<Self, FileError> {
        let whole_run = |folder: &Path| {
            let (kind, mut settings) = journal::read_settings(folder)?;
            settings["shard"] = Value::Null;
            Ok::<_, FileError>((kind, settings))
        };
        let (kind, settings) = whole_run(&folders[0])?;
        let (mut games, mut repeated) = (BTreeMap::new(), Vec::new());
        for folder in folders {
            if let Some(difference) = difference("", &settings, &whole_run(folder)?.1) {
                let cause = format!("not the same run as {}: {difference}", folders[0].display());
                return Err(FileError::new(folder, cause));
            }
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
        Ok(Self { kind, settings, games, repeated })
    }

    /// Makes `folder` that of the unsharded run, and adds the games that it lacks.
    pub(crate) fn write(mut self, folder: &Path) -> Result<(), FileError> {
        let mut journal = Journal::open(folder, self.kind, &self.settings, |entry| {
            self.games.remove(&entry.number);
            Ok(())
        })?;
        self.games.values().try_for_each(|entry| journal.append(entry))
    }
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
