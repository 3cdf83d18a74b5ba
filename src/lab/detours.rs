//! Short games from positions that a search looked at.
//!
//! A game holds only good moves, but the search mostly rates what follows doubtful ones. A network
//! that has learned from games alone meets those positions unprepared.

use super::games::{limits, play, read_self_play};
use crate::arena::derived_seed;
use crate::game::Game;
use crate::gomoku::{Engine, Position};
use crate::record::{FileError, Record};
use crate::search::Score;
use rand::RngExt;
use rand::seq::IndexedRandom;
use std::path::Path;

/// After this many moves, a detour would be an ordinary game again.
const PLIES: usize = 6;
/// A detour leaves a game where that was within this of even.
const MOST_LEAN: i32 = 600;
/// The long tails of drawn games would otherwise give most of the detours.
const MOST_STONES: usize = 60;

/// The places where a detour can leave some games. There is at least one.
pub(crate) struct Forks {
    games: Vec<Record<Position>>,
    /// A game's index, and a number of its moves.
    places: Vec<(usize, usize)>,
}

impl Forks {
    /// Those of the games in the folder of a self-play run.
    pub(crate) fn read(folder: &Path) -> Result<Self, FileError> {
        let games: Vec<_> = read_self_play(folder, |_, record| record)?;
        let is_open = |score| matches!(score, Some(Score::Estimate(v)) if v.abs() <= MOST_LEAN);
        let mut places = Vec::new();
        for (index, game) in games.iter().enumerate() {
            let turns = game.moves().take(MOST_STONES).enumerate();
            let open = turns.filter(|(_, (.., note))| is_open(note.score));
            places.extend(open.map(|(moves, _)| (index, moves)));
        }
        if places.is_empty() {
            return Err(FileError::new(folder, "no game here has a position that is near even"));
        }
        Ok(Self { games, places })
    }

    /// The board and rule of the games.
    pub(crate) fn empty(&self) -> Position {
        self.games[0].position_after(0)
    }

    /// Tells these forks from others, wherever their folder is.
    pub(crate) fn fingerprint(&self) -> String {
        let moves =
            |&(game, moves): &(usize, usize)| &self.games[game].position().moves()[..=moves];
        let points = self.places.iter().flat_map(moves);
        let coordinates = points.flat_map(|point| [point.x, point.y]);
        let checksum = coordinates.fold(0, |sum, x| derived_seed(sum, x.into()));
        format!("{} games, checksum {checksum:016x}", self.games.len())
    }

    /// Stops a search of a random fork at a random node, and plays on from where it then is.
    pub(super) fn detour(
        &self,
        engine: &mut Engine,
        nodes: u64,
        chance: &mut impl RngExt,
    ) -> Record<Position> {
        let &(game, moves) = self.places.choose(chance).expect("there is a fork");
        let fork = self.games[game].position_after(moves);
        let stop = chance.random_range(nodes.div_ceil(10)..=nodes.saturating_mul(2));
        engine.new_game();
        engine.set_seed(chance.random());
        let start = engine.last_rated(fork, &limits(stop));
        play(start, std::slice::from_mut(engine), nodes, PLIES, chance.random())
    }
}
