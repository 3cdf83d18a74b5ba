//! Reads the folders of self-play runs into a [`Dataset`].

use super::dataset::{Dataset, GameId};
use super::targets::samples_of;
use crate::lab::Progress;
use crate::lab::games::{GAMES_FILE, gomoku_record, whole_run};
use crate::run::journal::{self, Entry};
use crate::storage::FileError;
use rayon::prelude::*;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// The games that are turned into samples at once, on all threads.
const GROUP: usize = 256;

/// Says why a game cannot be trained on, if so.
pub(crate) fn check_game(entry: &Entry) -> Result<(), String> {
    samples_of(&gomoku_record(entry)?, &entry.labels).map(drop)
}

impl Dataset {
    /// A game that several folders hold, as a shard and its merged run do, counts once.
    pub(crate) fn read(folders: &[PathBuf], progress: &dyn Progress) -> Result<Self, FileError> {
        let (mut dataset, mut runs, mut seen) = (Self::default(), Vec::new(), HashSet::new());
        progress.begin("folders", folders.len());
        for folder in folders {
            let (settings, _) = whole_run(folder)?;
            let run = runs.iter().position(|known| *known == settings).unwrap_or(runs.len());
            runs.extend((run == runs.len()).then_some(settings));
            let (mut group, mut failure) = (Vec::new(), Ok(()));
            journal::read_games(folder, |entry| {
                let (id, record) = ((run as u32, entry.number as u32), gomoku_record(&entry)?);
                if failure.is_ok() && seen.insert(id) {
                    group.push((id, record, entry));
                }
                if group.len() == GROUP {
                    failure = dataset.extend(folder, std::mem::take(&mut group));
                }
                Ok(())
            })?;
            failure.and_then(|()| dataset.extend(folder, group))?;
            progress.advance();
        }
        Ok(dataset)
    }

    fn extend(
        &mut self,
        folder: &Path,
        games: Vec<(GameId, Game, Entry)>,
    ) -> Result<(), FileError> {
        let samples: Vec<_> = games
            .into_par_iter()
            .map(|(id, record, entry)| (id, samples_of(&record, &entry.labels)))
            .collect();
        samples.into_iter().try_for_each(|(id, game)| {
            let pushed = game.and_then(|game| Ok(self.push(id, game)?));
            let path = folder.join(GAMES_FILE);
            pushed.map_err(|cause| FileError::new(&path, format!("game {}: {cause}", id.1)))
        })
    }
}

type Game = crate::record::Record<crate::gomoku::Position>;
