//! Fits the Gomoku network to self-play games.
//!
//! [`loader`] and [`targets`] turn games into a [`dataset`]. For each [`batch`] of it, [`model`]
//! finds the gradient of the [`loss`] in floating point. [`adam`] then moves the [`factors`], whose
//! sums are the network's [`weights`]. Some of them lie in an [`eigenbasis`], where it does better.

mod adam;
mod batch;
mod checkpoint;
mod dataset;
mod dense;
mod eigenbasis;
mod factors;
mod loader;
mod loss;
mod model;
mod slots;
mod targets;
#[cfg(test)]
mod tests;
mod weights;

pub(crate) use self::{dataset::Dataset, loader::check_game, loss::MeanLoss};

use self::adam::{Parameters, Step};
use self::batch::{Batches, CHUNK, Chunk, Net, Pass, chunks};
use self::checkpoint::{Checkpoint, is_sound};
use self::dataset::ByRule;
use self::eigenbasis::Covariance;
use self::factors::Factors;
use self::loss::Loss;
use self::weights::Weights;
use super::games::rng_for;
use super::{Progress, fingerprint};
use crate::gomoku::nnue::Network;
use crate::gomoku::nnue::layout::Shape;
use crate::simd::Row;
use rand::seq::SliceRandom;
use std::path::Path;
use std::time::{Duration, Instant};

const CHECKPOINT_EVERY: Duration = Duration::from_secs(20);
/// A larger set gets larger batches, which keep more threads busy, and about this many of them.
const STEPS_PER_EPOCH: usize = 2000;
/// The most samples on which a new shape is fitted to the outputs of the old. A resumed training
/// repeats that fitting, so it must be short.
const DISTILLED_SAMPLES: usize = 1 << 17;
/// The most gradients, each of two chunks, from which the eigenbasis is found.
const COVARIANCE_GRADIENTS: usize = 128;
/// The samples of so many chunks are sorted by bucket. A chunk then needs only a few heads, which
/// stay in the processor's cache.
const SORTED_CHUNKS: usize = 8;

pub(crate) struct Training<'a> {
    pub(crate) dataset: &'a Dataset,
    /// The network to go on from. Without one, the first weights are random.
    pub(crate) base: Option<&'a Network>,
    pub(crate) shape: Shape,
    pub(crate) epochs: usize,
    pub(crate) learning_rate: f32,
    pub(crate) seed: u64,
    pub(crate) progress: &'a dyn Progress,
}

pub(crate) struct Trained {
    pub(crate) network: Network,
    /// `None` if there are too few games to hold any out.
    pub(crate) held_out_loss: Option<MeanLoss>,
}

/// Gradient descent, from a base.
struct Descent<'a> {
    factors: Factors,
    parameters: Vec<Parameters>,
    net: Net,
    gradient: Vec<Row>,
    batches: Batches<'a>,
    learning_rate: f32,
}

impl<'a> Descent<'a> {
    fn new(training: &Training<'a>, base: Weights, chunks_per_batch: usize) -> Self {
        let (gradient, net) = (vec![Row::ZERO; base.rows.len()], Net::new(base.clone()));
        let (factors, batches) =
            (Factors::new(base), Batches::new(training.dataset, chunks_per_batch));
        let (parameters, learning_rate) = (factors.zeros(), training.learning_rate);
        Self { factors, parameters, net, gradient, batches, learning_rate }
    }

    /// Learns from one batch: number `step` of `steps`, counted from one.
    fn step(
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
    fn precondition(&mut self, chunks: &[Chunk<'_>]) {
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

    fn test(&mut self, samples: &ByRule) -> Option<MeanLoss> {
        self.batches.loss(&self.net, &chunks(samples)).mean()
    }
}

impl Training<'_> {
    /// Trains from the beginning, or from where the same training left `checkpoint`. Returns `None`
    /// if the time ran out first.
    pub(crate) fn run(
        &self,
        checkpoint: &Path,
    ) -> Result<Option<Trained>, Box<dyn std::error::Error>> {
        let Self { epochs, seed, progress, .. } = *self;
        let [samples, held_out] = self.dataset.split();
        let all_chunks = chunks(&samples).len();
        if all_chunks == 0 {
            return Err("there are no games to learn from".into());
        }
        let chunks_per_batch = (all_chunks / STEPS_PER_EPOCH).clamp(4, 64);
        let steps_per_epoch = all_chunks.div_ceil(chunks_per_batch);
        let mut descent = Descent::new(self, self.first_weights(&samples), chunks_per_batch);
        let (run, factors_in_version_1) = (&self.description(), descent.factors.in_version_1);
        let checkpoint =
            Checkpoint { path: checkpoint, run, steps_per_epoch, factors_in_version_1 };
        let mut held_out_loss = self.base.and_then(|_| descent.test(&held_out));
        if let Some(loss) = held_out_loss {
            progress.note(&format!("before training: on held-out games {loss}"));
        }
        if self.base.is_none() {
            descent.parameters = descent.factors.random(&mut rng_for(seed, 0));
        }
        descent.precondition(&shuffled(self.dataset, &mut samples.clone(), &mut rng_for(seed, 0)));
        let done = checkpoint.read(&mut descent.parameters)?;
        descent.factors.sum(&descent.parameters, &mut descent.net.weights);
        let mut saved = Instant::now();
        for epoch in (done / steps_per_epoch + 1).min(epochs)..=epochs {
            let (mut samples, mut loss) = (samples.clone(), Loss::default());
            let order = shuffled(self.dataset, &mut samples, &mut rng_for(seed, epoch));
            let steps = ((epoch - 1) * steps_per_epoch + 1..).zip(order.chunks(chunks_per_batch));
            let steps: Vec<_> = steps.filter(|&(step, _)| step > done).collect();
            progress.begin(&format!("epoch {epoch} of {epochs}"), steps.len());
            for (step, batch) in steps {
                loss += descent.step(
                    batch,
                    Pass::Learn,
                    [step, epochs * steps_per_epoch, steps_per_epoch],
                );
                progress.advance();
                let (is_last, must_stop) = (step % steps_per_epoch == 0, progress.is_out_of_time());
                if is_last || must_stop || saved.elapsed() > CHECKPOINT_EVERY {
                    if !(loss.is_finite() && descent.parameters.iter().all(is_sound)) {
                        return Err("the training has diverged; try a lower --learning-rate".into());
                    }
                    checkpoint.write(step, &descent.parameters)?;
                    saved = Instant::now();
                }
                if must_stop {
                    return Ok(None);
                }
            }
            held_out_loss = descent.test(&held_out);
            let tested = held_out_loss.map_or("too few games to hold any out".into(), |loss| {
                format!("on held-out games {loss}")
            });
            let trained = loss.mean().map(|loss| format!("{loss}; ")).unwrap_or_default();
            progress.note(&format!("epoch {epoch}: {trained}{tested}"));
        }
        Ok(Some(Trained { network: descent.net.weights.rounded(), held_out_loss }))
    }

    /// What the factors add to. A base of another shape is reshaped, and then fitted to its own
    /// former outputs, which is called distillation.
    fn first_weights(&self, samples: &ByRule) -> Weights {
        const CHUNKS_PER_BATCH: usize = 8;
        let base = self.base.map_or_else(|| Weights::zero(self.shape), Weights::of);
        if base.shape == self.shape {
            return base;
        }
        let (rng, mut samples) = (&mut rng_for(self.seed, 0), samples.clone());
        let mut descent = Descent::new(self, base.reshaped(self.shape, rng), CHUNKS_PER_BATCH);
        let (teacher, mut order) = (Net::new(base), shuffled(self.dataset, &mut samples, rng));
        order.truncate(DISTILLED_SAMPLES / CHUNK);
        let steps = order.len().div_ceil(CHUNKS_PER_BATCH);
        self.progress.begin(&format!("fitting width {}", self.shape.width()), steps);
        for (step, batch) in (1..).zip(order.chunks(CHUNKS_PER_BATCH)) {
            descent.step(batch, Pass::Distil(&teacher), [step, steps, steps]);
            self.progress.advance();
        }
        descent.net.weights
    }

    /// All that decides the training, in words.
    fn description(&self) -> String {
        let Self { epochs, learning_rate, seed, .. } = self;
        let (rows, games) = (self.shape.end_of_roles(), self.dataset.summary());
        let base = self.base.map(|base| format!(", from network {}", fingerprint(base)));
        let base = base.unwrap_or_default();
        format!("{epochs} epochs at {learning_rate}, seed {seed}, {rows} rows, {games}{base}")
    }
}

/// Every sample once, in random order.
fn shuffled<'a>(
    dataset: &Dataset,
    samples: &'a mut ByRule,
    rng: &mut impl rand::Rng,
) -> Vec<Chunk<'a>> {
    for samples in &mut *samples {
        samples.shuffle(rng);
        for some in samples.chunks_mut(SORTED_CHUNKS * CHUNK) {
            some.sort_by_cached_key(|&index| dataset.bucket_of(index).index());
        }
    }
    let mut order = chunks(samples);
    order.shuffle(rng);
    order
}
