//! Matches between engines: the schedule, the openings, the runner and the statistics.

pub(crate) mod elo;
pub(crate) mod openings;
pub(crate) mod runner;
pub(crate) mod schedule;
pub(crate) mod settings;
pub(crate) mod sprt;
pub(crate) mod standings;
pub(crate) mod table;
mod worker;
