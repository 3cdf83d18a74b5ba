//! A network's weights in floating point, and the way to and from its file.

use crate::gomoku::nnue::layout::{BLOCK, HeadRows, LayerRows, ONE, Role, Shape, WEIGHT_ONE};
use crate::gomoku::nnue::{Bucket, Network, Table};
use crate::simd::Row;
use rand::RngExt;
use std::array::from_fn;

/// The rows of [`crate::gomoku::nnue::layout`], or their gradient.
#[derive(Clone)]
pub(super) struct Weights {
    pub(super) shape: Shape,
    pub(super) rows: Vec<Row>,
}

/// The layers of the head that a row is in, if any, and its place there.
pub(super) fn place_in_head(shape: Shape, row: usize) -> Option<(HeadRows, usize)> {
    if let Some(row) = row.checked_sub(shape.end_of_diagonals()) {
        return Some((shape.head(), row % shape.rows_of_a_head()));
    }
    let row = Some(row).filter(|&row| row < shape.end_of_roles())?;
    let place = row.checked_sub(shape.shared_rows())? % shape.rows_of_a_role();
    let place = (shape.shared_rows() + place).checked_sub(shape.head_of(Role::ALL[0]).start)?;
    Some((shape.role_head(), place))
}

/// Whether a row holds weights between neurons, and not an embedding or biases.
pub(super) fn joins_neurons(shape: Shape, row: usize) -> bool {
    place_in_head(shape, row)
        .is_some_and(|(head, place)| head.layers().iter().any(|it| it.weights.contains(&place)))
}

/// The stored number that stands for 1.0 in a row.
fn one(shape: Shape, row: usize) -> f32 {
    (if joins_neurons(shape, row) { WEIGHT_ONE } else { ONE }) as f32 * f32::from(Network::FINENESS)
}

impl Weights {
    pub(super) fn zero(shape: Shape) -> Self {
        Self { shape, rows: vec![Row::ZERO; shape.rows()] }
    }

    pub(super) fn of(table: Table<'_>) -> Self {
        let shape = table.shape;
        let row = |row| {
            let one = one(shape, row);
            Row(table.fine_row(row).map(|weight| f32::from(weight) / one))
        };
        Self { shape, rows: (0..shape.rows()).map(row).collect() }
    }

    /// The network of one table that is nearest to these weights.
    pub(super) fn rounded(&self) -> Network {
        Network::from_fine_rows(self.shape, |row| {
            let one = one(self.shape, row);
            self.rows[row].0.map(|weight| (weight * one).round() as i16)
        })
    }

    /// Weights of another width that compute the same, as in `Net2Net` (Chen and others, 2016).
    ///
    /// A new channel copies an old one, and the copies share its outgoing weights at random, so that
    /// training soon sets them apart. A narrower shape loses its last channels, and with them much
    /// of what they knew.
    pub(super) fn reshaped(&self, shape: Shape, rng: &mut impl RngExt) -> Self {
        let (old, mut new) = (self.shape, Self::zero(shape));
        let (from, to) = (old.blocks(), shape.blocks());
        let embeddings = |shape: Shape| {
            (0..shape.rows()).filter(move |&row| place_in_head(shape, row).is_none())
        };
        for (old_row, new_row) in embeddings(old).step_by(from).zip(embeddings(shape).step_by(to)) {
            for block in 0..to {
                new.rows[new_row + block] = self.rows[old_row + block % from];
            }
        }
        // For each block, each channel's share of the outgoing weights of the one that it copies.
        let mut shares: Vec<[f32; BLOCK]> =
            (0..to).map(|_| from_fn(|_| rng.random_range(0.3..1.0))).collect();
        let sums: Vec<[f32; BLOCK]> = (0..from)
            .map(|b| from_fn(|i| shares.iter().skip(b).step_by(from).map(|s| s[i]).sum()))
            .collect();
        for (block, shares) in shares.iter_mut().enumerate() {
            *shares = from_fn(|i| shares[i] / sums[block % from][i]);
        }
        let heads = |shape: Shape| {
            let of_roles = Role::ALL.into_iter().map(move |role| shape.head_of(role));
            of_roles.chain(Bucket::all().map(move |bucket| shape.head_offsets(bucket)))
        };
        for (old_rows, new_rows) in heads(old).zip(heads(shape)) {
            let (layers, _) = place_in_head(old, old_rows.start).expect("a head begins there");
            let head = reshaped_head(&self.rows[old_rows], layers, old, &shares);
            new.rows[new_rows].copy_from_slice(&head);
        }
        new
    }
}

/// The rows of a head of the shape `old`, for as many blocks as there are `shares`.
fn reshaped_head(rows: &[Row], layers: HeadRows, old: Shape, shares: &[[f32; BLOCK]]) -> Vec<Row> {
    let HeadRows { hidden, deep, query, .. } = layers;
    let [inputs, outputs] = [hidden.inputs, query.biases.len()].map(|rows| rows / old.blocks());
    // Each new block of so many views: the old block that it copies, and its shares.
    let blocks = |views: usize| {
        let of_view = move |view| {
            (0..).zip(shares).map(move |(b, s)| (view * old.blocks() + b % old.blocks(), s))
        };
        (0..views).flat_map(of_view)
    };
    let scaled = |row: &Row, shares: &[f32; BLOCK]| Row(from_fn(|i| row.0[i] * shares[i]));
    let neurons = |layer: &LayerRows| rows[layer.weights.clone()].chunks(layer.inputs);
    let mut head = Vec::new();
    for neuron in neurons(&hidden) {
        head.extend(blocks(inputs).map(|(block, shares)| scaled(&neuron[block], shares)));
    }
    head.extend(&rows[hidden.biases.clone()]);
    head.extend(&rows[deep.weights.start..query.weights.start]);
    for (block, shares) in blocks(outputs) {
        let weights = rows[query.weights.start + block * BLOCK..].iter().zip(shares);
        head.extend(weights.map(|(row, &share)| scaled(row, &[share; BLOCK])));
    }
    let biases = &rows[query.biases];
    head.extend(blocks(outputs).map(|(block, shares)| scaled(&biases[block], shares)));
    head
}
