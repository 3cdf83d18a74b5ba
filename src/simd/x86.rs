//! [`Blocks`] in AVX2, two registers to a block, and in AVX-512, one.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]
#![allow(clippy::wildcard_imports, reason = "every name here is an intrinsic")]

use super::{Avx2, Avx512, Block, Blocks};
use std::arch::x86_64::*;
use std::mem::transmute;

type Halves = [__m256i; 2];

intrinsics! {
    impl Blocks for Avx2;
    type Words = Halves;
    type Sums = Halves;
    fn load(block: &Block) -> Halves { transmute::<Block, Halves>(*block) }
    fn store(words: Halves) -> Block { transmute::<Halves, Block>(words) }
    fn repeat(pair: [i16; 2]) -> Halves { [_mm256_set1_epi32(transmute::<[i16; 2], i32>(pair)); 2] }
    fn repeat_four(four: [i16; 4]) -> Halves { [_mm256_set1_epi64x(transmute::<[i16; 4], i64>(four)); 2] }
    fn where_within(x: Halves, limit: i16, kept: Halves) -> Halves {
        let limit = _mm256_set1_epi16(limit);
        each!(i in [0, 1] => _mm256_andnot_si256(_mm256_cmpgt_epi16(_mm256_abs_epi16(x[i]), limit), kept[i]))
    }
    fn add(a: Halves, b: Halves) -> Halves {
        [_mm256_add_epi16(a[0], b[0]), _mm256_add_epi16(a[1], b[1])]
    }
    fn add_saturating(a: Halves, b: Halves) -> Halves { each!(i in [0, 1] => _mm256_adds_epi16(a[i], b[i])) }
    fn add_bytes(a: Halves, b: Halves) -> Halves { each!(i in [0, 1] => _mm256_adds_epi8(a[i], b[i])) }
    fn split_bytes(x: Halves) -> [Halves; 2] {
        let lower = each!(i in [0, 1] => _mm256_srai_epi16::<8>(_mm256_slli_epi16::<8>(x[i])));
        [lower, each!(i in [0, 1] => _mm256_srai_epi16::<8>(x[i]))]
    }
    fn absolute(x: Halves) -> Halves { each!(i in [0, 1] => _mm256_abs_epi16(x[i])) }
    fn mask_below(x: Halves, bound: i16) -> u32 {
        let most = _mm256_set1_epi16(bound - 1);
        let [low, high] = each!(i in [0, 1] => _mm256_cmpeq_epi16(_mm256_min_epu16(x[i], most), x[i]));
        // Packing interleaves the quarters of the two registers.
        _mm256_movemask_epi8(_mm256_permute4x64_epi64::<0b1101_1000>(_mm256_packs_epi16(low, high))) as u32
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
        let scaled = [_mm256_slli_epi16::<4>(words[0]), _mm256_slli_epi16::<4>(words[1])];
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
        let cc = _mm256_add_epi32(c, _mm256_srli_epi64::<32>(c));
        let all = _mm256_add_epi32(_mm256_unpacklo_epi64(ab, cc), _mm256_unpackhi_epi64(ab, cc));
        let four = _mm_add_epi32(_mm256_castsi256_si128(all), _mm256_extracti128_si256::<1>(all));
        transmute::<__m128i, [i32; 4]>(four)
    }
}

intrinsics! {
    impl Blocks for Avx512;
    type Words = __m512i;
    type Sums = __m512i;
    fn load(block: &Block) -> __m512i { transmute::<Block, __m512i>(*block) }
    fn store(words: __m512i) -> Block { transmute::<__m512i, Block>(words) }
    fn repeat(pair: [i16; 2]) -> __m512i { _mm512_set1_epi32(transmute::<[i16; 2], i32>(pair)) }
    fn repeat_four(four: [i16; 4]) -> __m512i { _mm512_set1_epi64(transmute::<[i16; 4], i64>(four)) }
    fn where_within(x: __m512i, limit: i16, kept: __m512i) -> __m512i {
        _mm512_maskz_mov_epi16(_mm512_cmple_epi16_mask(_mm512_abs_epi16(x), _mm512_set1_epi16(limit)), kept)
    }
    fn add(a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi16(a, b) }
    fn add_saturating(a: __m512i, b: __m512i) -> __m512i { _mm512_adds_epi16(a, b) }
    fn add_bytes(a: __m512i, b: __m512i) -> __m512i { _mm512_adds_epi8(a, b) }
    fn split_bytes(x: __m512i) -> [__m512i; 2] {
        [_mm512_srai_epi16::<8>(_mm512_slli_epi16::<8>(x)), _mm512_srai_epi16::<8>(x)]
    }
    fn absolute(x: __m512i) -> __m512i { _mm512_abs_epi16(x) }
    fn mask_below(x: __m512i, bound: i16) -> u32 { _mm512_cmplt_epu16_mask(x, _mm512_set1_epi16(bound)) }
    fn subtract(a: __m512i, b: __m512i) -> __m512i { _mm512_sub_epi16(a, b) }
    fn clip(words: __m512i, limit: i16) -> __m512i {
        _mm512_min_epi16(_mm512_max_epi16(words, _mm512_setzero_si512()), _mm512_set1_epi16(limit))
    }
    fn square(words: __m512i) -> __m512i { _mm512_mulhrs_epi16(_mm512_slli_epi16::<4>(words), words) }
    fn multiply_pairs(a: __m512i, b: __m512i) -> __m512i { _mm512_madd_epi16(a, b) }
    fn add_sums(a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi32(a, b) }
    fn store_sums(sums: __m512i) -> [i32; 16] { transmute::<__m512i, [i32; 16]>(sums) }
    fn total(sums: __m512i) -> i32 { _mm512_reduce_add_epi32(sums) }
    fn totals(sums: [__m512i; 3]) -> [i32; 4] {
        let [a, b, c] = sums;
        let ab = _mm512_add_epi32(_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b));
        let cc = _mm512_add_epi32(c, _mm512_srli_epi64::<32>(c));
        let all = _mm512_add_epi32(_mm512_unpacklo_epi64(ab, cc), _mm512_unpackhi_epi64(ab, cc));
        let eight = _mm256_add_epi32(_mm512_castsi512_si256(all), _mm512_extracti64x4_epi64::<1>(all));
        let four = _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256::<1>(eight));
        transmute::<__m128i, [i32; 4]>(four)
    }
}

/// [`Floats`](super::Floats), with four registers to a row and with two.
#[cfg(feature = "cli")]
mod floats {
    use super::*;
    use crate::simd::{Floats, Row};

    type Quarters = [__m256; 4];

    intrinsics! {
        impl Floats for Avx2;
        type Lanes = Quarters;
        fn load_row(row: &Row) -> Quarters { transmute::<Row, Quarters>(*row) }
        fn store_row(lanes: Quarters) -> Row { transmute::<Quarters, Row>(lanes) }
        fn splat(x: f32) -> Quarters { [_mm256_set1_ps(x); 4] }
        fn plus(a: Quarters, b: Quarters) -> Quarters { each!(i in [0, 1, 2, 3] => _mm256_add_ps(a[i], b[i])) }
        fn times(a: Quarters, b: Quarters) -> Quarters { each!(i in [0, 1, 2, 3] => _mm256_mul_ps(a[i], b[i])) }
        fn clamp(x: Quarters, limit: f32) -> Quarters {
            let (zero, limit) = (_mm256_setzero_ps(), _mm256_set1_ps(limit));
            each!(i in [0, 1, 2, 3] => _mm256_min_ps(_mm256_max_ps(x[i], zero), limit))
        }
        fn where_unclamped(x: Quarters, limit: f32, kept: Quarters) -> Quarters {
            let (zero, limit) = (_mm256_setzero_ps(), _mm256_set1_ps(limit));
            each!(i in [0, 1, 2, 3] => {
                let above = _mm256_and_ps(kept[i], _mm256_cmp_ps::<_CMP_GT_OQ>(x[i], zero));
                _mm256_and_ps(above, _mm256_cmp_ps::<_CMP_LT_OQ>(x[i], limit))
            })
        }
        fn sum(lanes: Quarters) -> f32 {
            let eight = _mm256_add_ps(_mm256_add_ps(lanes[0], lanes[2]), _mm256_add_ps(lanes[1], lanes[3]));
            let four = _mm_add_ps(_mm256_castps256_ps128(eight), _mm256_extractf128_ps::<1>(eight));
            let two = _mm_add_ps(four, _mm_movehl_ps(four, four));
            _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)))
        }
    }

    type Halves = [__m512; 2];

    intrinsics! {
        impl Floats for Avx512;
        type Lanes = Halves;
        fn load_row(row: &Row) -> Halves { transmute::<Row, Halves>(*row) }
        fn store_row(lanes: Halves) -> Row { transmute::<Halves, Row>(lanes) }
        fn splat(x: f32) -> Halves { [_mm512_set1_ps(x); 2] }
        fn plus(a: Halves, b: Halves) -> Halves { each!(i in [0, 1] => _mm512_add_ps(a[i], b[i])) }
        fn times(a: Halves, b: Halves) -> Halves { each!(i in [0, 1] => _mm512_mul_ps(a[i], b[i])) }
        fn clamp(x: Halves, limit: f32) -> Halves {
            let (zero, limit) = (_mm512_setzero_ps(), _mm512_set1_ps(limit));
            each!(i in [0, 1] => _mm512_min_ps(_mm512_max_ps(x[i], zero), limit))
        }
        fn where_unclamped(x: Halves, limit: f32, kept: Halves) -> Halves {
            let (zero, limit) = (_mm512_setzero_ps(), _mm512_set1_ps(limit));
            each!(i in [0, 1] => {
                let above = _mm512_cmp_ps_mask::<_CMP_GT_OQ>(x[i], zero);
                _mm512_maskz_mov_ps(_mm512_mask_cmp_ps_mask::<_CMP_LT_OQ>(above, x[i], limit), kept[i])
            })
        }
        fn sum(lanes: Halves) -> f32 {
            let [low, high] = transmute::<__m512, [__m256; 2]>(_mm512_add_ps(lanes[0], lanes[1]));
            let eight = _mm256_add_ps(low, high);
            let four = _mm_add_ps(_mm256_castps256_ps128(eight), _mm256_extractf128_ps::<1>(eight));
            let two = _mm_add_ps(four, _mm_movehl_ps(four, four));
            _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)))
        }
    }
}
