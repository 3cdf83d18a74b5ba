//! What every search shares: its limits, its clock, iterative deepening and the report.
//!
//! This is the code that runs once per move or per iteration. What runs per node stays with its
//! game.

mod clock;
mod deepening;
mod limits;
mod report;

pub(crate) use clock::{Clock, NodeCounter};
pub(crate) use deepening::{Deepening, Iteration, deepen};
pub use limits::{Limits, StopSignal};
pub use report::{Report, Score};
