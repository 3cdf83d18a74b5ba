//! Understanding positions and games: the best lines, and where a game was decided.
//!
//! This finds the facts, for either game. `json` writes them for programs, and `text::report`
//! for people.

mod analyser;
mod analyst;
mod connect4;
pub(crate) mod diagram;
mod explored;
mod gomoku;
pub(crate) mod json;
pub(crate) mod proof_file;
mod proving;
mod review;

pub(crate) use analyser::{Analyser, Analysis, Line, Studied, Threat};
pub(crate) use analyst::{Analyst, Job};
pub(crate) use explored::{Explored, Proven, Recalled, Unproven};
pub(crate) use review::{Mark, REVIEW_NODES, Review};
