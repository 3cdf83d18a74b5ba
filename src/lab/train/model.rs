//! The network in floating point: its outputs for one position, and backpropagation through it.
//! It computes what [`crate::gomoku::nnue`] does in integers.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]

use super::dense::{self, add_scaled, dot};
use super::slots::{RuleWeights, Slots};
use crate::game::Side;
use crate::gomoku::flags::{Cell, CellSet};
use crate::gomoku::nnue::layout::{
    ALL_QUERIES, CELL_LIMIT, FORCING_POOLING, ONE, POOLING, POOLS, QUERIES, Role, Shape,
};
use crate::gomoku::nnue::{Bucket, FEATURES_OF_A_CELL, Input};
use crate::simd::{Floats, Row};
use std::ops::Range;

const CLIP: f32 = CELL_LIMIT as f32 / ONE as f32;
/// The most rows in both views of a cell.
const MOST_ROWS: usize = 2 * Shape::MOST_BLOCKS;

/// A cell, with the first rows of its features' vectors.
type Summands = (Cell, [u32; FEATURES_OF_A_CELL]);

/// One side's forcing cells in the latest position.
#[derive(Default)]
struct Threats {
    /// Each with its part of [`Model::added`].
    cells: Vec<(Summands, Range<usize>)>,
    /// Their clipped vectors, with the owner's view first.
    activations: Vec<Row>,
}

/// The working memory for some positions under one rule.
#[derive(Default)]
pub(super) struct Model {
    pub(super) slots: Slots,
    /// The rows of the latest position's head.
    head: Range<usize>,
    /// The latest position's cells.
    cells: Vec<Summands>,
    /// Their clipped vectors, with the mover's view first.
    activations: Vec<Row>,
    /// The mover's, and then the opponent's.
    threats: [Threats; 2],
    /// The first rows of the vectors of the forcing cells' contexts and neighbours.
    added: Vec<u32>,
    pooled: [[Row; MOST_ROWS]; POOLS],
    hidden: [Row; 1],
    deep: [Row; 1],
    queries: [[Row; MOST_ROWS]; ALL_QUERIES],
    /// Each cell's dot product with each query, and later its gradient.
    products: Vec<[f32; QUERIES]>,
    /// The policy's logit for each choice. The caller turns them into their gradient.
    pub(super) policy: Vec<f32>,
}

impl Model {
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
        self.head = self.slots.head_of(v, weights.weights, (Role::of(weights.rule, mover), bucket));
        let shape = weights.weights.shape;
        let (rows, layers) = (2 * shape.blocks(), shape.head());
        self.find_summands(input, mover, rows);
        self.slots.fill(v, weights);
        self.pool(v, shape, mover);
        let (head, mut value) = (&self.slots.heads[self.head.clone()], [Row::ZERO]);
        let pooled = &self.pooled.as_flattened()[..POOLS * rows];
        dense::forward(v, head, &layers.hidden, pooled, &mut self.hidden);
        relu(v, &mut self.hidden);
        dense::forward(v, head, &layers.deep, &self.hidden, &mut self.deep);
        relu(v, &mut self.deep);
        dense::forward(v, head, &layers.value, &self.deep, &mut value);
        value[0].0[0]
    }

    #[inline(always)]
    fn find_summands(&mut self, input: &Input, mover: Side, rows: usize) {
        self.cells.resize(input.cells.len(), Summands::default());
        for (summands, (cell, features)) in self.cells.iter_mut().zip(&input.cells) {
            summands.0 = *cell;
            for (first, &feature) in summands.1.iter_mut().zip(features) {
                *first = self.slots.vector_of(feature, rows);
            }
        }
        make_room(&mut self.activations, self.cells.len() * rows);
        self.added.clear();
        self.added.extend(input.added.iter().map(|&feature| self.slots.vector_of(feature, rows)));
        for (threats, owner) in self.threats.iter_mut().zip([mover, !mover]) {
            threats.cells.clear();
            for (index, added) in &input.threats[owner] {
                threats.cells.push((self.cells[*index], added.clone()));
            }
            make_room(&mut threats.activations, threats.cells.len() * rows);
        }
    }

    /// Sets the activations, and the sums of their squares.
    #[inline(always)]
    fn pool(&mut self, v: impl Floats, shape: Shape, mover: Side) {
        let (rows, vectors) = (2 * shape.blocks(), &self.slots.vectors[..]);
        let pooled = self.pooled.as_flattened_mut();
        // Both views of a block are done together, since they share their look-ups.
        for block in 0..shape.blocks() {
            let (pair, mut squares) = ([block, shape.blocks() + block], [v.splat(0.0); 2]);
            let stored = pair.map(|row| stored_row(row, shape, mover));
            for ((_, firsts), activations) in
                self.cells.iter().zip(self.activations.chunks_exact_mut(rows))
            {
                for (view, squares) in squares.iter_mut().enumerate() {
                    let clipped = v.clamp(sum_of(v, vectors, firsts, stored[view]), CLIP);
                    *squares = v.plus_product(*squares, clipped, clipped);
                    activations[pair[view]] = v.store_row(clipped);
                }
            }
            for (row, squares) in pair.into_iter().zip(squares) {
                pooled[row] = v.store_row(v.times(squares, v.splat(1.0 / POOLING as f32)));
            }
        }
        for (pool, (threats, owner)) in (1..).zip(self.threats.iter_mut().zip([mover, !mover])) {
            for row in 0..rows {
                let (stored, mut squares) = (stored_row(row, shape, owner), v.splat(0.0));
                for (((_, firsts), added), activations) in
                    threats.cells.iter().zip(threats.activations.chunks_exact_mut(rows))
                {
                    let own = sum_of(v, vectors, firsts, stored);
                    let added = sum_of(v, vectors, &self.added[added.clone()], row);
                    let clipped = v.clamp(v.plus(own, added), CLIP);
                    squares = v.plus_product(squares, clipped, clipped);
                    activations[row] = v.store_row(clipped);
                }
                let scaled = v.times(squares, v.splat(1.0 / FORCING_POOLING as f32));
                pooled[pool * rows + row] = v.store_row(scaled);
            }
        }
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
        let queries = &mut self.queries.as_flattened_mut()[..ALL_QUERIES * rows];
        let head = &self.slots.heads[self.head.clone()];
        dense::forward(v, head, &shape.head().query, &self.hidden, queries);
        self.products.clear();
        self.products.resize(Cell::COUNT, [0.0; QUERIES]);
        for (&(cell, _), activations) in self.cells.iter().zip(self.activations.chunks_exact(rows))
        {
            if around.contains(cell) {
                for (query, product) in self.products[cell.index()].iter_mut().enumerate() {
                    *product = dot(v, activations, &queries[query * rows..]);
                }
            }
        }
        for (query, threats) in (QUERIES..).zip(&self.threats) {
            for (cell, activations) in threats.each(rows) {
                self.products[cell.index()][0] += dot(v, activations, &queries[query * rows..]);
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
        let mut of_pooled = [Row::ZERO; POOLS * MOST_ROWS];
        let of_pooled = &mut of_pooled[..POOLS * rows];
        let around = choices.map(CellSet::widened).unwrap_or_default();
        if let Some(choices) = choices {
            let of_queries = &self.query_gradient(v, rows, choices, &around)[..ALL_QUERIES * rows];
            let Slots { heads, head_gradients, .. } = &mut self.slots;
            let head = (&heads[self.head.clone()], &mut head_gradients[self.head.clone()]);
            dense::backward(v, head, &layers.query, (&self.hidden, &mut of_hidden), of_queries);
        }
        let Slots { heads, head_gradients, .. } = &mut self.slots;
        let (head, of_head) = (&heads[self.head.clone()], &mut head_gradients[self.head.clone()]);
        of_value[0].0[0] = value_gradient;
        dense::backward(v, (head, of_head), &layers.value, (&self.deep, &mut of_deep), &of_value);
        through_relu(v, &self.deep, &mut of_deep);
        dense::backward(v, (head, of_head), &layers.deep, (&self.hidden, &mut of_hidden), &of_deep);
        through_relu(v, &self.hidden, &mut of_hidden);
        let pooled = (&self.pooled.as_flattened()[..POOLS * rows], &mut *of_pooled);
        dense::backward(v, (head, of_head), &layers.hidden, pooled, &of_hidden);
        self.back_through_cells(v, shape, mover, of_pooled, &around);
        self.back_through_threats(v, shape, mover, of_pooled, &around);
    }

    /// The cells `around` the choices also have a gradient from the policy.
    #[inline(always)]
    fn back_through_cells(
        &mut self,
        v: impl Floats,
        shape: Shape,
        mover: Side,
        of_pooled: &[Row],
        around: &CellSet,
    ) {
        let (rows, queries) = (2 * shape.blocks(), self.queries.as_flattened());
        let of_vectors = &mut self.slots.vector_gradients[..];
        for block in 0..shape.blocks() {
            let pair = [block, shape.blocks() + block];
            let (stored, scale) =
                (pair.map(|row| stored_row(row, shape, mover)), 2.0 / POOLING as f32);
            let of_squares = [
                v.times(v.load_row(&of_pooled[pair[0]]), v.splat(scale)),
                v.times(v.load_row(&of_pooled[pair[1]]), v.splat(scale)),
            ];
            for (&(cell, firsts), activations) in
                self.cells.iter().zip(self.activations.chunks_exact(rows))
            {
                for (view, row) in pair.into_iter().enumerate() {
                    let activation = v.load_row(&activations[row]);
                    let mut gradient = v.times(of_squares[view], activation);
                    if around.contains(cell) {
                        for (query, &of_product) in self.products[cell.index()].iter().enumerate() {
                            let query = v.load_row(&queries[query * rows + row]);
                            gradient = v.plus_product(gradient, v.splat(of_product), query);
                        }
                    }
                    let gradient = v.where_unclamped(activation, CLIP, gradient);
                    add_to_each(v, of_vectors, &firsts, stored[view], gradient);
                }
            }
        }
    }

    #[inline(always)]
    fn back_through_threats(
        &mut self,
        v: impl Floats,
        shape: Shape,
        mover: Side,
        of_pooled: &[Row],
        around: &CellSet,
    ) {
        let (rows, queries) = (2 * shape.blocks(), self.queries.as_flattened());
        let of_vectors = &mut self.slots.vector_gradients[..];
        for (index, (threats, owner)) in self.threats.iter().zip([mover, !mover]).enumerate() {
            for row in 0..rows {
                let of_pooled = v.load_row(&of_pooled[(1 + index) * rows + row]);
                let of_squares = v.times(of_pooled, v.splat(2.0 / FORCING_POOLING as f32));
                let query = v.load_row(&queries[(QUERIES + index) * rows + row]);
                let stored = stored_row(row, shape, owner);
                for (((cell, firsts), added), activations) in
                    threats.cells.iter().zip(threats.activations.chunks_exact(rows))
                {
                    let activation = v.load_row(&activations[row]);
                    let mut gradient = v.times(of_squares, activation);
                    if around.contains(*cell) {
                        let of_product = v.splat(self.products[cell.index()][0]);
                        gradient = v.plus_product(gradient, of_product, query);
                    }
                    let gradient = v.where_unclamped(activation, CLIP, gradient);
                    add_to_each(v, of_vectors, firsts, stored, gradient);
                    add_to_each(v, of_vectors, &self.added[added.clone()], row, gradient);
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
    ) -> [Row; ALL_QUERIES * MOST_ROWS] {
        self.products.fill([0.0; QUERIES]);
        for (choice, gradient) in choices.iter().zip(&self.policy) {
            each_term(choice, |cell, query| self.products[cell.index()][query] += gradient);
        }
        let mut of_queries = [Row::ZERO; ALL_QUERIES * MOST_ROWS];
        for (&(cell, _), activations) in self.cells.iter().zip(self.activations.chunks_exact(rows))
        {
            if around.contains(cell) {
                for (query, &of_product) in self.products[cell.index()].iter().enumerate() {
                    add_scaled(v, &mut of_queries[query * rows..], of_product, activations);
                }
            }
        }
        for (query, threats) in (QUERIES..).zip(&self.threats) {
            for (cell, activations) in threats.each(rows) {
                let of_product = self.products[cell.index()][0];
                add_scaled(v, &mut of_queries[query * rows..], of_product, activations);
            }
        }
        of_queries
    }
}

impl Threats {
    /// Each cell with its activations.
    #[inline(always)]
    fn each(&self, rows: usize) -> impl Iterator<Item = (Cell, &[Row])> {
        self.cells.iter().map(|&((cell, _), _)| cell).zip(self.activations.chunks_exact(rows))
    }
}

fn make_room(rows: &mut Vec<Row>, count: usize) {
    rows.resize(rows.len().max(count), Row::ZERO);
}

/// The sum of one row of some vectors.
#[inline(always)]
fn sum_of<V: Floats>(v: V, vectors: &[Row], firsts: &[u32], row: usize) -> V::Lanes {
    let mut sum = v.load_row(&vectors[firsts[0] as usize + row]);
    for &first in &firsts[1..] {
        sum = v.plus(sum, v.load_row(&vectors[first as usize + row]));
    }
    sum
}

/// Adds to one row of some vectors.
#[inline(always)]
fn add_to_each<V: Floats>(v: V, vectors: &mut [Row], firsts: &[u32], row: usize, added: V::Lanes) {
    for &first in firsts {
        v.add_to_row(&mut vectors[first as usize + row], added);
    }
}

/// A row's place in a feature's vector, given its place with the view of `side` first.
fn stored_row(row: usize, shape: Shape, side: Side) -> usize {
    (row + side as usize * shape.blocks()) % (2 * shape.blocks())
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
