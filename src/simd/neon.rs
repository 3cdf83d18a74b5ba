//! [`Blocks`] in NEON, four registers to a block.
#![allow(clippy::inline_always, reason = "a call would spill the registers")]
#![allow(clippy::wildcard_imports, reason = "every name here is an intrinsic")]

use super::{Block, Blocks, Neon};
use std::arch::aarch64::*;
use std::mem::transmute;

type Words = [int16x8_t; 4];
type Sums = [int32x4_t; 4];

intrinsics! {
    impl Blocks for Neon;
    type Words = Words;
    type Sums = Sums;
    fn load(block: &Block) -> Words { transmute::<Block, Words>(*block) }
    fn store(words: Words) -> Block { transmute::<Words, Block>(words) }
    fn repeat(pair: [i16; 2]) -> Words {
        [vreinterpretq_s16_s32(vdupq_n_s32(transmute::<[i16; 2], i32>(pair))); 4]
    }
    fn repeat_four(four: [i16; 4]) -> Words {
        [vreinterpretq_s16_s64(vdupq_n_s64(transmute::<[i16; 4], i64>(four))); 4]
    }
    fn where_within(x: Words, limit: i16, kept: Words) -> Words {
        each!(i in [0, 1, 2, 3] => {
            vandq_s16(vreinterpretq_s16_u16(vcleq_s16(vabsq_s16(x[i]), vdupq_n_s16(limit))), kept[i])
        })
    }
    fn add(a: Words, b: Words) -> Words { each!(i in [0, 1, 2, 3] => vaddq_s16(a[i], b[i])) }
    fn add_saturating(a: Words, b: Words) -> Words { each!(i in [0, 1, 2, 3] => vqaddq_s16(a[i], b[i])) }
    fn add_bytes(a: Words, b: Words) -> Words {
        each!(i in [0, 1, 2, 3] => {
            vreinterpretq_s16_s8(vqaddq_s8(vreinterpretq_s8_s16(a[i]), vreinterpretq_s8_s16(b[i])))
        })
    }
    fn split_bytes(x: Words) -> [Words; 2] {
        let lower = each!(i in [0, 1, 2, 3] => vshrq_n_s16::<8>(vshlq_n_s16::<8>(x[i])));
        [lower, each!(i in [0, 1, 2, 3] => vshrq_n_s16::<8>(x[i]))]
    }
    fn absolute(x: Words) -> Words { each!(i in [0, 1, 2, 3] => vabsq_s16(x[i])) }
    fn mask_below(x: Words, bound: i16) -> u32 {
        let bits = transmute::<[u16; 8], uint16x8_t>([1, 2, 4, 8, 16, 32, 64, 128]);
        u32::from_le_bytes(each!(i in [0, 1, 2, 3] => {
            let below = vcltq_u16(vreinterpretq_u16_s16(x[i]), vdupq_n_u16(bound as u16));
            vaddvq_u16(vandq_u16(below, bits)) as u8
        }))
    }
    fn subtract(a: Words, b: Words) -> Words { each!(i in [0, 1, 2, 3] => vsubq_s16(a[i], b[i])) }
    fn clip(words: Words, limit: i16) -> Words {
        let (zero, limit) = (vdupq_n_s16(0), vdupq_n_s16(limit));
        each!(i in [0, 1, 2, 3] => vminq_s16(vmaxq_s16(words[i], zero), limit))
    }
    fn square(words: Words) -> Words {
        each!(i in [0, 1, 2, 3] => vqrdmulhq_s16(vshlq_n_s16::<4>(words[i]), words[i]))
    }
    fn multiply_pairs(a: Words, b: Words) -> Sums {
        each!(i in [0, 1, 2, 3] => {
            let low = vmull_s16(vget_low_s16(a[i]), vget_low_s16(b[i]));
            vpaddq_s32(low, vmull_high_s16(a[i], b[i]))
        })
    }
    fn add_sums(a: Sums, b: Sums) -> Sums { each!(i in [0, 1, 2, 3] => vaddq_s32(a[i], b[i])) }
    fn store_sums(sums: Sums) -> [i32; 16] { transmute::<Sums, [i32; 16]>(sums) }
    fn total(sums: Sums) -> i32 {
        vaddvq_s32(vaddq_s32(vaddq_s32(sums[0], sums[1]), vaddq_s32(sums[2], sums[3])))
    }
}

#[cfg(feature = "cli")]
impl super::floats::PlainFloats for Neon {}
