//! Fits the Gomoku network to self-play games.
//!
//! [`loader`] and [`targets`] turn games into a [`dataset`]. For each [`batch`] of it, [`model`]
//! finds the gradient of the [`loss`] in floating point. In each step of the [`descent`], [`adam`] then
//! moves the [`factors`], whose sums are the network's [`weights`]. Some of them lie in an [`eigenbasis`],
//! where it does better. The tables of a split network learn one after another.

mod adam;
mod batch;
mod checkpoint;
mod dataset;
mod dense;
mod descent;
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

use self::batch::{CHUNK, Chunk, Net, Pass, chunks};
use self::checkpoint::{Checkpoint, is_sound};
use self::dataset::ByRule;
use self::descent::Descent;
use self::loss::Loss;
use self::weights::Weights;
use super::games::rng_for;
use super::{Progress, fingerprint};
use crate::gomoku::Rule;
use crate::gomoku::nnue::layout::Shape;
use crate::gomoku::nnue::{Family, Network, Table};
use crate::storage::beside;
use rand::seq::SliceRandom;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const CHECKPOINT_EVERY: Duration = Duration::from_secs(20);
/// A larger set gets larger batches, which keep more threads busy, and about this many of them.
const STEPS_PER_EPOCH: usize = 2000;
/// The most samples on which a new shape is fitted to the outputs of the old. A resumed training
/// repeats that fitting, so it must be short.
const DISTILLED_SAMPLES: usize = 1 << 17;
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
    /// To be removed once the network is stored.
    pub(crate) checkpoints: Vec<PathBuf>,
}

/// What one table learns from.
struct Part<'a> {
    /// `None` if the table serves all rules.
    family: Option<Family>,
    base: Option<Table<'a>>,
    samples: ByRule,
    held_out: ByRule,
    chunks_per_batch: usize,
}

impl Training<'_> {
    /// Trains from the beginning, or from where the same training left its checkpoints. Those are
    /// beside `out`, the place for the network. Returns `None` if the time ran out first.
    pub(crate) fn run(&self, out: &Path) -> Result<Option<Trained>, Box<dyn Error>> {
        let (mut tables, mut held_out, mut checkpoints) = (Vec::new(), Loss::default(), Vec::new());
        for part in self.parts()? {
            if part.samples.iter().all(Vec::is_empty) {
                tables.push(self.first_weights(&part).rounded());
                continue;
            }
            let suffix = part.family.map_or(".part".into(), |it| format!(".{}.part", it.name()));
            let checkpoint = beside(out, &suffix);
            let Some((weights, loss)) = self.fit(&part, &checkpoint)? else { return Ok(None) };
            tables.push(weights.rounded());
            held_out += loss;
            checkpoints.push(checkpoint);
        }
        let network = match &tables[..] {
            [only] => only.clone(),
            each => Network::from_tables(Family::ALL.map(|it| each[it as usize].table(it))),
        };
        Ok(Some(Trained { network, held_out_loss: held_out.mean(), checkpoints }))
    }

    /// One for each table.
    fn parts(&self) -> Result<Vec<Part<'_>>, &'static str> {
        let [samples, held_out] = self.dataset.split();
        let all_chunks = chunks(&samples).len();
        if all_chunks == 0 {
            return Err("there are no games to learn from");
        }
        // A family with fewer games takes fewer steps. Smaller batches would make its weights noisier.
        let chunks_per_batch = (all_chunks / STEPS_PER_EPOCH).clamp(4, 64);
        let part = |family: Option<Family>| {
            let base = self.base.map(|base| base.table(family.unwrap_or(Family::Freestyle)));
            let is_own = |rule| family.is_none_or(|it| it == Family::of(Rule::ALL[rule]));
            let [samples, held_out] = [&samples, &held_out].map(|all| {
                std::array::from_fn(
                    |rule| if is_own(rule) { all[rule].clone() } else { Vec::new() },
                )
            });
            Part { family, base, samples, held_out, chunks_per_batch }
        };
        let is_split = self.base.is_some_and(Network::is_split);
        Ok(if is_split { Family::ALL.map(Some).map(part).into() } else { vec![part(None)] })
    }

    /// Trains one table. Returns it with its held-out loss, or `None` if the time ran out first.
    fn fit(
        &self,
        part: &Part<'_>,
        checkpoint: &Path,
    ) -> Result<Option<(Weights, Loss)>, Box<dyn Error>> {
        let Self { dataset, epochs, learning_rate, seed, progress, .. } = *self;
        let Part { family, ref samples, ref held_out, chunks_per_batch, .. } = *part;
        let name = family.map(|it| format!("{}, ", it.name())).unwrap_or_default();
        let steps_per_epoch = chunks(samples).len().div_ceil(chunks_per_batch);
        let mut descent =
            Descent::new(dataset, self.first_weights(part), chunks_per_batch, learning_rate);
        let (run, factors_in_version_1) = (&self.description(), descent.factors.in_version_1);
        let checkpoint =
            Checkpoint { path: checkpoint, run, steps_per_epoch, factors_in_version_1 };
        let mut held_out_loss = self.base.map(|_| descent.test(held_out)).unwrap_or_default();
        if let Some(loss) = held_out_loss.mean() {
            progress.note(&format!("{name}before training: on held-out games {loss}"));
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
            progress.begin(&format!("{name}epoch {epoch} of {epochs}"), steps.len());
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
            held_out_loss = descent.test(held_out);
            let tested =
                held_out_loss.mean().map_or("too few games to hold any out".into(), |loss| {
                    format!("on held-out games {loss}")
                });
            let trained = loss.mean().map(|loss| format!("{loss}; ")).unwrap_or_default();
            progress.note(&format!("{name}epoch {epoch}: {trained}{tested}"));
        }
        Ok(Some((descent.net.weights, held_out_loss)))
    }

    /// What the factors add to. A base of another shape is reshaped, and then fitted to its own
    /// former outputs, which is called distillation.
    fn first_weights(&self, part: &Part<'_>) -> Weights {
        const CHUNKS_PER_BATCH: usize = 8;
        let base = part.base.map_or_else(|| Weights::zero(self.shape), Weights::of);
        if base.shape == self.shape {
            return base;
        }
        let (rng, mut samples) = (&mut rng_for(self.seed, 0), part.samples.clone());
        let reshaped = base.reshaped(self.shape, rng);
        let mut descent =
            Descent::new(self.dataset, reshaped, CHUNKS_PER_BATCH, self.learning_rate);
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
