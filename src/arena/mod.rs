//! Matches between engines: their processes, the schedule, the log and the statistics.

pub(crate) mod check;
mod elo;
pub(crate) mod journal;
pub(crate) mod outside;
pub(crate) mod runner;
pub(crate) mod schedule;
pub(crate) mod settings;
pub(crate) mod sprt;
pub(crate) mod standings;
mod swap2;
pub(crate) mod table;
mod worker;
