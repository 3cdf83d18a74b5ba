//! Fits the Gomoku network to self-play games.
//!
//! Training works in floating point, on [`factors`] whose sums are the network's rows. The result is
//! rounded to integers at the end.

mod adam;
mod checkpoint;
mod factors;
mod lessons;
mod model;
mod rows;
#[cfg(test)]
mod tests;

pub(crate) use lessons::Lessons;

use self::adam::Adam;
use self::checkpoint::Checkpoint;
use self::factors::Factors;
use self::lessons::Lesson;
use self::model::{Loss, Model};
use self::rows::Row;
use super::Progress;
use super::games::chance_for;
use crate::arena::derived_seed;
use crate::gomoku::Rule;
use crate::gomoku::nnue::Network;
use crate::gomoku::nnue::layout::ROWS;
use crate::record::FileError;
use crate::simd::{Widest, with_instructions};
use rand::seq::SliceRandom;
use std::path::Path;

const BATCH: usize = 1024;

pub(crate) struct Training<'a> {
    pub(crate) lessons: &'a Lessons,
    /// The network to go on from. Without one, the first weights are random.
    pub(crate) base: Option<&'a Network>,
    pub(crate) epochs: usize,
    pub(crate) learning_rate: f32,
    pub(crate) seed: u64,
    pub(crate) progress: &'a dyn Progress,
}

impl Training<'_> {
    /// Trains from the beginning, or from where the same training left `checkpoint`.
    pub(crate) fn run(&self, checkpoint: &Path) -> Result<Network, FileError> {
        let Self { lessons, base, epochs, learning_rate, seed, progress } = *self;
        let factors = Factors::new(base);
        let checkpoint = Checkpoint { path: checkpoint, run: &self.description() };
        let mut adam = Adam::new(factors.first_values(&mut chance_for(seed, 0)));
        let done = checkpoint.read(&mut adam)?;
        let mut models: Vec<_> = Rule::ALL.iter().copied().map(Model::new).collect();
        if let Some(base) = base {
            let held_out = self.held_out_loss(&mut models, &rows::of(base));
            progress.note(&format!("before training: on held-out games {held_out}"));
        }
        for epoch in done + 1..=epochs {
            let mut shuffled: Vec<_> =
                lessons.for_training.iter().map(|l| l.iter().collect()).collect();
            let batches = batches(&mut shuffled, &mut chance_for(seed, epoch));
            progress.begin(&format!("epoch {epoch} of {epochs}"), batches.len());
            let (mut loss, decays) = (Loss::default(), factors.decays(batches.len()));
            for (index, (rule, batch)) in batches.iter().enumerate() {
                let step = (epoch - 1) * batches.len() + index + 1;
                let rate = learning_rate * schedule(step, epochs * batches.len());
                with_instructions!(Widest::detect(), |_set| {
                    let model = &mut models[*rule as usize];
                    model.load(factors.sums(&adam.values));
                    for lesson in *batch {
                        model.learn(lesson, &mut loss);
                    }
                    adam.step(&factors.share(model.gradient()), step, rate, &decays);
                    factors.constrain(&mut adam.values);
                });
                progress.advance();
            }
            let held_out = self.held_out_loss(&mut models, &factors.sums(&adam.values));
            progress.note(&format!("epoch {epoch}: {loss}; on held-out games {held_out}"));
            checkpoint.write(epoch, &adam)?;
        }
        Ok(rows::rounded(&factors.sums(&adam.values)))
    }

    /// All that decides the training, in words.
    fn description(&self) -> String {
        let Self { epochs, learning_rate, seed, .. } = self;
        let games = self.lessons.summary();
        let base = self.base.map(|base| format!(", from network {:016x}", checksum(base.bytes())));
        let base = base.unwrap_or_default();
        format!("{epochs} epochs at {learning_rate}, seed {seed}, {ROWS} rows, {games}{base}")
    }

    fn held_out_loss(&self, models: &mut [Model], table: &[Row]) -> Loss {
        let mut loss = Loss::default();
        for (model, lessons) in models.iter_mut().zip(&self.lessons.held_out) {
            model.load(table.to_vec());
            for lesson in lessons {
                model.test(lesson, &mut loss);
            }
        }
        loss
    }
}

/// The standard library's hash may change with the compiler, and a checkpoint must outlast that.
fn checksum(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |sum, &byte| derived_seed(sum, byte.into()))
}

/// Every lesson once, in random order. Those of one batch share a rule.
fn batches<'a, 'l>(
    by_rule: &'a mut [Vec<&'l Lesson>],
    chance: &mut impl rand::Rng,
) -> Vec<(Rule, &'a [&'l Lesson])> {
    let mut batches = Vec::new();
    for (&rule, lessons) in Rule::ALL.iter().zip(by_rule) {
        lessons.shuffle(chance);
        batches.extend(lessons.chunks(BATCH).map(|batch| (rule, batch)));
    }
    batches.shuffle(chance);
    batches
}

/// The share of the learning rate at a step: a short rise, then a straight fall to nothing.
fn schedule(step: usize, steps: usize) -> f32 {
    let passed = step as f32 / (steps + 1) as f32;
    (passed * 50.0).min(1.0 - passed)
}
