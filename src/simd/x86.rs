//! [`Blocks`] in AVX2, two registers to a block, and in AVX-512, one.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]
#![allow(clippy::wildcard_imports, reason = "every name here is an intrinsic")]

use super::{Avx2, Avx512, Block, Blocks};
use std::arch::x86_64::*;
use std::mem::transmute;

/// Implements [`Blocks`] with bodies that are each one unsafe expression.
macro_rules! blocks {
    ($set:ty, $register:ty, $(fn $name:ident($($input:ident: $type:ty),*) -> $output:ty $body:block)*) => {
        impl Blocks for $set {
            type Words = $register;
            type Sums = $register;
            $(
                #[inline(always)]
                fn $name(self, $($input: $type),*) -> $output {
                    // SAFETY: `self` exists only if the processor has these instructions. None of
                    // them touches memory, and the transmutations are between plain integers.
                    unsafe { $body }
                }
            )*
        }
    };
}

type Halves = [__m256i; 2];

blocks! {
    Avx2, Halves,
    fn load(block: &Block) -> Halves { transmute::<Block, Halves>(*block) }
    fn store(words: Halves) -> Block { transmute::<Halves, Block>(words) }
    fn repeat(pair: [i16; 2]) -> Halves { [_mm256_set1_epi32(transmute::<[i16; 2], i32>(pair)); 2] }
    fn add(a: Halves, b: Halves) -> Halves {
        [_mm256_add_epi16(a[0], b[0]), _mm256_add_epi16(a[1], b[1])]
    }
    fn subtract(a: Halves, b: Halves) -> Halves {
        [_mm256_sub_epi16(a[0], b[0]), _mm256_sub_epi16(a[1], b[1])]
    }
    fn clip(words: Halves, limit: i16) -> Halves {
        let (zero, limit) = (_mm256_setzero_si256(), _mm256_set1_epi16(limit));
        let raised = [_mm256_max_epi16(words[0], zero), _mm256_max_epi16(words[1], zero)];
        [_mm256_min_epi16(raised[0], limit), _mm256_min_epi16(raised[1], limit)]
    }
    fn square(words: Halves) -> Halves {
        let scaled = [_mm256_slli_epi16::<6>(words[0]), _mm256_slli_epi16::<6>(words[1])];
        [_mm256_mulhrs_epi16(scaled[0], words[0]), _mm256_mulhrs_epi16(scaled[1], words[1])]
    }
    fn multiply_pairs(a: Halves, b: Halves) -> Halves {
        [_mm256_madd_epi16(a[0], b[0]), _mm256_madd_epi16(a[1], b[1])]
    }
    fn add_sums(a: Halves, b: Halves) -> Halves {
        [_mm256_add_epi32(a[0], b[0]), _mm256_add_epi32(a[1], b[1])]
    }
    fn store_sums(sums: Halves) -> [i32; 16] { transmute::<Halves, [i32; 16]>(sums) }
    fn total(sums: Halves) -> i32 {
        let eight = _mm256_add_epi32(sums[0], sums[1]);
        let four = _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256::<1>(eight));
        let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
        _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
    }
    fn totals(sums: [Halves; 3]) -> [i32; 4] {
        let a = _mm256_add_epi32(sums[0][0], sums[0][1]);
        let b = _mm256_add_epi32(sums[1][0], sums[1][1]);
        let c = _mm256_add_epi32(sums[2][0], sums[2][1]);
        let ab = _mm256_add_epi32(_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
        let cc = _mm256_add_epi32(_mm256_unpacklo_epi32(c, c), _mm256_unpackhi_epi32(c, c));
        let all = _mm256_add_epi32(_mm256_unpacklo_epi64(ab, cc), _mm256_unpackhi_epi64(ab, cc));
        let four = _mm_add_epi32(_mm256_castsi256_si128(all), _mm256_extracti128_si256::<1>(all));
        transmute::<__m128i, [i32; 4]>(four)
    }
}

blocks! {
    Avx512, __m512i,
    fn load(block: &Block) -> __m512i { transmute::<Block, __m512i>(*block) }
    fn store(words: __m512i) -> Block { transmute::<__m512i, Block>(words) }
    fn repeat(pair: [i16; 2]) -> __m512i { _mm512_set1_epi32(transmute::<[i16; 2], i32>(pair)) }
    fn add(a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi16(a, b) }
    fn subtract(a: __m512i, b: __m512i) -> __m512i { _mm512_sub_epi16(a, b) }
    fn clip(words: __m512i, limit: i16) -> __m512i {
        _mm512_min_epi16(_mm512_max_epi16(words, _mm512_setzero_si512()), _mm512_set1_epi16(limit))
    }
    fn square(words: __m512i) -> __m512i { _mm512_mulhrs_epi16(_mm512_slli_epi16::<6>(words), words) }
    fn multiply_pairs(a: __m512i, b: __m512i) -> __m512i { _mm512_madd_epi16(a, b) }
    fn add_sums(a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi32(a, b) }
    fn store_sums(sums: __m512i) -> [i32; 16] { transmute::<__m512i, [i32; 16]>(sums) }
    fn total(sums: __m512i) -> i32 { _mm512_reduce_add_epi32(sums) }
}
