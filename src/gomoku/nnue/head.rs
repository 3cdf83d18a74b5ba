//! The layers that follow the sum over all cells.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]

use super::Network;
use super::layout::{
    NEURON_LIMIT, ONE, POOLING, QUERIES, Role, SQUARE_ONE, WEIGHT_ONE, WIDTH, head,
};
use crate::game::Side;
use crate::simd::{Block, Blocks};
use std::array::from_fn;

/// The layers for one side to move. Views are in the order of the sides, as in a cell's vector.
pub(super) struct Head {
    hidden: Layer<2, 1>,
    deep: Layer<1, 1>,
    query: Layer<1, { 2 * QUERIES }>,
    value_weights: Block,
    value_bias: i16,
}

impl Head {
    pub(super) fn new(network: &Network, role: Role, mover: Side) -> Self {
        let row = |row| network.row(role.first_head_row() + row);
        Self {
            hidden: Layer::new(row, &head::HIDDEN, mover),
            deep: Layer::new(row, &head::DEEP, mover),
            query: Layer::new(row, &head::QUERY, mover),
            value_weights: row(head::VALUE.weights.start),
            value_bias: row(head::VALUE.biases.start)[0],
        }
    }

    #[inline(always)]
    pub(super) fn hidden(&self, v: impl Blocks, total: &[[i32; WIDTH]; 2]) -> Block {
        let mut pooled = [[0; WIDTH]; 2];
        for (pooled, total) in pooled.as_flattened_mut().iter_mut().zip(total.as_flattened()) {
            *pooled = (total >> (POOLING * SQUARE_ONE / ONE).ilog2()).min(NEURON_LIMIT) as i16;
        }
        self.hidden.apply(v, &pooled, 0)[0]
    }

    #[inline(always)]
    pub(super) fn value(&self, v: impl Blocks, hidden: &Block) -> i16 {
        let [deep] = self.deep.apply(v, &[*hidden], 0);
        let sum = v.total(v.multiply_pairs(v.load(&deep), v.load(&self.value_weights)));
        neuron(sum, self.value_bias, -NEURON_LIMIT)
    }

    #[inline(always)]
    pub(super) fn queries(&self, v: impl Blocks, hidden: &Block) -> [Block; 2 * QUERIES] {
        self.query.apply(v, &[*hidden], -NEURON_LIMIT)
    }
}

/// A layer from `IN` blocks of neurons to `OUT`.
#[repr(C, align(64))]
struct Layer<const IN: usize, const OUT: usize> {
    /// For each half block of outputs and each pair of inputs, every output's two weights.
    weights: [[[[Block; WIDTH / 2]; IN]; 2]; OUT],
    biases: [Block; OUT],
}

impl<const IN: usize, const OUT: usize> Layer<IN, OUT> {
    fn new(row: impl Fn(usize) -> Block, rows: &head::Layer, mover: Side) -> Self {
        // Each two blocks are two views, and those are stored with the mover's first.
        let stored = |block: usize, blocks: usize| (block ^ mover as usize) % blocks;
        let weights: Vec<_> = rows.weights.clone().map(&row).collect();
        let pairs = |block, half: usize, from, pair: usize| {
            from_fn(|i| {
                let output = stored(block, OUT) * WIDTH + half * WIDTH / 2 + i / 2;
                weights[output * IN + stored(from, IN)][2 * pair + i % 2]
            })
        };
        Self {
            weights: from_fn(|block| {
                from_fn(|half| from_fn(|from| from_fn(|pair| pairs(block, half, from, pair))))
            }),
            biases: from_fn(|block| row(rows.biases.start + stored(block, OUT))),
        }
    }

    #[inline(always)]
    fn apply(&self, v: impl Blocks, inputs: &[Block; IN], floor: i32) -> [Block; OUT] {
        let mut outputs = self.biases;
        let halves = outputs.as_flattened_mut().as_chunks_mut::<{ WIDTH / 2 }>().0;
        for (half, weights) in halves.iter_mut().zip(self.weights.as_flattened()) {
            let mut sums = v.multiply_pairs(v.repeat([0; 2]), v.repeat([0; 2]));
            for (weights, &pair) in
                weights.as_flattened().iter().zip(inputs.as_flattened().as_chunks().0)
            {
                sums = v.add_sums(sums, v.multiply_pairs(v.load(weights), v.repeat(pair)));
            }
            for (output, sum) in half.iter_mut().zip(&v.store_sums(sums)) {
                *output = neuron(*sum, *output, floor);
            }
        }
        outputs
    }
}

#[inline(always)]
fn neuron(sum: i32, bias: i16, floor: i32) -> i16 {
    let scaled = (sum + WEIGHT_ONE / 2) >> WEIGHT_ONE.ilog2();
    (scaled + i32::from(bias)).max(floor).min(NEURON_LIMIT) as i16
}
