//! What every search shares: its limits, its clock, iterative deepening and the report.
//!
//! This is the code that runs once per move or per iteration. What runs per node stays with its
//! game.
//!
//! ```
//! use flagstone::search::Limits;
//! use std::time::Duration;
//!
//! let mut limits = Limits::nodes(5000);
//! limits.time_left = Some(Duration::from_secs(10));
//! limits.increment = Duration::from_millis(100);
//! limits.hash_size = Some(16 << 20);
//! let report = flagstone::gomoku::Engine::new().search(&"h8 i9".parse()?, &limits).unwrap();
//! assert!(report.nodes <= 5000);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod clock;
mod deepening;
mod limits;
mod report;

pub(crate) use clock::{Clock, NodeCounter};
pub(crate) use deepening::{Deepening, Iteration, deepen};
pub use limits::{Limits, StopSignal};
pub use report::{Report, Score};
