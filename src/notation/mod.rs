//! The parsers of plain text that several modules need. Each knows syntax only, and no game's rules.

#[cfg(feature = "cli")]
pub(crate) mod duration;
pub(crate) mod lines;
pub(crate) mod moves;
mod quoting;
mod size;

pub(crate) use quoting::{expected, printable};
pub(crate) use size::size;
