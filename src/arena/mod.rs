//! Matches between engines: the schedule, the openings, the runner and the statistics.

pub(crate) mod adjudication;
pub(crate) mod elo;
pub(crate) mod json;
pub(crate) mod league;
pub(crate) mod limits;
pub(crate) mod opening_suite;
pub(crate) mod openings;
mod pauses;
pub(crate) mod rating;
pub(crate) mod runner;
pub(crate) mod schedule;
pub(crate) mod settings;
pub(crate) mod sprt;
pub(crate) mod standings;
pub(crate) mod table;
mod worker;
