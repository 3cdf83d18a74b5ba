//! Where a match's games begin: openings from a file, generated ones, or an opening rule.

use crate::game::after_all;
use crate::gomoku::opening::generator::OpeningGenerator;
use crate::gomoku::opening::rule::{Opening, OpeningRule};
use crate::notation::moves::strings;
use crate::player::{Playable, Player};
use crate::run::derived_seed;
use crate::search::Limits;
use crate::storage::{FileError, text};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use std::path::Path;

/// Where each round's opening comes from.
#[derive(Debug, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OpeningSource {
    /// The moves of each, from a file. They are used in order, and then again.
    Listed(Vec<String>),
    /// This many random stones that a short search finds even.
    Stones(usize),
    /// The engines make their own.
    Swap2,
}

impl OpeningSource {
    /// A file's openings, checked, and each in one spelling that [`position_after`] reads.
    pub(crate) fn read<G: Playable>(path: &Path, empty: &G) -> Result<Self, FileError> {
        let mut openings = Vec::new();
        for (number, line) in text::typed_lines(&text::read_file(path)?) {
            let position =
                position_after(empty, line).map_err(|cause| FileError::at(path, number, cause))?;
            openings.push(strings(position.moves()).join(" "));
        }
        if openings.is_empty() {
            return Err(FileError::new(path, "there is no opening here"));
        }
        Ok(Self::Listed(openings))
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
            Self::Stones(0) | Self::Swap2 => empty.clone(),
            Self::Stones(stones) => even_opening(empty, *stones, derived_seed(seed, round), engine),
        }
    }

    /// What the players then go through before ordinary play.
    pub(super) fn rule(&self) -> Opening {
        if matches!(self, Self::Swap2) {
            Opening::new(OpeningRule::SWAP2)
        } else {
            Opening::default()
        }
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
    let propose = || {
        let mut position = empty.clone();
        for _ in 0..stones {
            let Some(&next) = position.opening_options().choose(&mut rng) else { break };
            if position.play(next).is_ok() && position.outcome().is_some() {
                position.undo();
            }
        }
        position
    };
    let generator =
        OpeningGenerator { searches: &[(400, 2 * G::EVEN), (5000, G::EVEN)], attempts: 200 };
    generator.generate(propose, |position, nodes| {
        engine.new_game(position, 0).ok()?;
        let limits = Limits { memory: Some(0), ..Limits::nodes(nodes) };
        engine.choose(position, &limits, &mut |_| {}).ok()?.score
    })
}
