//! Connect Four: the rules.

mod notation;
mod position;
mod size;

pub use notation::NotationError;
pub use position::{Column, MoveError, Position};
pub use size::{Size, SizeError};

use crate::game::Side;

/// The side that begins.
pub const GREEN: Side = Side::First;
/// The side that replies.
pub const PINK: Side = Side::Second;
