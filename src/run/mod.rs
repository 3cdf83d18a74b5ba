//! What long runs share: a journal of games, resuming, shards, and worker threads.

mod fingerprints;
pub(crate) mod journal;
pub(crate) mod merge;
pub(crate) mod resume;
mod shard;
mod workers;

pub(crate) use fingerprints::Fingerprints;
pub(crate) use shard::Shard;
pub(crate) use workers::share_out;

/// A seed for one of the many uses within a run.
pub(crate) fn derived_seed(seed: u64, purpose: usize) -> u64 {
    seed.wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(purpose as u64)
}
