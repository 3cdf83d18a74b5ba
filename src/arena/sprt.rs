//! The sequential probability ratio test, which stops a match once the pairs decide between two
//! hypotheses.

use super::elo::{Moments, Pentanomial, expected_score};
use serde::Serialize;
use std::str::FromStr;

/// A test of "the first engine is `elo0` stronger" (H0) against "`elo1` stronger" (H1).
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Sprt {
    pub(super) elo0: f64,
    pub(super) elo1: f64,
    /// The chance of accepting H1 when H0 holds.
    alpha: f64,
    /// The chance of accepting H0 when H1 holds.
    beta: f64,
}

/// The hypothesis that a test accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(super) enum Hypothesis {
    H0,
    H1,
}

impl Sprt {
    /// The log-likelihood ratio, with the mean score of the pairs taken to be normal.
    pub(super) fn ratio(&self, pairs: Pentanomial) -> f64 {
        let Moments { count, mean, variance } = pairs.moments();
        let (null, alternative) = (expected_score(self.elo0), expected_score(self.elo1));
        count * (alternative - null) * (2.0 * mean - null - alternative) / (2.0 * variance)
    }

    /// Wald's bounds on the ratio.
    pub(super) fn bounds(&self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    /// How many more pairs the test is likely to need, if the ratio keeps its drift. It is the mean
    /// time in which a Brownian motion leaves the bounds.
    pub(super) fn pairs_to_go(&self, pairs: Pentanomial) -> f64 {
        let (Moments { count, variance, .. }, ratio) = (pairs.moments(), self.ratio(pairs));
        let spread = (expected_score(self.elo1) - expected_score(self.elo0)).powi(2) / variance;
        let (lower, upper) = self.bounds();
        // The distances to the bound that the ratio drifts towards, and to the other.
        let (ahead, behind) = match (upper - ratio, ratio - lower) {
            (up, down) if up <= 0.0 || down <= 0.0 => return 0.0,
            (up, down) if ratio > 0.0 => (up, down),
            (up, down) => (down, up),
        };
        let drift = ratio.abs() / count;
        let pull = 2.0 * drift / spread;
        if pull < 1e-6 {
            return ahead * behind / spread;
        }
        let arrives = (-pull * behind).exp_m1() / (-pull * (ahead + behind)).exp_m1();
        (arrives * ahead - (1.0 - arrives) * behind) / drift
    }

    pub(super) fn verdict(&self, pairs: Pentanomial) -> Option<Hypothesis> {
        let ((lower, upper), ratio) = (self.bounds(), self.ratio(pairs));
        match () {
            () if pairs == Pentanomial::default() => None,
            () if ratio >= upper => Some(Hypothesis::H1),
            () => (ratio <= lower).then_some(Hypothesis::H0),
        }
    }
}

impl FromStr for Sprt {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Result<Vec<f64>, _> =
            text.split(',').map(|part| part.trim().parse()).collect();
        let (elo0, elo1, alpha, beta) = match numbers.as_deref() {
            Ok(&[elo0, elo1]) => (elo0, elo1, 0.05, 0.05),
            Ok(&[elo0, elo1, alpha, beta]) => (elo0, elo1, alpha, beta),
            _ => return Err("expected ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA, such as 0,10"),
        };
        if !(-1000.0 <= elo0 && elo0 < elo1 && elo1 <= 1000.0) {
            Err("ELO0 must be below ELO1, and both within 1000 of zero")
        } else if [alpha, beta].iter().all(|chance| (1e-9..0.5).contains(chance)) {
            Ok(Self { elo0, elo1, alpha, beta })
        } else {
            Err("ALPHA and BETA must be above 0 and below 0.5")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::elo::tests::simulated_pairs;

    #[test]
    fn either_hypothesis_is_wrongly_rejected_about_5_times_in_100() {
        let sprt: Sprt = "0,20".parse().unwrap();
        for (elo, wrong) in [(0.0, Hypothesis::H1), (20.0, Hypothesis::H0)] {
            for (draws, bias) in [(0.0, 0.0), (0.2, 0.3)] {
                let verdict = |seed| {
                    let mut pairs = Pentanomial::default();
                    simulated_pairs(elo, draws, bias, seed).find_map(|pair| {
                        pairs += pair;
                        sprt.verdict(pairs)
                    })
                };
                let errors = (0..1000).filter(|&seed| verdict(seed) == Some(wrong)).count();
                println!("{elo} Elo, bias {bias}: {errors} of 1000");
                assert!((30..=68).contains(&errors), "{elo} Elo, bias {bias}: {errors} of 1000");
            }
        }
    }

    #[test]
    fn the_forecast_is_near_the_length_of_simulated_tests() {
        let sprt: Sprt = "0,20".parse().unwrap();
        // Two hundred pairs that score as +10 Elo does, and so favour neither hypothesis, and +21.
        for (so_far, elo) in [([47, 0, 100, 0, 53], 10.4), ([44, 0, 100, 0, 56], 20.9)] {
            let length = |seed| {
                let mut pairs = Pentanomial(so_far);
                let decides = |pair| {
                    pairs += pair;
                    sprt.verdict(pairs).is_some()
                };
                simulated_pairs(elo, 0.0, 0.0, seed).position(decides).unwrap() as f64
            };
            let mean = (0..300).map(length).sum::<f64>() / 300.0;
            let forecast = sprt.pairs_to_go(Pentanomial(so_far));
            assert!((0.85..1.15).contains(&(forecast / mean)), "{forecast} for {mean}");
        }
    }

    #[test]
    fn senseless_tests_are_refused() {
        for text in ["5", "10,0", "nan,5", "0,inf", "0,5,0,0.05", "0,5,0.5,0.5", "0,5,0.05"] {
            assert!(text.parse::<Sprt>().is_err(), "{text}");
        }
    }
}
