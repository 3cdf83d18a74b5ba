//! Arithmetic on blocks of 32 small integers, which compilers do not vectorise well unaided.
//!
//! [`Baseline`] does it in plain Rust, and defines what the other instruction sets must give.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]

use super::{Baseline, Instructions};
use std::array::from_fn;

/// One cache line of numbers.
pub(crate) type Block = [i16; 32];

/// No word may overflow. Sums of products wrap around, alike with every instruction set, but only
/// absurd weights make them.
pub(crate) trait Blocks: Instructions {
    /// A block in registers.
    type Words: Copy;
    /// Sixteen wider numbers in registers.
    type Sums: Copy;

    fn load(self, block: &Block) -> Self::Words;
    fn store(self, words: Self::Words) -> Block;
    /// A pair, sixteen times.
    fn repeat(self, pair: [i16; 2]) -> Self::Words;
    /// Four numbers, eight times.
    fn repeat_four(self, four: [i16; 4]) -> Self::Words;
    /// `kept` where `x` is at most `limit` away from zero, and zero elsewhere.
    fn where_within(self, x: Self::Words, limit: i16, kept: Self::Words) -> Self::Words;
    /// A bit for each number that is at least zero and below a positive `bound`, lowest first.
    fn mask_below(self, x: Self::Words, bound: i16) -> u32;
    fn absolute(self, x: Self::Words) -> Self::Words;
    fn add(self, a: Self::Words, b: Self::Words) -> Self::Words;
    /// A sum past the range of a word stops at its end.
    fn add_saturating(self, a: Self::Words, b: Self::Words) -> Self::Words;
    /// The same, with each word taken for two signed bytes.
    fn add_bytes(self, a: Self::Words, b: Self::Words) -> Self::Words;
    /// Each word's lower byte, and its upper one, as signed numbers.
    fn split_bytes(self, x: Self::Words) -> [Self::Words; 2];
    fn subtract(self, a: Self::Words, b: Self::Words) -> Self::Words;
    /// Each number, brought within zero and `limit`.
    fn clip(self, words: Self::Words, limit: i16) -> Self::Words;
    /// Each number's square over 2048, rounded. The numbers must be from 0 to 2047.
    fn square(self, words: Self::Words) -> Self::Words;
    /// The products of the numbers, with each two neighbours added.
    fn multiply_pairs(self, a: Self::Words, b: Self::Words) -> Self::Sums;
    fn add_sums(self, a: Self::Sums, b: Self::Sums) -> Self::Sums;
    fn store_sums(self, sums: Self::Sums) -> [i32; 16];
    fn total(self, sums: Self::Sums) -> i32;

    /// Three totals at once, and a fourth number that means nothing.
    #[inline(always)]
    fn totals(self, sums: [Self::Sums; 3]) -> [i32; 4] {
        [self.total(sums[0]), self.total(sums[1]), self.total(sums[2]), 0]
    }
}

impl Blocks for Baseline {
    type Words = Block;
    type Sums = [i32; 16];

    #[inline(always)]
    fn load(self, block: &Block) -> Block {
        *block
    }

    #[inline(always)]
    fn store(self, words: Block) -> Block {
        words
    }

    #[inline(always)]
    fn repeat(self, pair: [i16; 2]) -> Block {
        from_fn(|i| pair[i % 2])
    }

    #[inline(always)]
    fn repeat_four(self, four: [i16; 4]) -> Block {
        from_fn(|i| four[i % 4])
    }

    #[inline(always)]
    fn where_within(self, x: Block, limit: i16, kept: Block) -> Block {
        from_fn(|i| kept[i] * i16::from(x[i].abs() <= limit))
    }

    #[inline(always)]
    fn mask_below(self, x: Block, bound: i16) -> u32 {
        (0..x.len()).fold(0, |mask, i| mask | u32::from((0..bound).contains(&x[i])) << i)
    }

    #[inline(always)]
    fn absolute(self, x: Block) -> Block {
        from_fn(|i| x[i].abs())
    }

    #[inline(always)]
    fn add(self, a: Block, b: Block) -> Block {
        from_fn(|i| a[i] + b[i])
    }

    #[inline(always)]
    fn add_saturating(self, a: Block, b: Block) -> Block {
        from_fn(|i| a[i].saturating_add(b[i]))
    }

    #[inline(always)]
    fn add_bytes(self, a: Block, b: Block) -> Block {
        let add = |a: i16, b: i16| (a as i8).saturating_add(b as i8) as u8;
        from_fn(|i| i16::from_le_bytes([add(a[i], b[i]), add(a[i] >> 8, b[i] >> 8)]))
    }

    #[inline(always)]
    fn split_bytes(self, x: Block) -> [Block; 2] {
        [from_fn(|i| x[i] << 8 >> 8), from_fn(|i| x[i] >> 8)]
    }

    #[inline(always)]
    fn subtract(self, a: Block, b: Block) -> Block {
        from_fn(|i| a[i] - b[i])
    }

    #[inline(always)]
    fn clip(self, words: Block, limit: i16) -> Block {
        from_fn(|i| words[i].max(0).min(limit))
    }

    #[inline(always)]
    fn square(self, words: Block) -> Block {
        from_fn(|i| ((i32::from(words[i]).pow(2) + 1024) >> 11) as i16)
    }

    #[inline(always)]
    fn multiply_pairs(self, a: Block, b: Block) -> [i32; 16] {
        let product = |i: usize| i32::from(a[i]) * i32::from(b[i]);
        from_fn(|pair| product(2 * pair) + product(2 * pair + 1))
    }

    #[inline(always)]
    fn add_sums(self, a: [i32; 16], b: [i32; 16]) -> [i32; 16] {
        from_fn(|i| a[i].wrapping_add(b[i]))
    }

    #[inline(always)]
    fn store_sums(self, sums: [i32; 16]) -> [i32; 16] {
        sums
    }

    #[inline(always)]
    fn total(self, sums: [i32; 16]) -> i32 {
        sums.into_iter().fold(0, i32::wrapping_add)
    }
}
