//! Chooses vector and bit instructions at run time.
//!
//! Hot code is written once, and compiled once for each instruction set by being inlined into
//! [`Instructions::run`]. Only the network's arithmetic, [`Blocks`], needs intrinsics.
#![allow(unsafe_code)]

#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon")))]
#[macro_use]
mod macros;

mod blocks;
#[cfg(feature = "cli")]
mod floats;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use blocks::{Block, Blocks};
#[cfg(feature = "cli")]
pub(crate) use floats::{Floats, Row};

/// An instruction set that this processor is known to have.
pub(crate) trait Instructions: Copy {
    /// Calls `work`. Whatever is inlined into it may use these instructions.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;
}

/// Whatever the build's target guarantees.
#[derive(Clone, Copy)]
pub(crate) struct Baseline;

impl Instructions for Baseline {
    #[inline(never)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

/// AVX2 and the bit instructions that came with it. Only [`detect`](Self::detect) makes one.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(crate) fn detect() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        #[cfg(not(target_arch = "x86_64"))]
        let present = false;
        present.then_some(Self(()))
    }
}

impl Instructions for Avx2 {
    #[inline]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt"))]
        unsafe fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` exists only if `detect` found every one of these features.
        unsafe { enabled(work) }
    }
}

/// AVX-512 for words, on top of [`Avx2`]. Only [`detect`](Self::detect) makes one.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub(crate) struct Avx512(());

#[cfg(target_arch = "x86_64")]
impl Avx512 {
    fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw");
        Avx2::detect().and(present.then_some(Self(())))
    }
}

#[cfg(target_arch = "x86_64")]
impl Instructions for Avx512 {
    #[inline]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx512f,avx512bw,avx2,bmi1,bmi2,lzcnt,popcnt")]
        unsafe fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` exists only if `detect` found every one of these features.
        unsafe { enabled(work) }
    }
}

/// NEON, on the 64-bit ARM targets that guarantee it.
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
#[derive(Clone, Copy)]
pub(crate) struct Neon(());

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
impl Instructions for Neon {
    #[inline]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        Baseline.run(work)
    }
}

/// One of the instruction sets, for [`with_instructions`].
#[derive(Clone, Copy)]
pub(crate) enum Widest {
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon(Neon),
}

impl Widest {
    /// Those that this processor has, the widest last.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        let sets = [
            Some(Self::Baseline),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Self::Avx512),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Some(Self::Neon(Neon(()))),
        ];
        sets.into_iter().flatten()
    }

    pub(crate) fn detect() -> Self {
        Self::available().last().unwrap_or(Self::Baseline)
    }
}

/// Evaluates an expression with a [`Widest`] set of instructions, which it can name as [`Blocks`].
macro_rules! with_instructions {
    ($widest:expr, |$set:ident| $work:expr) => {{
        use $crate::simd::Instructions;
        match $widest {
            $crate::simd::Widest::Baseline => {
                let $set = $crate::simd::Baseline;
                $set.run(
                    #[inline(always)]
                    || $work,
                )
            }
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Widest::Avx2($set) => $set.run(
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Widest::Avx512($set) => $set.run(
                #[inline(always)]
                || $work,
            ),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            $crate::simd::Widest::Neon($set) => $set.run(
                #[inline(always)]
                || $work,
            ),
        }
    }};
}
pub(crate) use with_instructions;
