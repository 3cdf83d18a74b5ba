//! The network in floating point: its outputs for one position, and backpropagation through it.
//! It computes what [`crate::gomoku::nnue`] does in integers.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]

use super::dense::{self, add_scaled, dot};
use super::weights::Weights;
use crate::game::Side;
use crate::gomoku::Rule;
use crate::gomoku::flags::{Cell, CellSet};
use crate::gomoku::nnue::layout::{CELL_LIMIT, Embeddings, ONE, POOLING, QUERIES, Role, Shape};
use crate::gomoku::nnue::{Bucket, FEATURES_OF_A_CELL, Feature, Input};
use crate::simd::{Floats, Row};
use std::ops::Range;

const CLIP: f32 = CELL_LIMIT as f32 / ONE as f32;
const NO_SLOT: u32 = u32::MAX;
/// The most rows in both views of a cell.
const MOST_ROWS: usize = 2 * Shape::MOST_BLOCKS;

/// The weights, as one rule uses them.
#[derive(Clone, Copy)]
pub(super) struct RuleWeights<'a> {
    pub(super) weights: &'a Weights,
    pub(super) rule: Rule,
    /// For each feature.
    pub(super) embeddings: &'a [Embeddings],
}

/// The working memory for some positions under one rule, and their summed gradient.
///
/// Those positions have only a fraction of all features. Each gets a slot when it is first met, so
/// that the vectors in use lie close together in the cache. Heads get theirs in the same way.
#[derive(Default)]
pub(super) struct Model {
    /// By feature.
    slots: Vec<u32>,
    /// By slot.
    features: Vec<Feature>,
    /// By slot: Black's view, and then White's.
    vectors: Vec<Row>,
    vector_gradients: Vec<Row>,
    /// By a head's slot.
    head_kinds: Vec<(Role, Bucket)>,
    heads: Vec<Row>,
    head_gradients: Vec<Row>,

    /// The rows of the latest position's head.
    head: Range<usize>,
    /// The latest position's cells, with the first rows of their features' vectors.
    cells: Vec<(Cell, [u32; FEATURES_OF_A_CELL])>,
    /// Their clipped vectors. Here and in the neurons below, the mover's view comes first.
    activations: Vec<Row>,
    pooled: [Row; MOST_ROWS],
    hidden: [Row; 1],
    deep: [Row; 1],
    queries: [Row; QUERIES * MOST_ROWS],
    /// Each cell's dot product with each query, and later its gradient.
    products: Vec<[f32; QUERIES]>,
    /// The policy's logit for each choice. The caller turns them into their gradient.
    pub(super) policy: Vec<f32>,
}

impl Model {
    /// Forgets the gradient, and the vectors, which the next weights will change.
    pub(super) fn begin(&mut self, weights: RuleWeights<'_>) {
        self.features.drain(..).for_each(|feature| self.slots[feature.index()] = NO_SLOT);
        self.slots.resize(weights.embeddings.len(), NO_SLOT);
        self.vectors.clear();
        self.vector_gradients.clear();
        self.head_kinds.clear();
        self.heads.clear();
        self.head_gradients.clear();
        self.products.resize(Cell::COUNT, [0.0; QUERIES]);
    }

    /// The first row of a feature's vector.
    #[inline(always)]
    fn vector_of(&mut self, v: impl Floats, weights: RuleWeights<'_>, feature: Feature) -> u32 {
        if self.slots[feature.index()] == NO_SLOT {
            self.slots[feature.index()] = self.vectors.len() as u32;
            self.features.push(feature);
            for view in &weights.embeddings[feature.index()] {
                for block in 0..weights.weights.shape.blocks() {
                    let mut sum = v.splat(0.0);
                    for row in view.iter().flatten() {
                        sum = v.plus(sum, v.load_row(&weights.weights.rows[row + block]));
                    }
                    self.vectors.push(v.store_row(sum));
                    self.vector_gradients.push(Row::ZERO);
                }
            }
        }
        self.slots[feature.index()]
    }

    /// The rows of a head, which are the sums of its role's and its bucket's.
    #[inline(always)]
    fn head_of(&mut self, v: impl Floats, weights: &Weights, kind: (Role, Bucket)) -> Range<usize> {
        let (shape, rows) = (weights.shape, weights.shape.rows_of_a_head());
        if let Some(slot) = self.head_kinds.iter().position(|&known| known == kind) {
            return slot * rows..(slot + 1) * rows;
        }
        let first = self.heads.len();
        self.head_kinds.push(kind);
        self.heads.extend(&weights.rows[shape.head_of(kind.0)]);
        add_scaled(v, &mut self.heads[first..], 1.0, &weights.rows[shape.head_offsets(kind.1)]);
        self.head_gradients.resize(first + rows, Row::ZERO);
        first..first + rows
    }

    /// The log-odds that the mover wins.
    #[inline(always)]
    pub(super) fn value(
        &mut self,
        v: impl Floats,
        weights: RuleWeights<'_>,
        input: &Input,
        mover: Side,
        bucket: Bucket,
    ) -> f32 {
        self.head = self.head_of(v, weights.weights, (Role::of(weights.rule, mover), bucket));
        let shape = weights.weights.shape;
        let (rows, layers) = (2 * shape.blocks(), shape.head());
        self.cells.clear();
        for &(cell, features) in &input.cells {
            let mut firsts = [0; FEATURES_OF_A_CELL];
            for (first, feature) in firsts.iter_mut().zip(features) {
                *first = self.vector_of(v, weights, feature);
            }
            self.cells.push((cell, firsts));
        }
        if self.activations.len() < self.cells.len() * rows {
            self.activations.resize(self.cells.len() * rows, Row::ZERO);
        }
        for row in 0..rows {
            let vectors = self.vectors.get(stored_row(row, shape, mover)..).unwrap_or_default();
            let mut squares = v.splat(0.0);
            for ((_, firsts), activations) in
                self.cells.iter().zip(self.activations.chunks_exact_mut(rows))
            {
                let mut sum = v.load_row(&vectors[firsts[0] as usize]);
                for &first in &firsts[1..] {
                    sum = v.plus(sum, v.load_row(&vectors[first as usize]));
                }
                let clipped = v.clamp(sum, CLIP);
                squares = v.plus_product(squares, clipped, clipped);
                activations[row] = v.store_row(clipped);
            }
            self.pooled[row] = v.store_row(v.times(squares, v.splat(1.0 / POOLING as f32)));
        }
        let (head, mut value) = (&self.heads[self.head.clone()], [Row::ZERO]);
        dense::forward(v, head, &layers.hidden, &self.pooled[..rows], &mut self.hidden);
        relu(v, &mut self.hidden);
        dense::forward(v, head, &layers.deep, &self.hidden, &mut self.deep);
        relu(v, &mut self.deep);
        dense::forward(v, head, &layers.value, &self.deep, &mut value);
        value[0].0[0]
    }

    /// Sets [`policy`](Self::policy) for the position of the last [`value`](Self::value).
    #[inline(always)]
    pub(super) fn set_policy(
        &mut self,
        v: impl Floats,
        weights: RuleWeights<'_>,
        choices: &CellSet,
    ) {
        let shape = weights.weights.shape;
        let (rows, around) = (2 * shape.blocks(), choices.widened());
        let queries = &mut self.queries[..QUERIES * rows];
        dense::forward(
            v,
            &self.heads[self.head.clone()],
            &shape.head().query,
            &self.hidden,
            queries,
        );
        self.products.fill([0.0; QUERIES]);
        for (&(cell, _), activations) in self.cells.iter().zip(self.activations.chunks_exact(rows))
        {
            if around.contains(cell) {
                for (query, product) in self.products[cell.index()].iter_mut().enumerate() {
                    *product = dot(v, activations, &queries[query * rows..]);
                }
            }
        }
        self.policy.clear();
        for choice in choices.iter() {
            let mut logit = 0.0;
            each_term(choice, |cell, query| logit += self.products[cell.index()][query]);
            self.policy.push(logit);
        }
    }

    /// Adds the latest position's gradient, given that of its value. If there are `choices`,
    /// [`policy`](Self::policy) holds the gradient of their logits.
    #[inline(always)]
    pub(super) fn backward(
        &mut self,
        v: impl Floats,
        weights: RuleWeights<'_>,
        mover: Side,
        value_gradient: f32,
        choices: Option<&CellSet>,
    ) {
        let shape = weights.weights.shape;
        let (rows, layers) = (2 * shape.blocks(), shape.head());
        let [mut of_value, mut of_deep, mut of_hidden] = [[Row::ZERO]; 3];
        let mut of_pooled = [Row::ZERO; MOST_ROWS];
        let around = choices.map(CellSet::widened).unwrap_or_default();
        if let Some(choices) = choices {
            let of_queries = &self.query_gradient(v, rows, choices, &around)[..QUERIES * rows];
            let head =
                (&self.heads[self.head.clone()], &mut self.head_gradients[self.head.clone()]);
            dense::backward(v, head, &layers.query, (&self.hidden, &mut of_hidden), of_queries);
        }
        let (head, of_head) =
            (&self.heads[self.head.clone()], &mut self.head_gradients[self.head.clone()]);
        of_value[0].0[0] = value_gradient;
        dense::backward(v, (head, of_head), &layers.value, (&self.deep, &mut of_deep), &of_value);
        through_relu(v, &self.deep, &mut of_deep);
        dense::backward(v, (head, of_head), &layers.deep, (&self.hidden, &mut of_hidden), &of_deep);
        through_relu(v, &self.hidden, &mut of_hidden);
        let pooled = (&self.pooled[..rows], &mut of_pooled[..rows]);
        dense::backward(v, (head, of_head), &layers.hidden, pooled, &of_hidden);

        for (row, of_pooled) in of_pooled[..rows].iter().enumerate() {
            let of_squares = v.times(v.load_row(of_pooled), v.splat(2.0 / POOLING as f32));
            let stored = stored_row(row, shape, mover);
            for ((cell, firsts), activations) in
                self.cells.iter().zip(self.activations.chunks_exact(rows))
            {
                let activation = v.load_row(&activations[row]);
                let mut gradient = v.times(of_squares, activation);
                if around.contains(*cell) {
                    for (query, &of_product) in self.products[cell.index()].iter().enumerate() {
                        let query = v.load_row(&self.queries[query * rows + row]);
                        gradient = v.plus_product(gradient, v.splat(of_product), query);
                    }
                }
                let gradient = v.where_unclamped(activation, CLIP, gradient);
                for &first in firsts {
                    v.add_to_row(&mut self.vector_gradients[first as usize + stored], gradient);
                }
            }
        }
    }

    /// The gradient of the queries. It leaves that of the dot products in `products`.
    #[inline(always)]
    fn query_gradient(
        &mut self,
        v: impl Floats,
        rows: usize,
        choices: &CellSet,
        around: &CellSet,
    ) -> [Row; QUERIES * MOST_ROWS] {
        self.products.fill([0.0; QUERIES]);
        for (choice, gradient) in choices.iter().zip(&self.policy) {
            each_term(choice, |cell, query| self.products[cell.index()][query] += gradient);
        }
        let mut of_queries = [Row::ZERO; QUERIES * MOST_ROWS];
        for (&(cell, _), activations) in self.cells.iter().zip(self.activations.chunks_exact(rows))
        {
            if around.contains(cell) {
                for (query, &of_product) in self.products[cell.index()].iter().enumerate() {
                    add_scaled(v, &mut of_queries[query * rows..], of_product, activations);
                }
            }
        }
        of_queries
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
            for rows in [shape.head_of(role), shape.head_offsets(bucket)] {
                add_scaled(v, &mut total[rows], 1.0, gradient);
            }
        }
    }
}

/// A row's place in a feature's vector, given its place with the mover's view first.
fn stored_row(row: usize, shape: Shape, mover: Side) -> usize {
    (row + mover as usize * shape.blocks()) % (2 * shape.blocks())
}

/// Visits the cells and queries whose dot products add up to a move's logit.
#[inline(always)]
fn each_term(cell: Cell, mut visit: impl FnMut(Cell, usize)) {
    let [sides, corners] = cell.neighbours();
    visit(cell, 0);
    for (side, corner) in sides.into_iter().zip(corners) {
        visit(side, 1);
        visit(corner, 2);
    }
}

#[inline(always)]
fn relu(v: impl Floats, [neurons]: &mut [Row; 1]) {
    *neurons = v.store_row(v.clamp(v.load_row(neurons), f32::MAX));
}

#[inline(always)]
fn through_relu(v: impl Floats, [neurons]: &[Row; 1], [gradient]: &mut [Row; 1]) {
    *gradient = v.store_row(v.where_unclamped(v.load_row(neurons), f32::MAX, v.load_row(gradient)));
}
