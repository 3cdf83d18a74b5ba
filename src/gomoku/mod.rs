//! Gomoku, renju and caro: the rules and the engine.
//!
//! [`Position`] is the referee. It is written to be obviously right, not fast, and shares no
//! logic with the flag arrays that the [`Engine`] searches with; the tests compare the two.

pub(crate) mod balance;
pub(crate) mod flags;
pub(crate) mod greedy;
pub(crate) mod nnue;
mod point;
mod position;
mod renju;
mod rule;
#[cfg(test)]
mod samples;
pub(crate) mod search;
mod stones;
#[cfg(test)]
mod study_tests;
pub(crate) mod swap2;
#[cfg(feature = "cli")]
mod threats;

pub use point::{NotationError, Point, Size, SizeError};
pub use position::{MoveError, Position};
#[cfg(feature = "cli")]
pub(crate) use renju::Forbidden;
pub use renju::Foul;
pub use rule::Rule;
pub use search::Engine;
pub(crate) use search::{Scope, win_chance};
#[cfg(feature = "cli")]
pub(crate) use threats::Threat;

use crate::game::Side;

/// The side that begins.
pub const BLACK: Side = Side::First;
/// The side that replies.
pub const WHITE: Side = Side::Second;
