//! Plain minimax to a fixed depth, without pruning.

use super::playable::{Playable, best_of};
use crate::game::Outcome;

/// More than any sum of gains.
const WIN: i32 = 10_000_000;

/// The moves with the best value.
pub(super) fn best_moves<G: Playable>(position: &G) -> Vec<G::Move> {
    let mut position = position.clone();
    best_of(position.candidates(), |&next| value(&mut position, next, G::MINIMAX_DEPTH))
}

/// The worth of a move to its player. The evaluation is the sum of the gains along the way, which
/// leaves out what all moves share.
fn value<G: Playable>(position: &mut G, next: G::Move, depth: u32) -> i32 {
    let (mover, gain) = (position.side_to_move(), position.gain(next));
    position.play(next).expect("candidates can be played");
    // A win with more depth left is sooner, and so better.
    let decisive = WIN * depth as i32;
    let value = match position.outcome() {
        Some(Outcome::Win(side)) if side == mover => decisive,
        Some(Outcome::Win(_)) => -decisive,
        None if depth > 1 => {
            let replies = position.candidates().into_iter();
            gain - replies.map(|reply| value(position, reply, depth - 1)).max().unwrap_or(0)
        }
        Some(Outcome::Draw) | None => gain,
    };
    position.undo();
    value
}
