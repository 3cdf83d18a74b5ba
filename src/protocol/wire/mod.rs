//! The wire format, for both ends: each parser stands beside its printer. The server reads commands
//! and writes replies. A match and the conformance check do the reverse.

pub(crate) mod command;
mod database;
mod moves;
mod reply;
pub(crate) mod report;
pub(crate) mod soosyrv;

pub(crate) use command::{InfoKey, Keyword, UNLIMITED_MS, info};
pub(crate) use database::{DatabaseRequest, DatabaseWord};
pub(crate) use moves::{Owner, Wire};
pub(crate) use reply::{Reply, trimmed};
