//! Where a match's games begin: openings from a file, generated ones, or an opening rule.

use crate::game::after_all;
use crate::gomoku::opening::OpeningRule;
use crate::gomoku::opening::generator::OpeningGenerator;
use crate::notation::moves::strings;
use crate::player::{Playable, Player};
use crate::run::derived_seed;
use crate::search::{Limits, Score};
use crate::storage::{FileError, text};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use std::path::Path;

/// Where each round's opening comes from.
#[derive(Debug, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OpeningSource {
    /// The moves of each, from a file. They are used in order, and then again.
    Listed(Vec<String>),
    /// This many random stones that a short search finds even.
    Stones(usize),
    /// The engines make their own. It is stored as the rule's bare name.
    #[serde(untagged, serialize_with = "serde_with::As::<serde_with::DisplayFromStr>::serialize")]
    Rule(OpeningRule),
}

impl OpeningSource {
    /// A file's openings, checked, and each in one spelling that [`position_after`] reads.
    pub(crate) fn read<G: Playable>(
        path: &Path,
        empty: &G,
        warn: impl Fn(FileError),
    ) -> Result<Self, FileError> {
        let (text, mut openings) = (text::read_file(path)?, Vec::new());
        for (number, line) in text::typed_lines(&text) {
            let position =
                position_after(empty, line).map_err(|cause| FileError::at(path, number, cause))?;
            openings.push(strings(position.moves()).join(" "));
        }
        if openings.is_empty() {
            return Err(FileError::new(path, "there is no opening here"));
        } else if text::typed_lines(&text).all(|(_, line)| empty.looks_like_points(line)) {
            let doubt = "these look like points, but are read as offsets from the centre; write points as h8";
            warn(FileError::new(path, doubt));
        }
        Ok(Self::Listed(openings))
    }

    /// Puts listed openings in an order that follows from the seed alone.
    pub(crate) fn shuffle(&mut self, seed: u64) {
        if let Self::Listed(lines) = self {
            // A match must resume under a later release of `rand`, whose shuffle may differ.
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
            lines.sort_by_cached_key(|_| rng.random::<u64>());
        }
    }

    /// The stones of the longest opening. One under a rule has at least this many.
    pub(crate) fn most_stones(&self) -> usize {
        match self {
            Self::Listed(lines) => {
                lines.iter().map(|line| line.split_whitespace().count()).max().unwrap_or(0)
            }
            Self::Stones(stones) => *stones,
            Self::Rule(rule) => rule.least_stones(),
        }
    }

    /// The position that a round's players are given. `engine` is the game's own.
    pub(super) fn position<G: Playable>(
        &self,
        empty: &G,
        seed: u64,
        round: usize,
        engine: &mut dyn Player<G>,
    ) -> G {
        match self {
            Self::Listed(lines) => {
                position_after(empty, &lines[round % lines.len()]).expect("the file was checked")
            }
            Self::Stones(0) | Self::Rule(_) => empty.clone(),
            Self::Stones(stones) => even_opening(empty, *stones, derived_seed(seed, round), engine),
        }
    }

    /// What the players then go through before ordinary play.
    pub(crate) fn rule(&self) -> Option<OpeningRule> {
        if let Self::Rule(rule) = *self { Some(rule) } else { None }
    }
}

/// The position after an opening, which must leave a game to play.
pub(super) fn position_after<G: Playable>(empty: &G, line: &str) -> Result<G, String> {
    let position = after_all(empty, empty.parse_opening(line)?)?;
    position.outcome().map_or(Ok(position), |_| Err("the opening ends the game".into()))
}

/// Adds `stones` random moves to `empty`, or fewer if that many keep ending the game. The result
/// depends on the seed alone, whatever the engine searched before.
fn even_opening<G: Playable>(empty: &G, stones: usize, seed: u64, engine: &mut dyn Player<G>) -> G {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let generator =
        OpeningGenerator { searches: &[(400, 2 * G::EVEN), (5000, G::EVEN)], attempts: 200 };
    generator.generate(
        || random_opening(empty, stones, &mut rng),
        |position, nodes| fresh_score(engine, position, nodes, Some(0)),
    )
}

pub(crate) fn random_opening<G: Playable>(
    empty: &G,
    stones: usize,
    rng: &mut Xoshiro256PlusPlus,
) -> G {
    let mut position = empty.clone();
    for _ in 0..stones {
        let Some(&next) = position.opening_options().choose(rng) else { break };
        if position.play(next).is_ok() && position.outcome().is_some() {
            position.undo();
        }
    }
    position
}

/// The score from a search that owes nothing to earlier ones.
pub(super) fn fresh_score<G: Playable>(
    engine: &mut dyn Player<G>,
    position: &G,
    nodes: u64,
    memory: Option<u64>,
) -> Option<Score> {
    engine.new_game(position, 0).ok()?;
    engine.choose(position, &Limits { memory, ..Limits::nodes(nodes) }, &mut |_| {}).ok()?.score
}
