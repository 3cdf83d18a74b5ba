//! `puzzles.json`: a rating for each set, the puzzles that are done, and the games to find more in.

use super::Watched;
use crate::puzzle::Set;
use crate::record::AnyRecord;
use crate::record::formats::StoredGame;
use crate::text::Home;
use crate::text::home::Document;
use crate::text::scores::expected_score;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// How many finished games are kept. The oldest gives way.
const MOST_GAMES: usize = 50;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Progress {
    /// By the set's name.
    ratings: BTreeMap<String, Rating>,
    /// By [`Problem::id`](crate::puzzle::Problem::id).
    pub(super) done: BTreeSet<u32>,
    /// The newest first.
    games: Vec<Played>,
}

impl Document for Progress {
    const FILE: &str = "puzzles.json";
}

#[derive(Serialize, Deserialize)]
struct Played {
    /// Which sides a person played.
    people: [bool; 2],
    record: StoredGame,
}

/// An Elo rating, with each puzzle as an opponent.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Rating {
    pub(super) points: i32,
    pub(super) tried: u32,
    pub(super) solved: u32,
}

impl Default for Rating {
    /// About that of a win in three, so that the first puzzle is an easy one.
    fn default() -> Self {
        Self { points: 650, tried: 0, solved: 0 }
    }
}

impl Rating {
    /// The first results move it most, so that a strong player soon gets hard puzzles.
    pub(super) fn after(self, puzzle: u32, is_solved: bool) -> Self {
        let step = (200.0 / (1.0 + f64::from(self.tried) / 5.0)).max(40.0);
        let surprise = f64::from(is_solved) - expected_score(self.points.into(), puzzle.into());
        Self {
            points: self.points.saturating_add((step * surprise).round() as i32),
            tried: self.tried.saturating_add(1),
            solved: self.solved.saturating_add(is_solved.into()),
        }
    }
}

impl Progress {
    pub(super) fn rating(&mut self, set: Set) -> &mut Rating {
        self.ratings.entry(set.to_string()).or_default()
    }

    pub(super) fn games(&self) -> Vec<Watched<AnyRecord>> {
        self.games
            .iter()
            .filter_map(|game| Some((game.record.record().ok()?, game.people)))
            .collect()
    }
}

/// Keeps a finished game, so that the wins that were missed in it can become puzzles.
pub(in crate::text) fn remember_game(
    home: &Home,
    game: &AnyRecord,
    people: [bool; 2],
) -> Result<(), String> {
    home.update(|Progress { games, .. }| {
        games.insert(0, Played { people, record: StoredGame::of(game) });
        games.truncate(MOST_GAMES);
    })
}
