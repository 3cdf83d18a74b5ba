//! The dense layers that follow the sum over all cells.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]

use super::Network;
use super::layout::{
    BLOCK, HeadRows, LayerRows, NEURON_LIMIT, ONE, POOLING, QUERIES, Role, SQUARE_ONE, Shape,
    WEIGHT_ONE,
};
use crate::game::Side;
use crate::simd::{Block, Blocks};
use std::array::from_fn;

/// One block of the sum over all cells: Black's view, then White's.
pub(super) type Total = [[i32; BLOCK]; 2];

/// The layers for one side to move. Channels are in the order of a cell's vector.
pub(super) struct Head {
    hidden: Layer,
    deep: Layer,
    query: Layer,
    value_weights: Block,
    value_bias: i16,
}

impl Head {
    pub(super) fn new(network: &Network, role: Role, mover: Side) -> Self {
        let shape = network.shape();
        let rows: Vec<_> = shape.head_of(role).map(|row| network.row(row)).collect();
        let HeadRows { hidden, deep, value, query } = shape.head();
        // A file has one view after another, the mover's first. A vector has its blocks one after
        // another, and within each Black's view comes first.
        let stored = |views: usize| -> Vec<usize> {
            let place = move |block, view: usize| (view ^ mover as usize) * shape.blocks() + block;
            (0..shape.blocks()).flat_map(|b| (0..views).map(move |view| place(b, view))).collect()
        };
        Self {
            hidden: Layer::new(&rows, &hidden, &stored(2), &[0]),
            deep: Layer::new(&rows, &deep, &[0], &[0]),
            query: Layer::new(&rows, &query, &[0], &stored(2 * QUERIES)),
            value_weights: rows[value.weights.start],
            value_bias: rows[value.biases.start][0],
        }
    }

    #[inline(always)]
    pub(super) fn hidden(&self, v: impl Blocks, totals: &[Total]) -> Block {
        let (mut pooled, mut hidden) = ([[0; BLOCK]; 2 * Shape::MOST_BLOCKS], [[0; BLOCK]]);
        let pooled = &mut pooled[..2 * totals.len()];
        for (pooled, total) in pooled.iter_mut().zip(totals.as_flattened()) {
            // A copy, which nothing else can point to, lets the compiler vectorise this.
            let (total, mut narrowed) = (*total, [0; BLOCK]);
            for (narrow, total) in narrowed.iter_mut().zip(total) {
                *narrow = (total >> (POOLING * SQUARE_ONE / ONE).ilog2()).min(NEURON_LIMIT) as i16;
            }
            *pooled = narrowed;
        }
        self.hidden.apply(v, pooled, &mut hidden, 0);
        hidden[0]
    }

    #[inline(always)]
    pub(super) fn value(&self, v: impl Blocks, hidden: &Block) -> i16 {
        let mut deep = [[0; BLOCK]];
        self.deep.apply(v, &[*hidden], &mut deep, 0);
        let sum = v.total(v.multiply_pairs(v.load(&deep[0]), v.load(&self.value_weights)));
        neuron(sum, self.value_bias, -NEURON_LIMIT)
    }

    /// Writes, for each block and each query, Black's view and then White's.
    #[inline(always)]
    pub(super) fn queries(&self, v: impl Blocks, hidden: &Block, queries: &mut [Block]) {
        self.query.apply(v, &[*hidden], queries, -NEURON_LIMIT);
    }
}

/// The weights from one block of neurons to another. For each pair of inputs and each half of the
/// outputs, it has every output's two weights.
#[repr(align(64))]
struct Tile([[Block; 2]; BLOCK / 2]);

struct Layer {
    /// For each block of outputs, a tile for each block of inputs.
    tiles: Vec<Tile>,
    biases: Vec<Block>,
}

impl Layer {
    /// `inputs` and `outputs` give each block's place among those of the stored layer.
    fn new(rows: &[Block], layer: &LayerRows, inputs: &[usize], outputs: &[usize]) -> Self {
        let tile = |output: usize, input: usize| {
            let weight = |pair: usize, half: usize, i: usize| {
                let neuron = output * BLOCK + half * BLOCK / 2 + i / 2;
                rows[layer.weights.start + neuron * layer.inputs + input][2 * pair + i % 2]
            };
            Tile(from_fn(|pair| from_fn(|half| from_fn(|i| weight(pair, half, i)))))
        };
        let tiles = outputs.iter().flat_map(|&to| inputs.iter().map(move |&from| tile(to, from)));
        let biases = outputs.iter().map(|output| rows[layer.biases.start + output]);
        Self { tiles: tiles.collect(), biases: biases.collect() }
    }

    #[inline(always)]
    fn apply(&self, v: impl Blocks, inputs: &[Block], outputs: &mut [Block], floor: i32) {
        for (block, output) in outputs.iter_mut().enumerate() {
            let mut sums = [v.multiply_pairs(v.repeat([0; 2]), v.repeat([0; 2])); 2];
            for (tile, input) in
                self.tiles[block * inputs.len()..][..inputs.len()].iter().zip(inputs)
            {
                for (weights, &pair) in tile.0.iter().zip(input.as_chunks().0) {
                    for (sum, weights) in sums.iter_mut().zip(weights) {
                        *sum = v.add_sums(*sum, v.multiply_pairs(v.load(weights), v.repeat(pair)));
                    }
                }
            }
            let (sums, biases) =
                ([v.store_sums(sums[0]), v.store_sums(sums[1])], self.biases[block]);
            for ((output, &sum), bias) in output.iter_mut().zip(sums.as_flattened()).zip(biases) {
                *output = neuron(sum, bias, floor);
            }
        }
    }
}

#[inline(always)]
fn neuron(sum: i32, bias: i16, floor: i32) -> i16 {
    let scaled = sum.wrapping_add(WEIGHT_ONE / 2) >> WEIGHT_ONE.ilog2();
    (scaled + i32::from(bias)).max(floor).min(NEURON_LIMIT) as i16
}
