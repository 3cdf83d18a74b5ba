//! Gomoku, renju and caro: the rules and the engine.
//!
//! [`Position`] is the referee. It is written to be obviously right, not fast, and shares no
//! logic with the flag arrays that the [`Engine`] searches with; the tests compare the two.

pub(crate) mod balance;
mod engine;
pub(crate) mod flags;
pub(crate) mod greedy;
pub(crate) mod network;
mod point;
mod position;
mod renju;
mod rule;
#[cfg(test)]
mod samples;
mod stones;
#[cfg(test)]
mod study_tests;
pub(crate) mod swap2;
#[cfg(feature = "cli")]
mod threats;

pub use engine::Engine;
pub(crate) use engine::{Scope, win_chance};
#[cfg(feature = "cli")]
pub(crate) use engine::{Sight, Situation, Tunable};
pub use point::{NotationError, Point, Size, SizeError};
pub use position::{MoveError, Position};
#[cfg(feature = "cli")]
pub(crate) use renju::Forbidden;
pub use renju::Foul;
pub use rule::Rule;
#[cfg(feature = "cli")]
pub(crate) use threats::Threat;

use crate::game::Side;

/// The side that begins.
pub const BLACK: Side = Side::First;
/// The side that replies.
pub const WHITE: Side = Side::Second;
