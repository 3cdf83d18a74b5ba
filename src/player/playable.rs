//! What players and matches need to know about a game, beyond its rules.

use super::Player;
use crate::game::{Game, GameKind, Side};
use crate::protocol::wire::Wire;
use crate::record::{AnyRecord, Record};
use rand::rngs::Xoshiro256PlusPlus;

/// The generator is named, so that a seed means the same after an upgrade of `rand`.
pub(super) type Rng = Xoshiro256PlusPlus;

/// How a level chooses its moves.
#[derive(Clone, Copy, Debug)]
pub enum Style {
    /// Takes a win, or else the best-looking of the moves that it notices, which is this percentage.
    Glance(u32),
    /// Searches about this many nodes, but only glances at this percentage of its turns.
    Hasty(u64, u32),
    /// Searches about this many nodes, with no book and no solver.
    Search(u64),
    /// The whole engine, for about this many nodes.
    Full(u64),
}

/// One of the two games. The trait cannot be named from outside the crate.
pub trait Playable: Wire + Game<Move: Send + Sync> + Send + Sync + 'static {
    const KIND: GameKind;
    /// How many plies the minimax player looks ahead.
    const MINIMAX_DEPTH: u32;
    /// The style of each level, spaced by matches between neighbours.
    const STYLES: [Style; 10];
    /// The stones of a generated opening, unless a match asks for another number.
    const OPENING_STONES: u8;
    /// The largest estimate, in the engine's units, that still counts as even.
    const EVEN: u32;

    /// The size and the rule, as files write them.
    fn size_and_rule(&self) -> (String, String);

    fn into_any(record: Record<Self>) -> AnyRecord;

    /// The moves on a line of a file of openings, for a board like this one.
    fn parse_opening(&self, line: &str) -> Result<Vec<Self::Move>, String>;

    /// The moves so far, as a line of a file of openings.
    fn opening_line(&self) -> String;

    /// What is the same for two positions on one board exactly if their stones are, once one of
    /// them is turned or mirrored.
    fn symmetry_key(&self) -> Vec<u16>;

    /// Whether such a line is read as offsets from the centre, though it looks like points.
    fn looks_like_points(&self, _opening: &str) -> bool {
        false
    }

    /// A depth limit that keeps the engine from any book or solver, and hardly from anything else.
    fn unaided_depth(&self) -> Option<u32> {
        None
    }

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
    let rated = items.into_iter().zip(&ratings);
    rated.filter(|&(_, rating)| Some(rating) == best).map(|(item, _)| item).collect()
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
