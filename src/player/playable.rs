//! What the built-in players need to know about a game, beyond its rules.

use super::Player;
use super::level::Graded;
use crate::game::{Game, Side};
use rand::rngs::Xoshiro256PlusPlus;

/// The generator is named, so that a seed means the same after an upgrade of `rand`.
pub(super) type Chance = Xoshiro256PlusPlus;

/// One of the two games. The trait cannot be named from outside the crate.
pub trait Playable: Game<Move: Send + Sync> + Graded + Send + Sync + 'static {
    /// How many plies the minimax player looks ahead.
    const MINIMAX_DEPTH: u32;
    /// The largest estimate, in the engine's units, that still counts as even.
    const EVEN: i32;

    /// The game's engine.
    fn engine(seed: u64) -> Box<dyn Player<Self> + Send>;

    /// The legal moves. Where only fouls are left, those, since a player must still move.
    fn options(&self) -> Vec<Self::Move> {
        self.legal_moves()
    }

    /// The options that a shallow search should bother with.
    fn candidates(&self) -> Vec<Self::Move> {
        self.options()
    }

    /// The options from which a random opening's next stone is drawn.
    fn opening_options(&self) -> Vec<Self::Move> {
        self.options()
    }

    /// The options that the greedy player rates highest.
    fn greediest(&self) -> Vec<Self::Move>;

    /// What a move adds to the mover's possible rows, and takes from the opponent's.
    fn gain(&self, next: Self::Move) -> i32;
}

/// The items with the highest rating.
pub(super) fn best_of<T, R: Ord>(items: Vec<T>, rate: impl FnMut(&T) -> R) -> Vec<T> {
    let ratings: Vec<_> = items.iter().map(rate).collect();
    let best = ratings.iter().max();
    items
        .into_iter()
        .zip(&ratings)
        .filter(|&(_, r)| Some(r) == best)
        .map(|(item, _)| item)
        .collect()
}

/// What lies on a cell near a move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Wall,
    Empty,
    Stone(Side),
}

/// [`Playable::gain`] for a game won by `length` in a row. Each run of that many cells is worth
/// eight times more for each stone in it, to the one side that has stones there. `look` gives the
/// content at an offset from the move.
pub(super) fn gain_in_rows(length: i8, mover: Side, look: impl Fn(i8, i8) -> Content) -> i32 {
    let worth = |stones: usize| (1 << (3 * stones)) / 8;
    let mut gain = 0;
    for (dx, dy) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
        let line: Vec<_> = (1 - length..length).map(|step| look(dx * step, dy * step)).collect();
        for run in line.windows(length as usize).filter(|run| !run.contains(&Content::Wall)) {
            let count = |side| run.iter().filter(|&&cell| cell == Content::Stone(side)).count();
            gain += match (count(mover), count(!mover)) {
                (own, 0) => worth(own + 1) - worth(own),
                (0, theirs) => worth(theirs),
                _ => 0,
            };
        }
    }
    gain
}
