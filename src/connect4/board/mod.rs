//! The board representation of both searches: bitboards of the fours that can still be made.
//!
//! A *window* is any four cells in a line. It is alive for a side while it holds no enemy stone.
//! With three stones it turns into a *threat* on its last cell. Nothing else about the stones
//! can affect the rest of the game, so positions that agree in heights, live windows and threats
//! share one entry of the transposition table, however their stones differ.
#![allow(clippy::inline_always, reason = "code must be inlined to get the instructions of `simd`")]

mod bitboard;
mod follow_up;
mod layout;
mod move_ordering;
mod node;
#[cfg(test)]
mod tests;

pub(super) use bitboard::{Bitboard, Cell};
pub(super) use layout::{AnyLayout, Layout, with_layout};
pub(super) use node::{Key, Node};

/// The columns of the widest board.
pub(super) const MAX_MOVES: usize = 25;
