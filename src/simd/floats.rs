//! Arithmetic on rows of 32 floating-point numbers, for training.
//!
//! No multiplication is fused and sums have a fixed order, so every instruction set gives what
//! [`Baseline`] does, to the last bit.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]

use super::{Baseline, Instructions};
use std::array::from_fn;

/// Two cache lines of numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub(crate) struct Row(pub(crate) [f32; 32]);

impl Row {
    pub(crate) const ZERO: Self = Self([0.0; 32]);
}

pub(crate) trait Floats: Instructions {
    /// A row in registers.
    type Lanes: Copy;

    fn load_row(self, row: &Row) -> Self::Lanes;
    fn store_row(self, lanes: Self::Lanes) -> Row;
    fn splat(self, x: f32) -> Self::Lanes;
    fn plus(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    fn times(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    /// Each number, brought within zero and `limit`.
    fn clamp(self, x: Self::Lanes, limit: f32) -> Self::Lanes;
    /// `kept` where `x` is strictly between zero and `limit`, and zero elsewhere.
    fn where_unclamped(self, x: Self::Lanes, limit: f32, kept: Self::Lanes) -> Self::Lanes;
    /// Adds the upper half to the lower, until one number is left.
    fn sum(self, lanes: Self::Lanes) -> f32;

    /// `sum + a * b`.
    #[inline(always)]
    fn plus_product(self, sum: Self::Lanes, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes {
        self.plus(sum, self.times(a, b))
    }

    #[inline(always)]
    fn add_to_row(self, row: &mut Row, lanes: Self::Lanes) {
        *row = self.store_row(self.plus(self.load_row(row), lanes));
    }
}

/// An instruction set that leaves the rows to the compiler.
pub(super) trait PlainFloats: Instructions {}

impl PlainFloats for Baseline {}

impl<T: PlainFloats> Floats for T {
    type Lanes = [f32; 32];

    #[inline(always)]
    fn load_row(self, row: &Row) -> [f32; 32] {
        row.0
    }

    #[inline(always)]
    fn store_row(self, lanes: [f32; 32]) -> Row {
        Row(lanes)
    }

    #[inline(always)]
    fn splat(self, x: f32) -> [f32; 32] {
        [x; 32]
    }

    #[inline(always)]
    fn plus(self, a: [f32; 32], b: [f32; 32]) -> [f32; 32] {
        from_fn(|i| a[i] + b[i])
    }

    #[inline(always)]
    fn times(self, a: [f32; 32], b: [f32; 32]) -> [f32; 32] {
        from_fn(|i| a[i] * b[i])
    }

    #[inline(always)]
    fn clamp(self, x: [f32; 32], limit: f32) -> [f32; 32] {
        from_fn(|i| if x[i] > 0.0 { x[i].min(limit) } else { 0.0 })
    }

    #[inline(always)]
    fn where_unclamped(self, x: [f32; 32], limit: f32, kept: [f32; 32]) -> [f32; 32] {
        from_fn(|i| if x[i] > 0.0 && x[i] < limit { kept[i] } else { 0.0 })
    }

    #[inline(always)]
    fn sum(self, mut lanes: [f32; 32]) -> f32 {
        for half in [16, 8, 4, 2, 1] {
            for i in 0..half {
                lanes[i] += lanes[i + half];
            }
        }
        lanes[0]
    }
}
