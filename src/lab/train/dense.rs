//! A dense layer in floating point, forwards and backwards.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]

use crate::gomoku::nnue::layout::{BLOCK, LayerRows};
use crate::simd::{Floats, Row};

#[inline(always)]
pub(super) fn dot(v: impl Floats, a: &[Row], b: &[Row]) -> f32 {
    let mut sum = v.splat(0.0);
    for (a, b) in a.iter().zip(b) {
        sum = v.plus_product(sum, v.load_row(a), v.load_row(b));
    }
    v.sum(sum)
}

/// Adds `scale` times `rows` to `sums`.
#[inline(always)]
pub(super) fn add_scaled(v: impl Floats, sums: &mut [Row], scale: f32, rows: &[Row]) {
    for (sum, row) in sums.iter_mut().zip(rows) {
        v.add_to_row(sum, v.times(v.splat(scale), v.load_row(row)));
    }
}

/// Sets the outputs of a layer of `head`, before any activation.
#[inline(always)]
pub(super) fn forward(
    v: impl Floats,
    head: &[Row],
    layer: &LayerRows,
    inputs: &[Row],
    outputs: &mut [Row],
) {
    outputs.copy_from_slice(&head[layer.biases.clone()]);
    for (neuron, weights) in head[layer.weights.clone()].chunks_exact(layer.inputs).enumerate() {
        outputs[neuron / BLOCK].0[neuron % BLOCK] += dot(v, weights, inputs);
    }
}

/// Backpropagation. Given the gradient of a layer's outputs, adds that of its weights to
/// `head_gradient`, and that of its inputs to `input_gradient`.
#[inline(always)]
pub(super) fn backward(
    v: impl Floats,
    (head, head_gradient): (&[Row], &mut [Row]),
    layer: &LayerRows,
    (inputs, input_gradient): (&[Row], &mut [Row]),
    output_gradient: &[Row],
) {
    add_scaled(v, &mut head_gradient[layer.biases.clone()], 1.0, output_gradient);
    for (neuron, first) in layer.weights.clone().step_by(layer.inputs).enumerate() {
        let gradient = output_gradient[neuron / BLOCK].0[neuron % BLOCK];
        if gradient != 0.0 {
            add_scaled(v, &mut head_gradient[first..], gradient, inputs);
            add_scaled(v, input_gradient, gradient, &head[first..]);
        }
    }
}
