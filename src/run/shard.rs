//! One machine's part of a long run.

use derive_more::Display;
use serde_with::{DeserializeFromStr, SerializeDisplay};
use std::str::FromStr;

/// Part K of N, written `K/N`. It takes every Nth piece of work, beginning with the Kth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, SerializeDisplay, DeserializeFromStr)]
#[display("{part}/{parts}")]
pub(crate) struct Shard {
    part: usize,
    parts: usize,
}

impl Shard {
    /// The only part of a run that is not split.
    pub(crate) const WHOLE: Self = Self { part: 1, parts: 1 };

    /// Whether the piece with this index, counted from zero, is this shard's.
    pub(crate) fn has(self, index: usize) -> bool {
        index % self.parts == self.part - 1
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |text: &str| text.trim().parse().ok();
        match text.split_once('/').and_then(|(part, parts)| number(part).zip(number(parts))) {
            Some((part, parts)) if (1..=parts).contains(&part) => Ok(Self { part, parts }),
            _ => Err("expected K/N, with K from 1 to N, such as 2/8".into()),
        }
    }
}
