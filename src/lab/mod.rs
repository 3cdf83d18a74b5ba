//! Tools for working on the engines.

pub(crate) mod bench;
