//! Connect Four: the rules, the engine and the exact solver.
//!
//! [`Position`] is the referee. It is written to be obviously right, not fast, and shares no
//! logic with the bit sets that the [`Engine`] and the [`Solver`] search with.
//!
//! ```
//! use flagstone::connect4::{Column, Engine, GREEN, Position, win_chance};
//! use flagstone::search::Limits;
//!
//! let position: Position = "44553".parse()?;
//! assert_eq!(position.threats(GREEN), [(Column(1), 0), (Column(5), 0)]);
//! let lines = Engine::new().best_lines(&position, &Limits::nodes(10_000), 3);
//! assert!(lines.len() == 3 && win_chance(lines[0].score) < 0.01);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
pub(crate) mod book;
#[cfg(feature = "cli")]
pub(crate) mod book_entries;
mod column;
mod engine;
mod multipv;
mod notation;
mod position;
#[cfg(test)]
mod samples;
mod score;
mod size;
mod solver;
mod threats;

pub use column::Column;
pub use engine::Engine;
pub use notation::NotationError;
pub use position::{MoveError, Position};
pub use score::win_chance;
pub use size::{Size, SizeError};
pub use solver::{OutOfMemory, Solver};

use crate::game::Side;

/// The side that begins.
pub const GREEN: Side = Side::First;
/// The side that replies.
pub const PINK: Side = Side::Second;
