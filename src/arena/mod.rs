//! Matches between engines: the schedule, the openings, the runner and the statistics.

mod elo;
pub(crate) mod openings;
pub(crate) mod runner;
pub(crate) mod schedule;
pub(crate) mod settings;
pub(crate) mod sprt;
pub(crate) mod standings;
pub(crate) mod table;
mod worker;

// MOVED
pub(crate) use crate::run::{self as shard, derived_seed};
pub(crate) mod journal {
    pub(crate) use crate::run::{journal::*, resume::difference};
}
