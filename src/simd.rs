//! Chooses vector and bit instructions at run time.
//!
//! There are no intrinsics here. Hot code is written once, in plain Rust, and compiled once for
//! each instruction set by being inlined into [`Instructions::run`].
#![allow(unsafe_code)]

/// An instruction set that this processor is known to have.
pub(crate) trait Instructions: Copy {
    /// Calls `work`. Whatever is inlined into it may use these instructions.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;
}

/// Whatever the build's target guarantees. On 64-bit ARM that includes NEON.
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
