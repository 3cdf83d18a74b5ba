//! The weights that some positions under one rule use, and their summed gradient.
//!
//! Those positions have only a fraction of all features. Each gets a slot when it is first met, so
//! that the vectors in use lie close together in the cache. Heads get theirs in the same way.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]

use super::dense::add_scaled;
use super::weights::Weights;
use crate::gomoku::Rule;
use crate::gomoku::nnue::layout::{Embeddings, Role};
use crate::gomoku::nnue::{Bucket, Feature};
use crate::simd::{Floats, Row};
use std::ops::Range;

const NO_SLOT: u32 = u32::MAX;

/// The weights, as one rule uses them.
#[derive(Clone, Copy)]
pub(super) struct RuleWeights<'a> {
    pub(super) weights: &'a Weights,
    pub(super) rule: Rule,
    /// For each feature.
    pub(super) embeddings: &'a [Embeddings],
}

#[derive(Default)]
pub(super) struct Slots {
    /// By feature, the first row of its vector.
    firsts: Vec<u32>,
    /// By slot.
    features: Vec<Feature>,
    /// By slot: the blocks of its first view, and then those of its second.
    pub(super) vectors: Vec<Row>,
    pub(super) vector_gradients: Vec<Row>,
    /// By a head's slot.
    head_kinds: Vec<(Role, Bucket)>,
    pub(super) heads: Vec<Row>,
    pub(super) head_gradients: Vec<Row>,
}

impl Slots {
    /// Forgets the gradient, and the vectors, which the next weights will change.
    pub(super) fn begin(&mut self, weights: RuleWeights<'_>) {
        self.features.drain(..).for_each(|feature| self.firsts[feature.index()] = NO_SLOT);
        self.firsts.resize(weights.embeddings.len(), NO_SLOT);
        self.vectors.clear();
        self.vector_gradients.clear();
        self.head_kinds.clear();
        self.heads.clear();
        self.head_gradients.clear();
    }

    /// The first row of a feature's vector. A new one is there only after [`fill`](Self::fill).
    #[inline(always)]
    pub(super) fn vector_of(&mut self, feature: Feature, rows: usize) -> u32 {
        let first = &mut self.firsts[feature.index()];
        if *first == NO_SLOT {
            *first = (self.features.len() * rows) as u32;
            self.features.push(feature);
        }
        *first
    }

    /// Computes the new vectors. Done all at once, their waits for the cache overlap.
    #[inline(always)]
    pub(super) fn fill(&mut self, v: impl Floats, weights: RuleWeights<'_>) {
        let blocks = weights.weights.shape.blocks();
        for feature in &self.features[self.vectors.len() / (2 * blocks)..] {
            for view in &weights.embeddings[feature.index()] {
                for block in 0..blocks {
                    let mut sum = v.splat(0.0);
                    for row in view.iter().flatten() {
                        sum = v.plus(sum, v.load_row(&weights.weights.rows[row + block]));
                    }
                    self.vectors.push(v.store_row(sum));
                }
            }
        }
        self.vector_gradients.resize(self.vectors.len(), Row::ZERO);
    }

    /// The rows of a head, which are the sums of its role's and its bucket's.
    #[inline(always)]
    pub(super) fn head_of(
        &mut self,
        v: impl Floats,
        weights: &Weights,
        kind: (Role, Bucket),
    ) -> Range<usize> {
        let (shape, rows) = (weights.shape, weights.shape.rows_of_a_head());
        if let Some(slot) = self.head_kinds.iter().position(|&known| known == kind) {
            return slot * rows..(slot + 1) * rows;
        }
        let first = self.heads.len();
        self.head_kinds.push(kind);
        self.heads.extend(&weights.rows[shape.head_offsets(kind.1)]);
        for (row, place) in shape.head_of(kind.0).zip(shape.places_of_role_head()) {
            v.add_to_row(&mut self.heads[first + place], v.load_row(&weights.rows[row]));
        }
        self.head_gradients.resize(first + rows, Row::ZERO);
        first..first + rows
    }

    /// Adds the gradient since [`begin`](Self::begin) to that of the network's rows.
    #[inline(always)]
    pub(super) fn add_gradient_to(
        &self,
        v: impl Floats,
        weights: RuleWeights<'_>,
        total: &mut [Row],
    ) {
        let shape = weights.weights.shape;
        let views = self.features.iter().flat_map(|&feature| &weights.embeddings[feature.index()]);
        for (view, gradient) in views.zip(self.vector_gradients.chunks_exact(shape.blocks())) {
            for &row in view.iter().flatten() {
                add_scaled(v, &mut total[row..], 1.0, gradient);
            }
        }
        let gradients = self.head_gradients.chunks_exact(shape.rows_of_a_head());
        for (&(role, bucket), gradient) in self.head_kinds.iter().zip(gradients) {
            add_scaled(v, &mut total[shape.head_offsets(bucket)], 1.0, gradient);
            for (row, place) in shape.head_of(role).zip(shape.places_of_role_head()) {
                v.add_to_row(&mut total[row], v.load_row(&gradient[place]));
            }
        }
    }
}
