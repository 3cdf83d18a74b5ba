//! Exact scores, in Pascal Pons's convention.
//!
//! A draw is 0. A win scores one for the winner's last stone, and one more for each stone that the
//! winner had to spare. A loss is the negative of the opponent's win.

use crate::search::Score;

/// The score of winning with this very move, when `left` cells are empty.
pub(super) const fn win_now(left: i32) -> i32 {
    (left + 1) / 2
}

/// The score of losing to the opponent's next move.
pub(super) const fn lose_next(left: i32) -> i32 {
    -(left / 2)
}

/// An exact score as a distance in plies.
pub(super) fn in_plies(score: i32, left: i32) -> Score {
    match score {
        0 => Score::Draw,
        1.. => Score::Win((2 * (win_now(left) - score) + 1) as u32),
        _ => Score::Loss((2 * (score - lose_next(left)) + 2) as u32),
    }
}

/// The share of the point that the side with this score can expect, from 0 to 1. Only a proof reads
/// as certain. The scale of estimates was not fitted to games, so it serves only to rank moves.
pub fn win_chance(score: Score) -> f64 {
    const ESTIMATE_PER_LOGIT: f64 = 120.0;
    match score {
        Score::Estimate(value) => 0.5 + 0.49 * (f64::from(value) / ESTIMATE_PER_LOGIT / 2.0).tanh(),
        Score::Win(_) => 1.0,
        Score::Draw => 0.5,
        Score::Loss(_) => 0.0,
    }
}

/// What is known of a score: it lies from `lower` to `upper`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Bounds {
    pub(super) lower: i32,
    pub(super) upper: i32,
}

impl Bounds {
    /// Wider than any score: the largest board has 124 cells.
    pub(super) const UNKNOWN: Self = Self { lower: -63, upper: 63 };

    pub(super) const fn exactly(score: i32) -> Self {
        Self { lower: score, upper: score }
    }

    /// The same knowledge, from the other side's view if `flip` holds.
    #[inline]
    pub(super) fn flipped_if(self, flip: bool) -> Self {
        if flip { Self { lower: -self.upper, upper: -self.lower } } else { self }
    }
}
