//! One puzzle, and how hard it is.

use crate::game::wins;
use crate::lab::checksum;
use crate::player::Playable;
use std::ops::RangeInclusive;

/// The winner's moves in a mined problem.
pub(super) const LENGTHS: RangeInclusive<usize> = 2..=12;

/// A rating is this, and more for each of the winner's moves but the last.
const LEAST_RATING: u32 = 500;
/// For a move that the greedy player would make, with no search.
const OBVIOUS: u32 = 70;
/// For any other that threatens to win at once, and so leaves the defender no choice.
const FORCING: u32 = 140;
const QUIET: u32 = 230;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem<G> {
    pub(crate) position: G,
    /// The winner needs no more moves than this, the last among them.
    pub(crate) moves: usize,
    pub(crate) rating: u32,
}

impl<G: Playable> Problem<G> {
    /// Rates a position by its solution, which has the moves of both sides.
    pub(crate) fn graded(position: G, solution: &[G::Move]) -> Self {
        let (mut now, mut rating) = (position.clone(), LEAST_RATING);
        for pair in solution.chunks_exact(2) {
            let is_obvious = now.greediest().contains(&pair[0]);
            now.play(pair[0]).expect("a solution is legal");
            rating += match () {
                () if is_obvious => OBVIOUS,
                () if is_forced(&now, pair[1]) => FORCING,
                () => QUIET,
            };
            now.play(pair[1]).expect("a solution is legal");
        }
        // A foul that Black cannot avoid counts as the five that Black could allow instead.
        Self { position, moves: solution.len() / 2 + 1, rating }
    }

    /// Names the position in stored files.
    pub(crate) fn id(position: &G) -> u32 {
        let (size, rule) = position.size_and_rule();
        let stones = position.symmetry_key().into_iter().flat_map(u16::to_be_bytes);
        checksum(&(size + &rule).bytes().chain(stones).collect::<Vec<_>>()) as u32
    }
}

/// Whether the opponent would win with this very move, if the side to move made any other.
fn is_forced<G: Playable>(position: &G, reply: G::Move) -> bool {
    let other = position.legal_moves().into_iter().find(|&other| other != reply);
    other
        .and_then(|other| crate::game::after(position, other))
        .is_none_or(|next| wins(&next, reply))
}
