//! One rating list for any games: their [`sources`], the [`pool`] of their results, the [`fit`] of
//! ratings to that, and the [`list`] that shows them.

mod fit;
mod list;
mod pool;
mod sources;
#[cfg(test)]
mod tests;

pub(crate) use list::{Anchor, RatingList};
pub(super) use pool::Encounter;
pub(crate) use pool::Pool;
pub(crate) use sources::Sources;
