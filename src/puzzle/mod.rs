//! Puzzles: positions in which the side to move has a forced win. `docs/puzzles.md` is the manual.
//!
//! No solution is stored. A [`Judge`] searches each move that is tried, so that any win is accepted.

mod judge;
pub(crate) mod mine;
mod problem;
mod provable;
mod set;
#[cfg(test)]
mod tests;

pub(crate) use judge::{Judge, Verdict};
pub(crate) use problem::Problem;
pub(crate) use provable::Provable;
pub(crate) use set::Set;
