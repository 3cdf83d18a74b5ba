//! The players that come with the crate.

use super::playable::{Chance, Playable};
use super::{Choice, Forfeit, Level, Observer, Player, minimax};
use crate::search::Limits;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use std::fmt;

/// A player that comes with the crate, for either game. It displays as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BuiltIn {
    /// Any legal move.
    Random,
    /// No search: it wins if it can, blocks if it must, and otherwise builds the most.
    Greedy,
    /// Minimax without pruning: two plies in Gomoku, four in Connect Four.
    Minimax,
    /// The game's engine, at full strength within the limits.
    Engine,
    /// One of the ten levels.
    Level(Level),
}

impl BuiltIn {
    /// Every one but the levels.
    pub const ALL: &[Self] = &[Self::Random, Self::Greedy, Self::Minimax, Self::Engine];

    /// The player with this name: `random`, `greedy`, `minimax`, `engine`, or such as `level:5`.
    pub fn from_name(name: &str) -> Option<Self> {
        let named =
            Self::ALL.iter().copied().find(|player| player.to_string().eq_ignore_ascii_case(name));
        named.or(Level::from_name(name).map(Self::Level))
    }

    /// Makes the player for `G`, which is either game's `Position`. The seed decides between moves
    /// that it rates the same.
    pub fn player<G: Playable>(self, seed: u64) -> Box<dyn Player<G> + Send> {
        let shortlist = match self {
            Self::Random => G::options,
            Self::Greedy => G::greediest,
            Self::Minimax => minimax::best_moves,
            Self::Engine => return G::engine(seed),
            Self::Level(level) => return level.player(seed),
        };
        Box::new(ByLot { shortlist, chance: Chance::seed_from_u64(seed) })
    }
}

impl fmt::Display for BuiltIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Random => "random",
            Self::Greedy => "greedy",
            Self::Minimax => "minimax",
            Self::Engine => "engine",
            Self::Level(level) => return level.fmt(f),
        })
    }
}

/// Draws lots among the moves on a shortlist. Making one takes too little time to need limits.
struct ByLot<G: Playable> {
    shortlist: fn(&G) -> Vec<G::Move>,
    chance: Chance,
}

impl<G: Playable> Player<G> for ByLot<G> {
    fn new_game(&mut self, _: &G, seed: u64) -> Result<(), Forfeit> {
        self.chance = Chance::seed_from_u64(seed);
        Ok(())
    }

    fn choose(
        &mut self,
        position: &G,
        _: &Limits,
        _: Observer<G::Move>,
    ) -> Result<Choice<G::Move>, Forfeit> {
        let chosen = (self.shortlist)(position).choose(&mut self.chance).copied();
        chosen.map(Choice::new).ok_or_else(Forfeit::game_over)
    }
}
