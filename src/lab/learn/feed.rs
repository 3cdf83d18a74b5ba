//! Takes in self-play from other machines. Their folders are only read, and each game is used once.

use crate::lab::games::whole_run;
use crate::lab::train::check_game;
use crate::lab::{Progress, checksum};
use crate::run::Shard;
use crate::run::journal::{self, Journal, Kind};
use crate::storage::FileError;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Within a generation's folder, that of its copies.
pub(super) const FOLDER: &str = "fed";
/// The shard scripts leave `RUN/shard-K`, and a person may sort those into folders.
const MOST_DEPTH: usize = 3;

/// A run or a shard that has been taken.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct FedPart {
    /// The checksum of the settings that its shards have in common.
    run: String,
    shard: Shard,
    /// How many of its games were new.
    games: usize,
}

/// Copies the finished runs and shards under `source` to `copies/0`, `copies/1` and so on, but for
/// the games of `known` parts. It stops once it has `most` games, and refuses a part with more.
pub(super) fn take(
    source: &Path,
    mut known: Vec<FedPart>,
    most: usize,
    copies: &Path,
    progress: &dyn Progress,
) -> Result<Vec<FedPart>, FileError> {
    let (first, mut games) = (known.len(), 0);
    for folder in self_play_folders(source, MOST_DEPTH) {
        if games >= most {
            break;
        }
        let copy = copies.join((known.len() - first).to_string());
        match copy_new_games(&folder, &known, most, &copy) {
            Ok(Some(part)) => {
                progress.note(&format!("fed {} games from {}", part.games, folder.display()));
                games += part.games;
                known.push(part);
                continue;
            }
            Ok(None) => {}
            // One bad folder must not end a run that nobody is watching.
            Err(error) => progress.note(&format!("not fed: {error}")),
        }
        super::remove_folder(&copy)?;
    }
    Ok(known.split_off(first))
}

fn self_play_folders(folder: &Path, depth: usize) -> Vec<PathBuf> {
    if folder.join(Kind::SelfPlay.settings_file()).exists() {
        return vec![folder.into()];
    }
    let entries = folder.read_dir().into_iter().flatten().flatten().filter(|_| depth > 0);
    let mut found: Vec<_> =
        entries.flat_map(|entry| self_play_folders(&entry.path(), depth - 1)).collect();
    found.sort();
    found
}

/// Returns `None` if the folder is unfinished, or has no new game.
fn copy_new_games(
    folder: &Path,
    known: &[FedPart],
    most: usize,
    copy: &Path,
) -> Result<Option<FedPart>, FileError> {
    let (settings, shard) = whole_run(folder)?;
    let run = format!("{:016x}", checksum(settings.to_string().as_bytes()));
    let taken: Vec<_> =
        known.iter().filter(|part| part.run == run).map(|part| part.shard).collect();
    let is_new =
        |&number: &usize| shard.has(number - 1) && !taken.iter().any(|t| t.has(number - 1));
    let scheduled = settings["games"].as_u64().and_then(|games| u32::try_from(games).ok());
    let scheduled =
        scheduled.ok_or_else(|| FileError::new(folder, "its number of games is damaged"))?;
    let games = (1..=scheduled as usize).filter(is_new).count();
    if games == 0 {
        return Ok(None);
    }
    if games > most {
        let cause = format!(
            "it has {games} games, and a generation takes {most}; feed it in shards, or raise --games"
        );
        return Err(FileError::new(folder, cause));
    }
    let (mut journal, mut copied) =
        (Journal::open(copy, Kind::SelfPlay, &settings, |_| Ok(()))?, HashSet::new());
    journal::read_games(folder, |entry| {
        if entry.number > 0 && is_new(&entry.number) && copied.insert(entry.number) {
            check_game(&entry)?;
            journal.append(&entry).map_err(|error| error.to_string())?;
        }
        Ok(())
    })?;
    Ok((copied.len() >= games).then_some(FedPart { run, shard, games }))
}
