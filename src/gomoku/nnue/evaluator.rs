//! A network arranged for one rule, so that a feature's vector is a single look-up.

use super::feature::{FEATURES_OF_A_CELL, Feature};
use super::head::Head;
use super::layout::{BLOCK, BYTE_ONE, ONE, Role, Shape};
use super::{Bucket, Family, Network, Table};
use crate::game::Side;
use crate::gomoku::Rule;
use crate::gomoku::flags::{LineContext, Neighbour, Patterns};
use crate::simd::{Block, Widest, with_instructions};
use crate::sys;
use std::sync::{Arc, Mutex, PoisonError};

/// Where a feature's vector is clipped, so that those of a cell add up within 16 bits. Training
/// ignores this, since its vectors stay far below.
const FEATURE_LIMIT: i16 = i16::MAX / FEATURES_OF_A_CELL as i16;

/// One block of channels: Black's view, then White's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(128))]
pub(super) struct Vector(pub(super) [Block; 2]);

/// One block of a context's vector: the owner's view in the lower bytes, and the other side's in the
/// upper. A position needs about sixty from all over their table, so their size decides the speed.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct ByteVector(pub(super) Block);

pub(crate) struct Evaluator {
    rule: Rule,
    file_bytes: usize,
    pub(super) blocks: usize,
    pub(super) patterns: &'static Patterns,
    /// Each feature's vector, block by block.
    pub(super) vectors: Vec<Vector>,
    /// The same for each [`LineContext`], and for each [`Neighbour`]. The owner's view comes first.
    pub(super) contexts: Vec<ByteVector>,
    pub(super) neighbours: Vec<Vector>,
    /// For each bucket. Only in renju do the sides differ, and then White's follow Black's.
    heads: Vec<Head>,
}

impl Evaluator {
    pub(crate) fn new(network: &Network, rule: Rule) -> Self {
        let weights = network.table(Family::of(rule));
        let (shape, patterns) = (weights.shape, Patterns::of(rule));
        let blocks = shape.blocks();
        let mut vectors = Vec::with_capacity(Feature::count(patterns) * blocks);
        sys::populate(vectors.spare_capacity_mut());
        // This is on the clock of a game's first move, so it gets the wider instructions too.
        with_instructions!(Widest::detect(), |_set| {
            for embeddings in Feature::embeddings(shape, rule).take(Feature::count(patterns)) {
                for block in 0..blocks {
                    let mut vector = Vector([[0; BLOCK]; 2]);
                    for (view, rows) in vector.0.iter_mut().zip(embeddings) {
                        for row in rows.into_iter().flatten() {
                            let row = weights.row(row + block);
                            view.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight);
                        }
                        *view = view.map(|sum| sum.clamp(-FEATURE_LIMIT, FEATURE_LIMIT));
                    }
                    vectors.push(vector);
                }
            }
        });
        let mut roles = Side::BOTH.map(|side| Role::of(rule, side)).to_vec();
        roles.dedup();
        let heads_of = |role| Bucket::all().map(move |bucket| Head::new(weights, role, bucket));
        Self {
            rule,
            file_bytes: network.bytes().len(),
            blocks,
            patterns,
            vectors,
            contexts: context_vectors(weights),
            neighbours: neighbour_vectors(weights),
            heads: roles.into_iter().flat_map(heads_of).collect(),
        }
    }

    /// The memory to set aside for it and the network's file. The tables count twice, since after
    /// a change of rule the allocator may keep the pages of the last ones.
    pub(crate) fn bytes(&self) -> usize {
        let vectors = size_of_val(&self.vectors[..])
            + size_of_val(&self.contexts[..])
            + size_of_val(&self.neighbours[..]);
        self.file_bytes + 2 * (vectors + self.heads.iter().map(Head::bytes).sum::<usize>())
    }

    #[inline]
    pub(super) fn head(&self, mover: Side, bucket: Bucket) -> &Head {
        let first = if mover == Side::First { 0 } else { self.heads.len() - Bucket::COUNT };
        &self.heads[first + bucket.index()]
    }

    /// That of the built-in network. Engines share it, and only the last rule's is kept for them:
    /// one for each rule would not fit a small memory limit.
    pub(crate) fn built_in(rule: Rule) -> Arc<Self> {
        static LATEST: Mutex<Option<Arc<Evaluator>>> = Mutex::new(None);
        let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|evaluator| evaluator.rule != rule);
        Arc::clone(latest.get_or_insert_with(|| Arc::new(Self::new(&Network::built_in(), rule))))
    }
}

fn context_vectors(weights: Table<'_>) -> Vec<ByteVector> {
    const STEP: i16 = (ONE / BYTE_ONE) as i16 * Network::FINENESS;
    let byte = |weight: i16| ((weight + STEP / 2) >> STEP.ilog2()).clamp(-127, 127);
    let rows = (0..LineContext::COUNT).map(|it| weights.shape.context_embeddings(it));
    table(weights.shape, rows, |rows| {
        let [lower, upper] = rows.map(|row| weights.fine_row(row));
        ByteVector(std::array::from_fn(|i| byte(lower[i]) & 0xFF | byte(upper[i]) << 8))
    })
}

fn neighbour_vectors(weights: Table<'_>) -> Vec<Vector> {
    let shape = weights.shape;
    let rows = (0..Neighbour::COUNT).map(|it| shape.neighbour_embeddings(it));
    let mut vectors = table(shape, rows, |rows| Vector(rows.map(|row| weights.row(row))));
    vectors[Neighbour::NONE.index() * shape.blocks()..][..shape.blocks()]
        .fill(Vector([[0; BLOCK]; 2]));
    vectors
}

/// Each block of some vectors, given the first rows of their views.
fn table<T>(
    shape: Shape,
    firsts: impl ExactSizeIterator<Item = [usize; 2]>,
    block_of: impl Fn([usize; 2]) -> T,
) -> Vec<T> {
    let mut table = Vec::with_capacity(firsts.len() * shape.blocks());
    sys::populate(table.spare_capacity_mut());
    for firsts in firsts {
        table.extend((0..shape.blocks()).map(|block| block_of(firsts.map(|first| first + block))));
    }
    table
}
