//! How a game begins: opening rules, the engine's part in them, and balanced openings.
//!
//! A [`rule`] is a table of steps, and an [`Opening`] is a game's way through one, [`Action`] by
//! action. [`strategy`] chooses the engine's actions, with [`balance`] to find even positions.

mod action;
pub(crate) mod balance;
pub(crate) mod generator;
mod names;
mod rule;
mod state;
pub(crate) mod strategy;
pub(crate) mod swap2;
mod symmetry;
#[cfg(test)]
mod tests;

pub(crate) use action::{Action, Branch};
pub(crate) use names::opening_name;
pub(crate) use rule::{OpeningRule, Region, Step};
pub(crate) use state::{Opening, Taken};
