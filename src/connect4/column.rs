//! A move.

/// A column, counted from zero at the left. It displays as people count it, from one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, derive_more::Display)]
#[display("{}", u16::from(*_0) + 1)]
pub struct Column(pub u8);
