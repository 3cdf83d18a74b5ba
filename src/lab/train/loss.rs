//! The losses: cross-entropies of the value and of the policy.

use super::dataset::Target;
use crate::gomoku::nnue::Family;
use crate::gomoku::search::Bound;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::AddAssign;

/// The scale of the difference between the network's log-odds and a short search's.
const SEARCH_NOISE: f32 = 0.5;

/// Bounds are most of what is known of the positions that a search rates, so play gains from them.
/// They also push values away from even, and with much more weight the network grows overconfident.
/// That comes sooner in caro, where nearly half of the games are drawn.
fn bound_weight(family: Family) -> f32 {
    match family {
        Family::Freestyle | Family::Renju => 1.5,
        Family::Caro => 0.5,
    }
}

/// Sums over some samples.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Loss {
    pub(super) value: f64,
    pub(super) policy: f64,
    positions: u64,
    moves: u64,
    moves_guessed: u64,
}

/// Means over some samples.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct MeanLoss {
    value: f32,
    policy: f32,
    /// The share of the best moves that the policy ranks first.
    accuracy: f32,
}

pub(super) fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// The loss of log-odds against a probability, and its gradient.
fn cross_entropy(x: f32, target: f32) -> (f32, f32) {
    (x.max(0.0) + (-x.abs()).exp().ln_1p() - target * x, sigmoid(x) - target)
}

/// Turns logits into probabilities, and returns the logarithm of their divisor.
pub(super) fn softmax(logits: &mut [f32]) -> f32 {
    let most = logits.iter().copied().fold(f32::MIN, f32::max);
    // The floor keeps gradients clear of the slow, subnormal numbers.
    for x in &mut *logits {
        *x = (*x - most).max(-20.0).exp();
    }
    let sum: f32 = logits.iter().sum();
    for x in logits {
        *x /= sum;
    }
    most + sum.ln()
}

impl Loss {
    /// Adds the loss of a value, and returns its gradient.
    pub(super) fn add_value(&mut self, log_odds: f32, target: Target, family: Family) -> f32 {
        let (loss, gradient) = match target.bound {
            Bound::Exact => cross_entropy(log_odds, target.value),
            // Censored regression: the network is taught to say on which side of the bound the
            // value lies. The weight makes bounds near certainty count little, as exact values do.
            bound => {
                let margin = log_odds - (target.value / (1.0 - target.value)).ln();
                let is_above = f32::from(bound == Bound::Lower);
                let (loss, gradient) = cross_entropy(margin / SEARCH_NOISE, is_above);
                let weight = bound_weight(family) * target.value * (1.0 - target.value);
                (weight * loss * SEARCH_NOISE, weight * gradient)
            }
        };
        self.value += f64::from(loss);
        self.positions += 1;
        gradient
    }

    /// Adds the loss of a policy, and turns its logits into their gradient.
    pub(super) fn add_policy(&mut self, logits: &mut [f32], best: usize) {
        let best_logit = logits[best];
        self.moves_guessed += u64::from(logits.iter().all(|&logit| logit <= best_logit));
        self.policy += f64::from(softmax(logits) - best_logit);
        self.moves += 1;
        logits[best] -= 1.0;
    }

    /// `None` if there were no samples.
    pub(super) fn mean(self) -> Option<MeanLoss> {
        let moves = self.moves.max(1) as f64;
        (self.positions > 0).then(|| MeanLoss {
            value: (self.value / self.positions as f64) as f32,
            policy: (self.policy / moves) as f32,
            accuracy: (self.moves_guessed as f64 / moves) as f32,
        })
    }

    pub(super) fn is_finite(self) -> bool {
        (self.value + self.policy).is_finite()
    }
}

impl AddAssign for Loss {
    fn add_assign(&mut self, other: Self) {
        self.value += other.value;
        self.policy += other.policy;
        self.positions += other.positions;
        self.moves += other.moves;
        self.moves_guessed += other.moves_guessed;
    }
}

impl fmt::Display for MeanLoss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { value, policy, accuracy } = self;
        write!(f, "value {value:.4}, policy {policy:.3}, {:.1}% guessed", 100.0 * accuracy)
    }
}
