//! The line protocol that managers and GUIs speak. `protocol.md` is its reference.
//!
//! A thread reads and parses lines of the `wire` format into the `inbox`, from where the `server` takes them in
//! order. The server knows the commands' manners and the `limits`; a `dialect` knows the game.

mod connect4;
mod dialect;
mod free_text;
mod gomoku;
mod inbox;
mod limits;
mod program;
mod server;
mod unsupported;
pub(crate) mod wire;

use std::process::ExitCode;

/// Runs the Gomoku engine on standard input and output: all of `pbrain-flagstone`.
pub fn gomoku_main() -> ExitCode {
    program::run::<gomoku::Gomoku>()
}

/// Runs the Connect Four engine on standard input and output: all of `connect4-flagstone`.
pub fn connect4_main() -> ExitCode {
    program::run::<connect4::Connect4>()
}
