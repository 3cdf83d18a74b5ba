//! Game records: the moves with their thinking times and scores, and how the game ended.
//!
//! ```
//! use flagstone::connect4::{Column, GREEN, Position, Size};
//! use flagstone::game::Outcome;
//! use flagstone::record::{Note, Reason, Record};
//! use std::time::Duration;
//!
//! let mut record = Record::new(Position::parse(Size::default(), "121212")?);
//! record.play(Column(0), Note::timed(Duration::from_millis(40)))?;
//! let ending = record.ending().expect("that makes four");
//! assert_eq!((ending.outcome, ending.reason), (Outcome::Win(GREEN), Reason::Line));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With the `records` feature, `load` and `save` read and write the formats in `docs/records.md`.
//! A `Tree` holds all that such a file does: variations, comments, labels and passes.

#[cfg(feature = "records")]
pub(crate) mod database;
mod ending;
#[cfg(feature = "records")]
pub(crate) mod formats;
mod gomoku_only;
mod history;
mod opening;
mod part_of;
#[cfg(feature = "records")]
pub(crate) mod tree;

#[cfg(feature = "records")]
pub use crate::storage::FileError;
pub use ending::{Ending, Reason};
#[cfg(feature = "records")]
pub use formats::{Assumptions, Loaded, load, save, save_tree};
pub(crate) use gomoku_only::MaybeGomoku;
pub(crate) use history::with_record;
pub use history::{AnyRecord, Note, Record};
pub(crate) use part_of::PartOf;
#[cfg(feature = "records")]
pub use tree::{AnyTree, Detail, Mark, Node, NodeId, Ply, Property, Tree};
