//! Gradient descent on one table of weights, from a base.

use super::adam::{Parameters, Step};
use super::batch::{Batches, Chunk, Net, Pass, chunks};
use super::dataset::{ByRule, Dataset};
use super::eigenbasis::Covariance;
use super::factors::Factors;
use super::loss::Loss;
use super::weights::Weights;
use crate::simd::Row;

/// The most gradients, each of two chunks, from which the eigenbasis is found.
const COVARIANCE_GRADIENTS: usize = 128;

pub(super) struct Descent<'a> {
    pub(super) factors: Factors,
    pub(super) parameters: Vec<Parameters>,
    pub(super) net: Net,
    gradient: Vec<Row>,
    batches: Batches<'a>,
    learning_rate: f32,
}

impl<'a> Descent<'a> {
    pub(super) fn new(
        dataset: &'a Dataset,
        base: Weights,
        chunks_per_batch: usize,
        learning_rate: f32,
    ) -> Self {
        let (gradient, net) = (vec![Row::ZERO; base.rows.len()], Net::new(base.clone()));
        let (factors, batches) = (Factors::new(base), Batches::new(dataset, chunks_per_batch));
        let parameters = factors.zeros();
        Self { factors, parameters, net, gradient, batches, learning_rate }
    }

    /// Learns from one batch: number `step` of `steps`, counted from one.
    pub(super) fn step(
        &mut self,
        batch: &[Chunk<'_>],
        pass: Pass<'_>,
        [step, steps, steps_per_epoch]: [usize; 3],
    ) -> Loss {
        // The rate has a short warm-up, and then falls in a straight line to nothing.
        let passed = step as f32 / (steps + 1) as f32;
        let step = Step::new(step, self.learning_rate * (passed * 50.0).min(1.0 - passed));
        let loss = self.batches.gradient(&self.net, batch, pass, &mut self.gradient);
        self.factors.descend(&mut self.parameters, &mut self.gradient, step, steps_per_epoch);
        self.factors.sum(&self.parameters, &mut self.net.weights);
        loss
    }

    /// Finds the eigenbasis at the first weights. A resumed training finds the same again.
    pub(super) fn precondition(&mut self, chunks: &[Chunk<'_>]) {
        self.factors.sum(&self.parameters, &mut self.net.weights);
        let mut covariance = Covariance::new(self.net.weights.shape);
        for batch in chunks.chunks(2).take(COVARIANCE_GRADIENTS) {
            self.batches.gradient(&self.net, batch, Pass::Learn, &mut self.gradient);
            covariance.add(&self.gradient);
        }
        if let Some(basis) = covariance.eigenbasis() {
            self.factors.set_basis(basis);
        }
    }

    pub(super) fn test(&mut self, samples: &ByRule) -> Loss {
        self.batches.loss(&self.net, &chunks(samples))
    }
}
