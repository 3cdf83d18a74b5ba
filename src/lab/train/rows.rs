//! Rows of floating-point weights, and the arithmetic on them.
//!
//! Sums have a fixed order and no fused multiplication, so every instruction set gives the same.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]

use crate::gomoku::nnue::Network;
use crate::gomoku::nnue::layout::{
    ARM_ROWS, ONE, ROLE_ROWS, ROWS, ROWS_BEFORE_HEAD, WEIGHT_ONE, WIDTH, head,
};

pub(super) type Row = [f32; WIDTH];
pub(super) const ZERO: Row = [0.0; WIDTH];

#[inline(always)]
pub(super) fn add(sum: &mut Row, row: &Row) {
    for (sum, x) in sum.iter_mut().zip(row) {
        *sum += x;
    }
}

#[inline(always)]
pub(super) fn add_scaled(sum: &mut Row, scale: f32, row: &Row) {
    for (sum, x) in sum.iter_mut().zip(row) {
        *sum += scale * x;
    }
}

#[inline(always)]
pub(super) fn dot(a: &[Row], b: &[Row]) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in
        a.as_flattened().as_chunks::<8>().0.iter().zip(b.as_flattened().as_chunks::<8>().0)
    {
        for i in 0..8 {
            lanes[i] += a[i] * b[i];
        }
    }
    lanes.iter().sum()
}

/// The place of a row of the network within its role's head, if it is in one.
pub(super) fn place_in_head(row: usize) -> Option<usize> {
    (row.checked_sub(ARM_ROWS)? % ROLE_ROWS).checked_sub(ROWS_BEFORE_HEAD)
}

/// Whether a row of the network holds weights between neurons.
pub(super) fn joins_neurons(row: usize) -> bool {
    let layers = [head::HIDDEN, head::DEEP, head::VALUE, head::QUERY];
    place_in_head(row).is_some_and(|row| layers.iter().any(|layer| layer.weights.contains(&row)))
}

/// The stored number that stands for 1.0 in a row of the network.
fn one(row: usize) -> f32 {
    (if joins_neurons(row) { WEIGHT_ONE } else { ONE }) as f32
}

/// The network nearest to these rows.
pub(super) fn rounded(table: &[Row]) -> Network {
    Network::from_rows(|row| table[row].map(|weight| (weight * one(row)).round() as i16))
}

/// The rows of a network.
pub(super) fn of(network: &Network) -> Vec<Row> {
    (0..ROWS).map(|row| network.row(row).map(|weight| f32::from(weight) / one(row))).collect()
}
