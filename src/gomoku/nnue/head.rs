//! The dense layers that follow the sums over the cells.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]

use super::layout::{
    BLOCK, HeadRows, LayerRows, NEURON_LIMIT, ONE, POOLING, Role, SQUARE_ONE, WEIGHT_ONE,
};
use super::{Bucket, Table};
use crate::game::Side;
use crate::simd::{Block, Blocks};

/// One block of the sum over all cells: Black's view, then White's.
pub(super) type Total = [[i32; BLOCK]; 2];

/// The layers for one role and bucket. Of all cells, the mover's view comes first.
pub(super) struct Head {
    hidden: Layer,
    deep: Layer,
    query: Layer,
    value_weights: Block,
    value_bias: i16,
}

impl Head {
    pub(super) fn new(table: Table<'_>, role: Role, bucket: Bucket) -> Self {
        let shape = table.shape;
        let offsets = shape.head_offsets(bucket);
        let mut rows: Vec<_> = offsets.clone().map(|row| table.row(row)).collect();
        for (row, place) in shape.head_of(role).zip(shape.places_of_role_head()) {
            rows[place] = table.sum_of_rows([row, offsets.start + place]);
        }
        let HeadRows { hidden, deep, value, query } = shape.head();
        Self {
            hidden: Layer::new(&rows, &hidden),
            deep: Layer::new(&rows, &deep),
            query: Layer::new(&rows, &query),
            value_weights: rows[value.weights.start],
            value_bias: rows[value.biases.start][0],
        }
    }

    /// The memory that its weights take.
    pub(super) fn bytes(&self) -> usize {
        [&self.hidden, &self.deep, &self.query].iter().map(|it| size_of_val(&it.tiles[..])).sum()
    }

    /// `pooled` has room for the two views of the `totals`, and then holds the forcing cells' sums.
    #[inline(always)]
    pub(super) fn hidden(
        &self,
        v: impl Blocks,
        totals: &[Total],
        mover: Side,
        pooled: &mut [Block],
    ) -> Block {
        let mut hidden = [[0; BLOCK]];
        for (view, side) in pooled.chunks_exact_mut(totals.len()).zip([mover, !mover]) {
            for (pooled, total) in view.iter_mut().zip(totals) {
                // A copy, which nothing else can point to, lets the compiler vectorise this.
                let (total, mut narrowed) = (total[side], [0; BLOCK]);
                for (narrow, total) in narrowed.iter_mut().zip(total) {
                    *narrow =
                        (total >> (POOLING * SQUARE_ONE / ONE).ilog2()).min(NEURON_LIMIT) as i16;
                }
                *pooled = narrowed;
            }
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

    /// Writes, for each query, the blocks of its first view and then those of its second.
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
    fn new(rows: &[Block], layer: &LayerRows) -> Self {
        let mut tiles = Vec::with_capacity(layer.biases.len() * layer.inputs);
        for neurons in rows[layer.weights.clone()].chunks_exact(BLOCK * layer.inputs) {
            for input in 0..layer.inputs {
                let mut tile = Tile([[[0; BLOCK]; 2]; BLOCK / 2]);
                for neuron in 0..BLOCK {
                    let pairs = neurons[neuron * layer.inputs + input].as_chunks::<2>().0;
                    for (outputs, &pair) in tile.0.iter_mut().zip(pairs) {
                        outputs.as_flattened_mut().as_chunks_mut().0[neuron] = pair;
                    }
                }
                tiles.push(tile);
            }
        }
        Self { tiles, biases: rows[layer.biases.clone()].to_vec() }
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
