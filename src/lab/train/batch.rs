//! The loss and the gradient of a batch of samples, computed on all threads.
//!
//! A batch is made of chunks. One thread works through a chunk, and the chunks' gradients are added
//! in order, so the sum does not depend on the number of threads.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]

use super::dataset::{ByRule, Dataset, Sample, Target};
use super::loss::{Loss, sigmoid, softmax};
use super::model::Model;
use super::slots::RuleWeights;
use super::weights::Weights;
use crate::gomoku::Rule;
use crate::gomoku::flags::CellSet;
use crate::gomoku::nnue::layout::Embeddings;
use crate::gomoku::nnue::{Family, Feature, Input};
use crate::gomoku::search::Bound;
use crate::simd::{Floats, Row, Widest, with_instructions};
use rayon::prelude::*;

pub(super) const CHUNK: usize = 256;
/// How much the value's loss counts beside the policy's, whose gradient is much the larger.
pub(super) const VALUE_WEIGHT: f32 = 9.0;
/// A move that caused a cutoff is only the first that was good enough, and so most often the policy's
/// own favourite. Were it taken for the best move, the policy would grow ever sharper. So it counts
/// less, and is compared with logits that are already sharpened.
const CUTOFF_WEIGHT: f32 = 0.3;
const CUTOFF_SHARPNESS: f32 = 1.4;

/// Some samples under one rule.
pub(super) type Chunk<'a> = (Rule, &'a [u32]);

pub(super) fn chunks(samples: &ByRule) -> Vec<Chunk<'_>> {
    let of_rule = Rule::ALL.iter().zip(samples);
    of_rule.flat_map(|(&rule, all)| all.chunks(CHUNK).map(move |chunk| (rule, chunk))).collect()
}

/// Weights, with the look-up from each rule's features to them.
pub(super) struct Net {
    pub(super) weights: Weights,
    embeddings: Vec<Vec<Embeddings>>,
}

impl Net {
    pub(super) fn new(weights: Weights) -> Self {
        let of_rule = |&rule| Feature::embeddings(weights.shape, rule).collect();
        Self { embeddings: Rule::ALL.iter().map(of_rule).collect(), weights }
    }

    pub(super) fn under(&self, rule: Rule) -> RuleWeights<'_> {
        RuleWeights { weights: &self.weights, rule, embeddings: &self.embeddings[rule as usize] }
    }
}

/// What a pass over samples is for.
#[derive(Clone, Copy)]
pub(super) enum Pass<'a> {
    /// The loss alone.
    Test,
    /// The gradient of the loss against the samples' targets.
    Learn,
    /// The gradient of the loss against the outputs of this teacher.
    Distil(&'a Net),
}

/// The working memory for one chunk.
#[derive(Default)]
struct Worker {
    input: Input,
    model: Model,
    teacher: Model,
    loss: Loss,
}

pub(super) struct Batches<'a> {
    dataset: &'a Dataset,
    pub(super) instructions: Widest,
    workers: Vec<Worker>,
}

impl<'a> Batches<'a> {
    /// For batches of up to `most_chunks`.
    pub(super) fn new(dataset: &'a Dataset, most_chunks: usize) -> Self {
        let workers = (0..most_chunks).map(|_| Worker::default()).collect();
        Self { dataset, instructions: Widest::detect(), workers }
    }

    /// The loss of any number of chunks.
    pub(super) fn loss(&mut self, net: &Net, chunks: &[Chunk<'_>]) -> Loss {
        let mut loss = Loss::default();
        for batch in chunks.chunks(self.workers.len()) {
            loss += self.run(net, batch, Pass::Test);
        }
        loss
    }

    /// Sets `gradient` to that of one batch, and returns the batch's loss.
    pub(super) fn gradient(
        &mut self,
        net: &Net,
        batch: &[Chunk<'_>],
        pass: Pass<'_>,
        gradient: &mut [Row],
    ) -> Loss {
        let loss = self.run(net, batch, pass);
        gradient.fill(Row::ZERO);
        for (worker, &(rule, _)) in self.workers.iter().zip(batch) {
            let weights = net.under(rule);
            with_instructions!(self.instructions, |v| worker
                .model
                .slots
                .add_gradient_to(v, weights, gradient));
        }
        loss
    }

    fn run(&mut self, net: &Net, batch: &[Chunk<'_>], pass: Pass<'_>) -> Loss {
        let (dataset, instructions) = (self.dataset, self.instructions);
        self.workers.par_iter_mut().zip(batch).with_max_len(1).for_each(|(worker, &chunk)| {
            with_instructions!(instructions, |v| worker.run(v, dataset, net, chunk, pass));
        });
        let mut loss = Loss::default();
        self.workers[..batch.len()].iter().for_each(|worker| loss += worker.loss);
        loss
    }
}

impl Worker {
    #[inline(always)]
    fn run(
        &mut self,
        v: impl Floats,
        dataset: &Dataset,
        net: &Net,
        (rule, samples): Chunk<'_>,
        pass: Pass<'_>,
    ) {
        let (weights, family) = (net.under(rule), Family::of(rule));
        self.loss = Loss::default();
        self.model.slots.begin(weights);
        if let Pass::Distil(teacher) = pass {
            self.teacher.slots.begin(teacher.under(rule));
        }
        for &index in samples {
            let (mut sample, choices) = dataset.unpack(index, &mut self.input);
            let mover = sample.mover;
            if let Pass::Distil(teacher) = pass {
                sample.target = self.teachers_target(v, teacher.under(rule), sample, &choices);
            }
            let value = self.model.value(v, weights, &self.input, mover, sample.bucket);
            let value_gradient = VALUE_WEIGHT * self.loss.add_value(value, sample.target, family);
            let best = choices.iter().position(|cell| Some(cell) == sample.target.best_move);
            if let Some(best) = best {
                let is_exact = sample.target.bound == Bound::Exact;
                let (policy_weight, sharpness) =
                    if is_exact { (1.0, 1.0) } else { (CUTOFF_WEIGHT, CUTOFF_SHARPNESS) };
                self.model.set_policy(v, weights, &choices);
                self.model.policy.iter_mut().for_each(|logit| *logit *= sharpness);
                self.loss.add_policy(&mut self.model.policy, best);
                self.model
                    .policy
                    .iter_mut()
                    .for_each(|gradient| *gradient *= sharpness * policy_weight);
                if let Pass::Distil(_) = pass {
                    // The target is all of the teacher's policy, and not its best move alone.
                    self.model.policy[best] += 1.0;
                    self.model
                        .policy
                        .iter_mut()
                        .zip(&self.teacher.policy)
                        .for_each(|(g, t)| *g -= t);
                }
            }
            if !matches!(pass, Pass::Test) {
                self.model.backward(v, weights, mover, value_gradient, best.map(|_| &choices));
            }
        }
    }

    /// The teacher's value and best move. Its whole policy is left in `teacher`.
    #[inline(always)]
    fn teachers_target(
        &mut self,
        v: impl Floats,
        weights: RuleWeights<'_>,
        sample: Sample,
        choices: &CellSet,
    ) -> Target {
        let value =
            sigmoid(self.teacher.value(v, weights, &self.input, sample.mover, sample.bucket));
        self.teacher.set_policy(v, weights, choices);
        softmax(&mut self.teacher.policy);
        let best = choices.iter().zip(&self.teacher.policy).max_by(|a, b| a.1.total_cmp(b.1));
        Target { value, bound: Bound::Exact, best_move: best.map(|(cell, _)| cell) }
    }
}
