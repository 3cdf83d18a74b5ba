//! Matches between engines: their processes, the schedule, the log and the statistics.

pub(crate) mod check;
pub(crate) mod elo;
pub(crate) mod journal;
pub(crate) mod merge;
pub(crate) mod outside;
pub(crate) mod runner;
pub(crate) mod schedule;
pub(crate) mod settings;
pub(crate) mod shard;
pub(crate) mod sprt;
pub(crate) mod standings;
mod swap2;
pub(crate) mod table;
mod worker;

/// A seed for one of the many uses within a run.
pub(crate) fn derived_seed(seed: u64, purpose: usize) -> u64 {
    seed.wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(purpose as u64)
}
