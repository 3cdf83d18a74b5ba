//! Gomoku, renju and caro: the rules and the engine.
//!
//! [`Position`] is the referee. It is written to be obviously right, not fast, and shares no
//! logic with the flag arrays that the [`Engine`] searches with; the tests compare the two.
//!
//! ```
//! use flagstone::gomoku::{BLACK, Position, Threat};
//!
//! let position: Position = "15x15 renju h8 a1 i8 a3 j8".parse()?;
//! assert!(position.threats(BLACK).contains(&("g8".parse()?, Threat::WinningFour)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod flags;
pub(crate) mod greedy;
pub(crate) mod nnue;
pub(crate) mod opening;
pub(crate) mod proof;
mod rules;
#[cfg(test)]
pub(crate) mod samples;
pub(crate) mod search;
#[cfg(test)]
mod study_tests;
mod threats;

pub use rules::notation::PositionError;
pub(crate) use rules::point::Direction;
pub use rules::point::{NotationError, Point, Size, SizeError};
pub use rules::position::{MoveError, Position};
pub(crate) use rules::renju::Forbidden;
pub use rules::renju::Foul;
pub use rules::rule::{BLACK, Rule, RuleError, WHITE};
pub(crate) use search::Scope;
pub use search::{Engine, win_chance};
pub use threats::Threat;
