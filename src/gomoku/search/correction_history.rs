//! Correction history: how far the static evaluation has lately been from the search's result.
//!
//! The network's errors repeat. If it overlooks an attack, it does so in every position of the
//! search where that attack stands.

use super::context::{Context, KEYS};
use super::history::fade;
use super::parameters::Parameters;
use super::value::Depth;
use crate::game::Side;

/// The largest entry, and the weight at which a whole entry is added to an estimate.
const LIMIT: i32 = 1 << 10;
const FULL_WEIGHT: i32 = 256;
/// A larger error, such as that of a proven win, teaches no more.
const MOST_ERROR: i32 = 500;

/// For each side to move, kind of key and key, a running sum of errors.
pub(super) struct CorrectionHistory([[[i16; KEYS]; Context::KINDS]; 2]);

impl CorrectionHistory {
    #[allow(clippy::large_stack_arrays, reason = "made once a game, far from the deep recursion")]
    pub(super) fn new() -> Self {
        Self([[[0; KEYS]; Context::KINDS]; 2])
    }

    /// What to add to the network's estimate.
    #[inline]
    pub(super) fn of(&self, mover: Side, context: Context, p: &Parameters) -> i32 {
        let weights = [
            p.correction_by_last_move,
            p.correction_by_own_move,
            p.correction_by_both_moves,
            p.correction_by_own_threats,
            p.correction_by_their_threats,
        ];
        let entries = self.0[mover].iter().zip(context.0).map(|(row, key)| i32::from(row[key]));
        entries.zip(weights).map(|(entry, weight)| entry * weight).sum::<i32>() / FULL_WEIGHT
    }

    /// Learns that a search to `depth` found a value `error` above the corrected estimate.
    pub(super) fn learn(&mut self, mover: Side, context: Context, error: i32, depth: Depth) {
        let trust = depth.max(Depth::ZERO) + Depth::PLY;
        let step = (trust.scale(error.clamp(-MOST_ERROR, MOST_ERROR)) / 18).clamp(-256, 256);
        for (row, key) in self.0[mover].iter_mut().zip(context.0) {
            row[key] += (step - i32::from(row[key]) * step.abs() / LIMIT) as i16;
        }
    }

    /// Keeps so many sixteenths of each entry.
    pub(super) fn fade(&mut self, sixteenths: i32) {
        fade(self.0.as_flattened_mut().as_flattened_mut(), sixteenths);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HERE: Context = Context([1, 2, 3, 4, 5]);

    #[test]
    fn a_steady_error_is_learned_for_like_positions_only_and_fades() {
        let (mut corrections, p) = (CorrectionHistory::new(), Parameters::default());
        for _ in 0..200 {
            let error = 100 - corrections.of(Side::First, HERE, &p);
            corrections.learn(Side::First, HERE, error, Depth::plies(3));
        }
        let learned = corrections.of(Side::First, HERE, &p);
        assert!((90..=100).contains(&learned), "{learned}");
        let same_threats = corrections.of(Side::First, Context([0, 0, 0, 4, 5]), &p);
        assert!((1..learned).contains(&same_threats), "{same_threats}");
        assert_eq!(corrections.of(Side::First, Context([5, 4, 0, 2, 1]), &p), 0);
        assert_eq!(corrections.of(Side::Second, HERE, &p), 0);
        corrections.fade(8);
        assert!((corrections.of(Side::First, HERE, &p) - learned / 2).abs() <= 1);
    }

    #[test]
    fn no_run_of_errors_takes_an_entry_past_its_limit() {
        let mut corrections = CorrectionHistory::new();
        for error in [60_000, -60_000] {
            (0..500).for_each(|_| corrections.learn(Side::First, HERE, error, Depth::plies(80)));
            assert_eq!(i32::from(corrections.0[0][0][1]), error.signum() * LIMIT);
        }
    }
}
