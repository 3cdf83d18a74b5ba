//! The players that come with the crate.

use super::playable::{Playable, Rng};
use super::{Choice, Forfeit, Level, Observer, Player, minimax};
use crate::gomoku::opening::{Action, Opening};
use crate::search::Limits;
use rand::SeedableRng;
use rand::seq::IndexedRandom;

/// A player that comes with the crate, for either game. It displays as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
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
    #[strum(transparent)]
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
        Box::new(ByLot { shortlist, rng: Rng::seed_from_u64(seed) })
    }
}

/// Draws lots among the moves on a shortlist. Making one takes too little time to need limits.
struct ByLot<G: Playable> {
    shortlist: fn(&G) -> Vec<G::Move>,
    rng: Rng,
}

impl<G: Playable> Player<G> for ByLot<G> {
    fn new_game(&mut self, _: &G, seed: u64) -> Result<(), Forfeit> {
        self.rng = Rng::seed_from_u64(seed);
        Ok(())
    }

    fn choose(
        &mut self,
        position: &G,
        _: &Limits,
        _: Observer<G::Move>,
    ) -> Result<Choice<G::Move>, Forfeit> {
        let chosen = (self.shortlist)(position).choose(&mut self.rng).copied();
        chosen.map(Choice::new).ok_or_else(Forfeit::game_over)
    }

    /// It has no view of which side is better, so it draws lots among all that is allowed.
    fn opening_turn(
        &mut self,
        opening: &Opening,
        _: &G,
        _: &Limits,
    ) -> Result<Vec<Action>, Forfeit> {
        let (mut now, mut actions) = (opening.clone(), Vec::new());
        while now.seat_to_act() == opening.seat_to_act() {
            let action = *now.options().choose(&mut self.rng).ok_or_else(Forfeit::game_over)?;
            now.act(action, None).expect("it is an option");
            actions.push(action);
        }
        Ok(actions)
    }
}
