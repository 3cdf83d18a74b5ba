//! Elo differences and their 95% intervals.
//!
//! The two games of an opening are not independent: a lopsided opening gives each engine one win.
//! So the unit of the statistics is the pair, which scores 0, ½, 1, 1½ or 2 points: the
//! pentanomial model.

use std::fmt;
use std::ops::AddAssign;

/// The normal quantile that leaves 2.5% on each side.
pub(super) const Z_95: f64 = 1.959_964;

/// How many pairs of games gave an engine 0 to 4 half points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pentanomial(pub(crate) [u64; 5]);

/// A sample of pairs, each scored from 0 to 1.
pub(super) struct Moments {
    pub(super) count: f64,
    pub(super) mean: f64,
    pub(super) variance: f64,
}

impl Pentanomial {
    /// The same pairs, for the opponent.
    pub(super) fn reversed(mut self) -> Self {
        self.0.reverse();
        self
    }

    /// The moments with one lost pair and one won pair added. This is Agresti and Coull's "plus
    /// four": the variance is never zero, and a short run of like results is not taken for proof.
    pub(super) fn moments(mut self) -> Moments {
        self += Self([1, 0, 0, 0, 1]);
        let count = self.0.iter().sum::<u64>() as f64;
        let average = |of: &dyn Fn(f64) -> f64| {
            let terms = (0..5)
                .zip(self.0)
                .map(|(halves, pairs)| of(f64::from(halves) / 4.0) * pairs as f64);
            terms.sum::<f64>() / count
        };
        let mean = average(&|score| score);
        Moments { count, mean, variance: average(&|score| (score - mean).powi(2)) }
    }
}

impl AddAssign for Pentanomial {
    fn add_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(count, more)| *count += more);
    }
}

/// The share of the points that an Elo difference predicts.
pub(super) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

/// No finite difference predicts all the points, or none.
fn elo_of(score: f64) -> Option<f64> {
    (0.0 < score && score < 1.0).then(|| -400.0 * (1.0 / score - 1.0).log10())
}

/// An Elo difference with its 95% interval. `None` is unbounded.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Elo {
    pub(crate) estimate: Option<f64>,
    pub(crate) low: Option<f64>,
    pub(crate) high: Option<f64>,
}

impl Elo {
    /// `score` is the share of the points in all games, even one that lacks its return game.
    pub(crate) fn new(score: f64, pairs: Pentanomial) -> Self {
        let Moments { count, mean, variance } = pairs.moments();
        let margin =
            if pairs == Pentanomial::default() { 1.0 } else { Z_95 * (variance / count).sqrt() };
        let (low, high) = ((mean - margin).min(score), (mean + margin).max(score));
        Self { estimate: elo_of(score), low: elo_of(low), high: elo_of(high) }
    }
}

impl fmt::Display for Elo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [estimate, low, high] =
            [self.estimate, self.low, self.high].map(|elo| elo.map(|elo| elo.round() as i32));
        match estimate {
            Some(estimate) => write!(f, "{estimate:+} ")?,
            None => f.write_str("unbounded ")?,
        }
        match (low, high) {
            (Some(low), Some(high)) => write!(f, "({low:+} to {high:+})"),
            // After a number, "or more" would seem to speak of that number.
            (Some(low), None) if estimate.is_some() => write!(f, "({low:+} to no upper bound)"),
            (None, Some(high)) if estimate.is_some() => write!(f, "(no lower bound to {high:+})"),
            (Some(low), None) => write!(f, "({low:+} or more)"),
            (None, Some(high)) => write!(f, "({high:+} or less)"),
            (None, None) => f.write_str("(too few games)"),
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    /// Pairs between engines that are exactly `elo` apart. Each opening shifts the expected score
    /// by `bias`, up in one game and down in the other.
    pub(in crate::arena) fn simulated_pairs(
        elo: f64,
        draws: f64,
        bias: f64,
        seed: u64,
    ) -> impl Iterator<Item = Pentanomial> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        std::iter::repeat_with(move || {
            let halves = [bias, -bias].map(|shift| {
                let (luck, wins) = (rng.random::<f64>(), expected_score(elo) + shift - draws / 2.0);
                usize::from(luck < wins) + usize::from(luck < wins + draws)
            });
            let mut pair = Pentanomial::default();
            pair.0[halves[0] + halves[1]] = 1;
            pair
        })
    }

    #[test]
    fn known_results_read_as_they_should() {
        let text = |score, pairs| Elo::new(score, Pentanomial(pairs)).to_string();
        assert_eq!(text(0.6, [0, 1, 1, 3, 0]), "+70 (-119 to +250)");
        assert_eq!(text(1.0, [0, 0, 0, 0, 5]), "unbounded (+69 or more)");
        assert_eq!(text(0.0, [5, 0, 0, 0, 0]), "unbounded (-69 or less)");
        assert_eq!(text(0.5, [0, 0, 5, 0, 0]), "+0 (-146 to +146)");
        assert_eq!(text(0.75, [0, 0, 1, 0, 1]), "+191 (-221 to no upper bound)");
        assert_eq!(text(0.25, [1, 0, 1, 0, 0]), "-191 (no lower bound to +221)");
        assert_eq!(text(1.0, [0; 5]), "unbounded (too few games)");
    }

    #[test]
    fn the_interval_holds_the_true_strength_95_times_in_100() {
        for (elo, draws, bias, length) in [
            (0.0, 0.0, 0.0, 50),
            (70.0, 0.3, 0.0, 50),
            (30.0, 0.05, 0.35, 200),
            (-250.0, 0.1, 0.1, 100),
            (100.0, 0.0, 0.0, 10),
        ] {
            let holds = |&seed: &u64| {
                let mut pairs = Pentanomial::default();
                simulated_pairs(elo, draws, bias, seed).take(length).for_each(|pair| pairs += pair);
                let halves: u64 = (0..).zip(pairs.0).map(|(halves, count)| halves * count).sum();
                let Elo { low, high, .. } = Elo::new(halves as f64 / 4.0 / length as f64, pairs);
                low.is_none_or(|low| low <= elo) && high.is_none_or(|high| elo <= high)
            };
            let held = (0..2000).filter(holds).count();
            println!("{elo} Elo, {length} pairs: {held} of 2000");
            assert!((1870..=1945).contains(&held), "{elo} Elo: {held} of 2000");
        }
    }
}
