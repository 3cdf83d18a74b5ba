//! The optimiser: `AdamW`, which is Adam with weight decay kept apart from the gradient.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]

use crate::simd::Row;

const BETA_1: f32 = 0.9;
const BETA_2: f32 = 0.999;
/// In units of a batch's summed gradient. It slows the rows that few positions reach.
const EPSILON: f32 = 0.01;

/// A row of parameters, with the running means of their gradient and of its square.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Parameters {
    pub(super) values: Row,
    pub(super) means: Row,
    pub(super) squares: Row,
}

/// One update of all parameters.
#[derive(Clone, Copy)]
pub(super) struct Step {
    rate: f32,
    /// They make up for the running means' start at zero.
    bias_corrections: [f32; 2],
}

impl Step {
    /// Steps are counted from one.
    pub(super) fn new(number: usize, rate: f32) -> Self {
        let bias_corrections = [BETA_1, BETA_2].map(|beta| 1.0 / (1.0 - beta.powi(number as i32)));
        Self { rate, bias_corrections }
    }

    /// `decay` is the row's pull towards zero.
    #[inline(always)]
    pub(super) fn apply(self, row: &mut Parameters, gradient: &Row, decay: f32) {
        // Without it the means of idle rows would fade into the slow, subnormal numbers.
        const FLOOR: f32 = 1e-12;
        let Parameters { values: Row(values), means: Row(means), squares: Row(squares) } = row;
        let [mean_scale, square_scale] = self.bias_corrections;
        for i in 0..values.len() {
            let gradient = gradient.0[i] + FLOOR;
            means[i] = BETA_1 * means[i] + (1.0 - BETA_1) * gradient;
            squares[i] = BETA_2 * squares[i] + (1.0 - BETA_2) * gradient * gradient;
            let push = means[i] * mean_scale / ((squares[i] * square_scale).sqrt() + EPSILON);
            values[i] -= self.rate * (push + decay * values[i]);
        }
    }
}
