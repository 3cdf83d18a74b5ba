//! The position as the searches see it: not stones, but the fours that can still be made.
//!
//! A *window* is any four cells in a line. It is alive for a side while it holds no enemy stone.
//! With three stones it turns into a *threat* flag on its last cell. Nothing else about the stones
//! can affect the rest of the game, so positions that agree in heights, live windows and threats
//! share one key, however their stones differ.
#![allow(clippy::inline_always, reason = "code must be inlined to get the instructions of `simd`")]

mod follow_up;
mod layout;
mod node;
mod ordering;
mod sets;
#[cfg(test)]
mod tests;

pub(super) use layout::{AnyLayout, Layout, with_layout};
pub(super) use node::{Key, Node};
pub(super) use sets::{Cell, Cells};
