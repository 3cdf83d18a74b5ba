//! Reinforcement learning: play, train, test, keep the better network, and repeat.
//!
//! Generation 0 is the self-play of the first network. Each later one trains a candidate on the
//! games of the generation before, and then plays it against the best network. Those games are both
//! the candidate's test and the next generation's data, so testing costs nothing extra.
//!
//! The [`history`] says which generations are done. All else in the folder is either derived from
//! it, or belongs to the one [`generation`] in progress, so a kill at any point is safe.

mod feed;
mod generation;
mod history;

pub(crate) use generation::Recipe;

use self::generation::Generation;
use self::history::{History, Summary, TestResult, TrainingReport};
use super::games::gomoku_record;
use super::selfplay::{SelfPlay, SelfPlaySettings, Start};
use super::train::{Dataset, Training};
use super::{Progress, checksum, fingerprint};
use crate::gomoku::nnue::Network;
use crate::gomoku::nnue::layout::Shape;
use crate::run::{derived_seed, journal};
use crate::storage::FileError;
use crate::storage::replace_file;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

/// The best network in the run's folder, and the candidate in a generation's.
pub(crate) const NETWORK_FILE: &str = "network.bin";
const GAMES_FOLDER: &str = "games";

pub(crate) struct Learning<'a> {
    pub(crate) folder: &'a Path,
    /// For the generations that have not begun.
    pub(crate) recipe: Recipe,
    /// A folder in which self-play from other machines arrives.
    pub(crate) feed: Option<&'a Path>,
    pub(crate) deadline: Option<Instant>,
    pub(crate) last_generation: Option<usize>,
    pub(crate) progress: &'a dyn Progress,
}

impl Learning<'_> {
    /// Begins with `first`, or else the built-in network, or resumes the run in the folder. Returns a
    /// line that sums up the run.
    pub(crate) fn run(&self, first: Option<&Network>) -> Result<String, Box<dyn Error>> {
        let mut history = History::read(self.folder)?;
        self.begin(first, &history)?;
        loop {
            self.tidy(&history)?;
            let number = history.len();
            if self.last_generation.is_some_and(|last| number > last) {
                break;
            }
            let Some(summary) = self.generation(number, &history)? else { break };
            self.progress.note(&summary.to_string());
            history.push(summary)?;
        }
        Ok(history.to_string())
    }

    fn folder_of(&self, generation: usize) -> PathBuf {
        self.folder.join(format!("generation-{generation}"))
    }

    fn network_of(&self, generation: usize) -> Result<Network, FileError> {
        super::read_network(&self.folder_of(generation).join(NETWORK_FILE))
    }

    /// Gives a new folder its first network. An old one must know the network that is asked for.
    fn begin(&self, first: Option<&Network>, history: &History) -> Result<(), FileError> {
        let refusal =
            |cause| FileError::new(self.folder, format!("{cause}; give --out another folder"));
        let start = self.folder_of(0).join(NETWORK_FILE);
        if history.len() > 0 || start.exists() {
            let is_known = match first {
                None => true,
                Some(first) if history.len() == 0 => *first == self.network_of(0)?,
                Some(first) => history.has_network(&fingerprint(first)),
            };
            return is_known
                .then_some(())
                .ok_or(refusal("the --from network is not of the run here"));
        }
        if self.folder.join(NETWORK_FILE).exists() {
            return Err(refusal("there is a network.bin here that no run of `learn` wrote"));
        }
        fs::create_dir_all(self.folder_of(0))
            .map_err(|cause| FileError::new(self.folder, cause))?;
        write_network(&start, &first.cloned().unwrap_or_else(Network::built_in))
    }

    /// Publishes the best network, and removes what no later generation needs.
    fn tidy(&self, history: &History) -> Result<(), FileError> {
        let best = history.best();
        write_network(&self.folder.join(NETWORK_FILE), &self.network_of(best)?)?;
        for old in 0..history.len().saturating_sub(1) {
            remove_folder(&if old == best {
                self.folder_of(old).join(GAMES_FOLDER)
            } else {
                self.folder_of(old)
            })?;
        }
        Ok(())
    }

    /// Does what is left of a generation. Returns `None` if the time ran out first.
    fn generation(
        &self,
        number: usize,
        history: &History,
    ) -> Result<Option<Summary>, Box<dyn Error>> {
        let generation = Generation::open(self, number)?;
        let best = self.network_of(history.best())?;
        let seed = derived_seed(checksum(best.bytes()) ^ generation.recipe().seed, number);
        if number > 0 && !generation.is_trained() && !self.train(&generation, history, seed)? {
            return Ok(None);
        }
        remove_folder(&generation.folder.join(feed::FOLDER))?;
        let candidate = self.network_of(number)?;
        let networks = if number == 0 { vec![&best] } else { vec![&candidate, &best] };
        let (Recipe { games, nodes, .. }, (rule, size)) =
            (generation.recipe(), Start::Leagues.names());
        let names: Vec<_> = networks.iter().map(|network| fingerprint(network)).collect();
        let settings = &SelfPlaySettings {
            rule,
            size,
            games,
            nodes,
            seed,
            shard: None,
            detours_from: None,
            network: Some(names.join(" against ")),
            labels: Some(true),
        };
        let self_play = SelfPlay {
            settings,
            start: &Start::Leagues,
            networks: &networks,
            progress: &generation,
        };
        let folder = generation.folder.join(GAMES_FOLDER);
        if self_play.run(&folder)? < games {
            generation.save()?;
            return Ok(None);
        }
        let test = (number > 0).then(|| test_result(&folder)).transpose()?;
        Ok(Some(generation.summary(&candidate, test)))
    }

    /// Trains the generation's candidate. Returns false if the time ran out first.
    fn train(
        &self,
        generation: &Generation<'_>,
        history: &History,
        seed: u64,
    ) -> Result<bool, Box<dyn Error>> {
        let mut folders = vec![self.folder_of(generation.number - 1).join(GAMES_FOLDER)];
        folders.extend(generation.fed_folders(self.feed, history)?);
        let (dataset, base) =
            (&Dataset::read(&folders, generation)?, &self.network_of(history.parent())?);
        let Recipe { learning_rate, width, .. } = generation.recipe();
        let shape = width.map_or(Ok(base.shape()), Shape::with_width)?;
        let training = Training {
            dataset,
            base: Some(base),
            shape,
            epochs: 1,
            learning_rate,
            seed,
            progress: generation,
        };
        let out = generation.folder.join(NETWORK_FILE);
        // After a failure the generation begins anew, so that it can take a lower learning rate.
        let trained = training.run(&out).inspect_err(|_| drop(remove_folder(&generation.folder)));
        let Some(trained) = trained? else {
            generation.save()?;
            return Ok(false);
        };
        write_network(&out, &trained.network)?;
        generation.set_trained(TrainingReport::new(dataset, trained.held_out_loss))?;
        trained.checkpoints.iter().try_for_each(fs::remove_file)?;
        Ok(true)
    }
}

/// The candidate's result. It is Black in the odd games.
fn test_result(folder: &Path) -> Result<TestResult, FileError> {
    let mut outcomes = Vec::new();
    journal::read_games(folder, |entry| {
        let ending = gomoku_record(&entry)?.ending().ok_or("this game has no result")?.outcome;
        outcomes.push((entry.number, ending));
        Ok(())
    })?;
    outcomes.sort_by_key(|game| game.0);
    Ok(TestResult::of(&outcomes.into_iter().map(|game| game.1).collect::<Vec<_>>()))
}

fn write_network(path: &Path, network: &Network) -> Result<(), FileError> {
    replace_file(path, network.bytes()).map_err(|cause| FileError::new(path, cause))
}

fn remove_folder(path: &Path) -> Result<(), FileError> {
    if path.exists() {
        fs::remove_dir_all(path).map_err(|cause| FileError::new(path, cause))
    } else {
        Ok(())
    }
}
