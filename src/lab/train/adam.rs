//! The optimiser: Adam, with weight decay kept apart from the gradient.

use super::rows::{Row, ZERO};

const MOMENTUM: f32 = 0.9;
const MEMORY: f32 = 0.999;
/// In units of a batch's summed gradient. It slows the rows that few positions reach.
const EPSILON: f32 = 1e-2;

pub(super) struct Adam {
    pub(super) values: Vec<Row>,
    pub(super) means: Vec<Row>,
    pub(super) squares: Vec<Row>,
}

impl Adam {
    pub(super) fn new(values: Vec<Row>) -> Self {
        let zeros = vec![ZERO; values.len()];
        Self { values, means: zeros.clone(), squares: zeros }
    }

    /// Steps are counted from one. `decays` has each row's pull towards zero.
    #[allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]
    #[inline(always)]
    pub(super) fn step(&mut self, gradient: &[Row], step: usize, rate: f32, decays: &[f32]) {
        // Without it the averages of idle rows would fade into the slow, subnormal numbers.
        const FLOOR: f32 = 1e-12;
        let [mean_scale, square_scale] =
            [MOMENTUM, MEMORY].map(|b| 1.0 / (1.0 - b.powi(step as i32)));
        for (row, (gradient, decay)) in gradient.iter().zip(decays).enumerate() {
            let (values, means, squares) =
                (&mut self.values[row], &mut self.means[row], &mut self.squares[row]);
            for i in 0..values.len() {
                let slope = gradient[i] + FLOOR;
                means[i] = MOMENTUM * means[i] + (1.0 - MOMENTUM) * slope;
                squares[i] = MEMORY * squares[i] + (1.0 - MEMORY) * slope * slope;
                let push = means[i] * mean_scale / ((squares[i] * square_scale).sqrt() + EPSILON);
                values[i] -= rate * (push + decay * values[i]);
            }
        }
    }
}
