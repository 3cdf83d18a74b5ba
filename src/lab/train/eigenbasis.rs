//! A preconditioner: the basis in which Adam moves the buckets' weights.
//!
//! The inputs of a layer rise and fall together, so the loss is thousands of times steeper in some
//! directions than in others. Adam evens that out only along its axes. So it is given the
//! eigenvectors of the gradient's covariance as axes, as in SOAP (Vyas and others, 2024), but only
//! on the side of the inputs, and found only once.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]

use super::dense::add_scaled;
use crate::gomoku::nnue::Bucket;
use crate::gomoku::nnue::layout::{BLOCK, LayerRows, POOLS, Shape};
use crate::simd::{Floats, Row, Widest, with_instructions};
use nalgebra::DMatrix;
use rayon::prelude::*;
use std::array::from_fn;

/// A neuron's weights, and then one more row that begins with its bias.
type Neuron = [Row; 2 * POOLS * Shape::MOST_BLOCKS + 1];

/// A square matrix for one layer, in which each line has the form of a [`Neuron`].
struct Matrix {
    layer: LayerRows,
    rows: Vec<Row>,
}

impl Matrix {
    fn from_fn(layer: LayerRows, entry: impl Fn(usize, usize) -> f32) -> Self {
        let (size, entry) = (layer.inputs * BLOCK + 1, &entry);
        let line = |y| {
            let padded = move |x| if x < size { entry(y, x) } else { 0.0 };
            (0..=layer.inputs).map(move |row| Row(from_fn(|i| padded(row * BLOCK + i))))
        };
        Self { rows: (0..size).flat_map(line).collect(), layer }
    }

    /// Its eigenvectors, as columns. A resumed training must find the same ones, so their order and
    /// signs are fixed.
    fn eigenvectors(&self) -> DMatrix<f32> {
        let (size, stride) = (self.layer.inputs * BLOCK + 1, self.layer.inputs + 1);
        let entry = |y: usize, x: usize| f64::from(self.rows[y * stride + x / BLOCK].0[x % BLOCK]);
        let eigen = DMatrix::from_fn(size, size, entry).symmetric_eigen();
        let mut order: Vec<_> = (0..size).collect();
        order.sort_by(|&a, &b| eigen.eigenvalues[a].total_cmp(&eigen.eigenvalues[b]));
        let mut vectors = eigen.eigenvectors.select_columns(&order);
        for mut vector in vectors.column_iter_mut() {
            vector *= vector[vector.iamax()].signum();
        }
        vectors.map(|entry| entry as f32)
    }

    /// Replaces each neuron of the layer by its product with the matrix.
    fn multiply(&self, head: &mut [Row]) {
        let Self { layer, rows } = self;
        with_instructions!(Widest::detect(), |v| {
            for (number, first) in layer.weights.clone().step_by(layer.inputs).enumerate() {
                let neuron = neuron(layer, head, number);
                for row in 0..=layer.inputs {
                    let mut sum = v.splat(0.0);
                    for (i, line) in rows.chunks_exact(layer.inputs + 1).enumerate() {
                        let weight = v.splat(neuron[i / BLOCK].0[i % BLOCK]);
                        sum = v.plus_product(sum, weight, v.load_row(&line[row]));
                    }
                    if row < layer.inputs {
                        head[first + row] = v.store_row(sum);
                    } else {
                        let biases = &mut head[layer.biases.start + number / BLOCK];
                        biases.0[number % BLOCK] = v.store_row(sum).0[0];
                    }
                }
            }
        });
    }
}

#[inline(always)]
fn neuron(layer: &LayerRows, head: &[Row], number: usize) -> Neuron {
    let (mut neuron, first) = (Neuron::default(), layer.weights.start + number * layer.inputs);
    neuron[..layer.inputs].copy_from_slice(&head[first..][..layer.inputs]);
    neuron[layer.inputs].0[0] = head[layer.biases.start + number / BLOCK].0[number % BLOCK];
    neuron
}

/// For each layer of a head, the sum of the outer products of its neurons' gradients.
pub(super) struct Covariance {
    shape: Shape,
    sums: [Matrix; 4],
}

impl Covariance {
    pub(super) fn new(shape: Shape) -> Self {
        let zero = |layer| Matrix::from_fn(layer, |_, _| 0.0);
        Self { shape, sums: shape.head().layers().map(zero) }
    }

    /// Adds a gradient of the whole network.
    pub(super) fn add(&mut self, gradient: &[Row]) {
        with_instructions!(Widest::detect(), |v| {
            let mut head = vec![Row::ZERO; self.shape.rows_of_a_head()];
            for bucket in Bucket::all() {
                add_scaled(v, &mut head, 1.0, &gradient[self.shape.head_offsets(bucket)]);
            }
            for Matrix { layer, rows } in &mut self.sums {
                for number in 0..layer.weights.len() / layer.inputs {
                    let neuron = neuron(layer, &head, number);
                    for (i, line) in rows.chunks_exact_mut(layer.inputs + 1).enumerate() {
                        add_scaled(v, line, neuron[i / BLOCK].0[i % BLOCK], &neuron);
                    }
                }
            }
        });
    }

    /// `None` if a gradient was not finite.
    pub(super) fn eigenbasis(self) -> Option<Eigenbasis> {
        let mut entries = self.sums.iter().flat_map(|sum| &sum.rows).flat_map(|row| row.0);
        let rotations = |sum: Matrix| {
            let vectors = sum.eigenvectors();
            [
                Matrix::from_fn(sum.layer.clone(), |y, x| vectors[(y, x)]),
                Matrix::from_fn(sum.layer, |y, x| vectors[(x, y)]),
            ]
        };
        let is_finite = entries.all(f32::is_finite);
        is_finite.then(|| Eigenbasis { shape: self.shape, rotations: self.sums.map(rotations) })
    }
}

#[derive(Clone, Copy)]
pub(super) enum Rotation {
    IntoBasis,
    Back,
}

pub(super) struct Eigenbasis {
    shape: Shape,
    /// For each layer and each [`Rotation`].
    rotations: [[Matrix; 2]; 4],
}

impl Eigenbasis {
    /// Rotates the buckets' rows, among those of a whole network or of its gradient.
    pub(super) fn rotate(&self, rotation: Rotation, rows: &mut [Row]) {
        let heads = &mut rows[self.shape.end_of_diagonals()..];
        heads.par_chunks_mut(self.shape.rows_of_a_head()).for_each(|head| {
            for matrices in &self.rotations {
                matrices[rotation as usize].multiply(head);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::games::rng_for;
    use rand::RngExt;

    #[test]
    fn a_gradient_of_one_direction_lies_along_one_axis_and_turns_back() {
        let (shape, rng) = (Shape::with_width(64).unwrap(), &mut rng_for(1, 0));
        let (layer, mut gradient) = (shape.head().hidden, vec![Row::ZERO; shape.rows()]);
        let mut head = vec![Row::ZERO; shape.rows_of_a_head()];
        for row in &mut head[layer.weights.start..][..layer.inputs] {
            *row = Row(from_fn(|_| rng.random_range(-1.0..1.0)));
        }
        head[layer.biases.start].0[0] = 0.5;
        let offsets = shape.head_offsets(Bucket::all().last().unwrap());
        gradient[offsets.clone()].copy_from_slice(&head);
        let mut covariance = Covariance::new(shape);
        covariance.add(&gradient);
        let (basis, mut rotated) = (covariance.eigenbasis().unwrap(), gradient.clone());
        let numbers = |rows: &[Row]| rows.iter().flat_map(|row| row.0).collect::<Vec<_>>();

        basis.rotate(Rotation::IntoBasis, &mut rotated);
        assert_eq!(numbers(&rotated[offsets]).iter().filter(|x| x.abs() > 1e-3).count(), 1);
        basis.rotate(Rotation::Back, &mut rotated);
        assert!(
            numbers(&rotated).iter().zip(numbers(&gradient)).all(|(a, b)| (a - b).abs() < 1e-4)
        );
    }
}
