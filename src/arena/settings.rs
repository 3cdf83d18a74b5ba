//! All that decides a match's games. A match is resumed only under the same settings.

use super::adjudication::Adjudication;
use super::limits::MatchLimits;
use super::openings::OpeningSource;
use super::schedule::Schedule;
use super::sprt::Sprt;
use super::standings::Standings;
use crate::game::GameKind;
use crate::player::{BuiltIn, PlayerConfig, Terms};
use crate::run::{Fingerprints, Shard, journal};
use crate::storage::FileError;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// The settings as `match.json` holds them. Each field is named after its option.
#[derive(Debug, Serialize)]
pub(crate) struct MatchSettings {
    pub(crate) game: GameKind,
    pub(crate) rule: String,
    pub(crate) size: String,
    pub(crate) engines: Vec<Entrant>,
    pub(crate) gauntlet: bool,
    /// For each pair of engines.
    pub(crate) games: usize,
    pub(crate) sprt: Option<Sprt>,
    pub(crate) shard: Option<Shard>,
    pub(crate) openings: OpeningSource,
    pub(crate) seed: u64,
    pub(crate) max_moves: Option<usize>,
    /// It is true or absent, as it is in the folders from before the option.
    pub(crate) allow_pass: Option<bool>,
    #[serde(flatten)]
    pub(crate) limits: MatchLimits,
    pub(crate) adjudicate: Option<Adjudication>,
    /// As in a [`Schedule`], if there are any.
    pub(crate) split_rounds: Option<Vec<usize>>,
    pub(crate) fingerprints: Fingerprints,
}

impl MatchSettings {
    pub(crate) fn schedule(&self) -> Schedule {
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        Schedule::new(self.engines.len(), self.gauntlet, self.games, shard)
            .with_split_rounds(self.split_rounds.clone().unwrap_or_default())
    }

    pub(super) fn terms(&self, engine: usize) -> Terms {
        let Entrant { config, odds, .. } = &self.engines[engine];
        let launch = if let PlayerConfig::Program(launch) = config { Some(launch) } else { None };
        self.limits.terms(*odds, launch)
    }

    /// Takes the engines' fingerprints, and fits the settings to the match that `folder` may
    /// already hold. Returns the keys that may differ from the stored ones. Any other difference,
    /// or a damaged file, is left for the journal to refuse.
    pub(crate) fn carry_on(
        &mut self,
        folder: &Path,
        allow_rebuilt: bool,
    ) -> Result<Vec<&'static str>, FileError> {
        let stored = journal::read_settings(folder).map(|(_, stored)| stored).unwrap_or_default();
        let mut current = Fingerprints::default();
        for entrant in &self.engines {
            for (word, path) in entrant.files() {
                current.add(&entrant.name, word, &path)?;
            }
        }
        self.fingerprints = Fingerprints::in_settings(&stored);
        self.fingerprints.join(current, allow_rebuilt).map_err(|cause| {
            let advice = "give --out another folder, or --allow-rebuilt to mix the two";
            FileError::new(folder, format!("{cause}; {advice}"))
        })?;

        let games = stored["games"].as_u64().unwrap_or(0) as usize;
        self.split_rounds = Vec::deserialize(&stored["split_rounds"]).ok();
        if games < self.games && games % 2 == 1 && self.engines.len() > 2 {
            self.split_rounds.get_or_insert_default().push(games / 2);
        }
        let mut amendable = vec![Fingerprints::KEY, "split_rounds", "sprt"];
        // Under an SPRT the number was only a ceiling, which the games played may be far below.
        if games < self.games || !stored["sprt"].is_null() {
            amendable.push("games");
        }
        Ok(amendable)
    }

    /// The standings before any game.
    pub(super) fn standings(&self) -> Standings {
        let names = self.engines.iter().map(|entrant| entrant.name.clone()).collect();
        Standings::new(names, self.schedule(), self.sprt)
    }
}

/// One of the engines in a match.
#[derive(Debug, Serialize)]
pub(crate) struct Entrant {
    /// No two entrants share one.
    pub(crate) name: String,
    #[serde(flatten)]
    pub(crate) config: PlayerConfig,
    /// What its times and nodes are multiplied by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) odds: Option<f64>,
    /// The player that takes its steps under the opening rule, if it does not itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) opening_by: Option<PlayerConfig>,
}

impl Entrant {
    /// The files whose contents decide its play. The built-in players that search change from one
    /// build of this program to the next, and the others do not.
    fn files(&self) -> Vec<(&str, PathBuf)> {
        match &self.config {
            PlayerConfig::Program(launch) => launch.files(),
            PlayerConfig::BuiltIn(BuiltIn::Engine | BuiltIn::Level(_)) => {
                std::env::current_exe().into_iter().map(|path| ("flagstone", path)).collect()
            }
            PlayerConfig::BuiltIn(_) => Vec::new(),
        }
    }
}
