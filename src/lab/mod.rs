//! Tools for working on the engines.

pub(crate) mod bench;
pub(crate) mod book;
