//! Scores as chances of winning. Nothing else outside the engine knows the scale of an estimate.

use crate::search::Score;

/// The estimate at which the odds of winning are e to 1.
pub(super) const ESTIMATE_PER_LOGIT: i32 = 250;
/// What an estimate always leaves to the other side, so that only a proof reads as certain.
const LEAST_CHANCE: f64 = 0.01;

/// The share of the point that the side with this score can expect, from 0 to 1. A draw counts as half.
pub fn win_chance(score: Score) -> f64 {
    match score {
        Score::Win(_) => 1.0,
        Score::Loss(_) => 0.0,
        Score::Draw => 0.5,
        Score::Estimate(value) => {
            LEAST_CHANCE
                + (1.0 - 2.0 * LEAST_CHANCE)
                    / (1.0 + (-f64::from(value) / f64::from(ESTIMATE_PER_LOGIT)).exp())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chances_rise_with_the_score_and_the_two_sides_share_one_point() {
        let estimates = [i32::MIN, -100, -1, 0, 1, 100, i32::MAX].map(Score::Estimate);
        let scores = [&[Score::Loss(8)][..], &estimates, &[Score::Win(9)]].concat();
        let chances: Vec<f64> = scores.into_iter().map(win_chance).collect();
        assert!(chances.is_sorted_by(|a, b| a < b), "{chances:?}");
        for (ours, theirs) in chances.iter().zip(chances.iter().rev()) {
            assert!((ours + theirs - 1.0).abs() < 1e-9, "{chances:?}");
        }
    }
}
