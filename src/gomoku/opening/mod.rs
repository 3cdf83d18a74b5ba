//! How a game begins: opening rules, the engine's part in them, and balanced openings.

pub(crate) mod balance;
pub(crate) mod generator;
pub(crate) mod rule;
pub(crate) mod swap2;
