//! A Gomoku and Connect Four engine: the rules, the search and the protocol.
//!
//! ```
//! use flagstone::game::Game;
//! use flagstone::gomoku::{Engine, Position, Rule, Size};
//! use flagstone::search::Limits;
//!
//! let mut position = Position::new(Size::default(), Rule::Renju);
//! position.play("h8".parse()?)?;
//!
//! let mut engine = Engine::new();
//! let report = engine.search(&position, &Limits::nodes(20_000)).expect("the game is not over");
//! println!("{report}");
//! position.play(report.best_move)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The [`player`] module shows how to write a player of your own, and [`record`] keeps games.
//!
//! The default `cli` feature builds the `flagstone` front end. A library user can turn it off, and
//! turn on `records` for loading and saving games.

#![cfg_attr(
    not(feature = "cli"),
    allow(unused, reason = "the front end uses the rest, and its build checks")
)]

#[cfg(feature = "cli")]
mod arena;
#[cfg(feature = "cli")]
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod connect4;
pub mod game;
pub mod gomoku;
#[cfg(feature = "cli")]
mod lab;
mod notation;
pub mod player;
#[doc(hidden)]
pub mod protocol;
#[cfg(feature = "cli")]
mod puzzle;
pub mod record;
#[cfg(feature = "cli")]
mod run;
pub mod search;
mod simd;
#[cfg(feature = "records")]
mod storage;
#[cfg(feature = "cli")]
mod study;
mod sys;
#[cfg(feature = "cli")]
mod text;
