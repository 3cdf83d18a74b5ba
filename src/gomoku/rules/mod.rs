//! The rules of Gomoku, renju and caro, written plainly: the referee, and the oracle for tests.

pub(super) mod notation;
pub(crate) mod point;
pub(super) mod position;
pub(super) mod renju;
pub(super) mod rule;
mod stones;
