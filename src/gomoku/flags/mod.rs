//! The flag arrays: what a stone would make on each empty cell, for each side and direction.
//!
//! Each layer is derived from the one before it:
//!
//! 1. [`lines`] keeps every line of the board as one word, from which a cell's window is cut.
//! 2. [`class`] maps a window to a [`LineClass`], such as an open three.
//! 3. [`rank`] combines a cell's four classes into a [`Rank`], such as a four-three.
//! 4. [`arrays`] keeps classes and ranks current as stones come and go.
//! 5. [`foul`], [`defence`] and [`promotion`] answer questions that involve several cells.
//! 6. [`patterns`] numbers each window with its classes, [`knights`] counts the stones beside the
//!    lines, and [`forcing`] finds the [`context`] of each forcing cell. They are the network's input.

mod arrays;
mod cell;
mod class;
mod context;
mod defence;
mod forcing;
mod foul;
mod knights;
mod lines;
mod patterns;
mod promotion;
mod rank;
#[cfg(test)]
mod tests;

pub(crate) use arrays::{CellFlags, Flags};
pub(crate) use cell::{Cell, CellSet};
pub(crate) use class::LineClass;
#[cfg(feature = "cli")]
pub(crate) use context::{ContextParts, NeighbourParts};
pub(crate) use context::{LineContext, Neighbour};
pub(super) use defence::Blocks;
pub(crate) use forcing::{ForcingCell, ForcingCells};
pub(crate) use knights::{Knights, Leap};
pub(super) use lines::{Content, Lines, Offsets};
pub(crate) use patterns::{Arm, PatternId, Patterns};
pub(super) use promotion::Promotion;
pub(super) use rank::Rank;
