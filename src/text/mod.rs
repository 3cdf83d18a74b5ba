//! The text mode: both games for people, in the terminal.
//!
//! A `session` holds one game and carries out `command`s. It shows itself as a `view`, which either
//! front end can draw: the full `screen`, or `plain` lines. `puzzles` are another kind of session.
//! `home` keeps what outlasts a run.

mod background;
mod coach;
mod command;
mod games;
mod grid;
mod home;
mod human;
mod menu;
pub(crate) mod plain;
mod puzzles;
pub(crate) mod report;
pub(crate) mod scores;
pub(crate) mod screen;
mod session;
mod setup;
pub(crate) mod study;
mod turn;
mod view;

pub(crate) use games::BoardGame;
pub(crate) use home::Home;
pub(crate) use puzzles::Puzzles;
pub(crate) use session::{Request, Start};
pub(crate) use setup::{Field, Setup};
