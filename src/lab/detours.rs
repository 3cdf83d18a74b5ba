//! Short games from positions that a search looked at.
//!
//! A game holds only good moves, but the search mostly rates what follows doubtful ones. A network
//! that has learned from games alone meets those positions unprepared.

use super::games::{Engines, limits, read_self_play};
use crate::game::Game;
use crate::gomoku::Position;
use crate::record::Record;
use crate::run::derived_seed;
use crate::search::Score;
use crate::storage::FileError;
use rand::RngExt;
use rand::seq::IndexedRandom;
use std::path::Path;

/// After this many moves, a detour would be an ordinary game again.
const PLIES: usize = 6;
/// A detour leaves a game where that was within this of even.
const MOST_IMBALANCE: i32 = 600;
/// The long tails of drawn games would otherwise give most of the detours.
const MOST_STONES: usize = 60;

/// The places where a detour can leave some games. There is at least one.
pub(crate) struct DetourStarts {
    games: Vec<Record<Position>>,
    /// A game's index, and a number of its moves.
    places: Vec<(usize, usize)>,
}

impl DetourStarts {
    /// Those of the games in the folder of a self-play run.
    pub(crate) fn read(folder: &Path) -> Result<Self, FileError> {
        let games = read_self_play(folder)?;
        let is_open =
            |score| matches!(score, Some(Score::Estimate(v)) if v.abs() <= MOST_IMBALANCE);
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

    /// Tells these starts from others, wherever their folder is.
    pub(crate) fn fingerprint(&self) -> String {
        let moves =
            |&(game, moves): &(usize, usize)| &self.games[game].position().moves()[..=moves];
        let points = self.places.iter().flat_map(moves);
        let coordinates = points.flat_map(|point| [point.x, point.y]);
        let checksum = coordinates.fold(0, |sum, x| derived_seed(sum, x.into()));
        format!("{} games, checksum {checksum:016x}", self.games.len())
    }

    /// Stops a search of a random start at a random node. Returns where it then is, and how many
    /// moves to play from there.
    pub(super) fn detour(
        &self,
        engines: &mut Engines<'_>,
        nodes: u64,
        rng: &mut impl RngExt,
    ) -> (Position, usize) {
        let &(game, moves) = self.places.choose(rng).expect("there is a place");
        let start = self.games[game].position_after(moves);
        let stop = rng.random_range(nodes.div_ceil(10)..=nodes.saturating_mul(2));
        let engine = &mut engines.under(start.rule())[0];
        engine.new_game();
        engine.set_seed(rng.random());
        (engine.last_rated(start, &limits(stop)), PLIES)
    }
}
