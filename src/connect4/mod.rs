//! Connect Four: the rules, the engine and the exact solver.
//!
//! [`Position`] is the referee. It is written to be obviously right, not fast, and shares no
//! logic with the bit sets that the [`Engine`] and the [`Solver`] search with.

mod board;
pub(crate) mod book;
#[cfg(feature = "cli")]
pub(crate) mod book_entries;
mod engine;
mod notation;
mod position;
#[cfg(test)]
mod samples;
mod score;
mod size;
mod solver;
#[cfg(feature = "cli")]
mod threats;

pub use engine::Engine;
pub use notation::NotationError;
pub use position::{Column, MoveError, Position};
pub use size::{Size, SizeError};
pub use solver::{OutOfMemory, Solver};

use crate::game::Side;

/// The side that begins.
pub const GREEN: Side = Side::First;
/// The side that replies.
pub const PINK: Side = Side::Second;
