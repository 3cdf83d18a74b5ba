//! The solver's transposition table, shared by its threads without locks.
//!
//! An entry is one atomic word, so it is never torn. From the low end:
//!
//! | Bits | Field |
//! |---|---|
//! | 7 | A bound on the score, plus 64 |
//! | 1 | Whether it is a lower bound |
//! | 4 | The size of its subtree: two thirds of the binary logarithm of its nodes |
//! | 2 | The generation in which it was stored |
//! | 50 | The key's signature |
//!
//! The bucket comes from the key's index, so a probe mistakes one position for another with
//! a chance of 4 in 2^50, whatever the size of the table.

use crate::connect4::board::Key;
use crate::connect4::score::Bounds;
use crate::sys::{self, ZeroedWords};
use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const WAYS: usize = 4;
const DATA_BITS: u32 = 14;
/// How many keys can be marked as being searched, for ABDADA. A collision only costs a little time.
const BUSY_SLOTS: usize = 1 << 10;

pub(crate) struct TranspositionTable {
    words: ZeroedWords,
    buckets: usize,
    /// The nodes searched with this table. A generation lasts as many nodes as there are buckets.
    nodes: AtomicU64,
    busy: Box<[AtomicU64; BUSY_SLOTS]>,
}

/// How recently an entry was stored, so that the costly results of old searches give way in time.
#[derive(Clone, Copy)]
pub(super) struct Generation(u64);

impl TranspositionTable {
    /// A table of at most `bytes`, or `None` if the system has no room for it.
    pub(crate) fn new(bytes: usize) -> Option<Self> {
        let buckets = (bytes / (8 * WAYS)).max(1);
        let words = ZeroedWords::new(buckets * WAYS)?;
        let busy = Box::new([const { AtomicU64::new(0) }; BUSY_SLOTS]);
        Some(Self { words, buckets, nodes: AtomicU64::new(0), busy })
    }

    pub(crate) fn bytes(&self) -> usize {
        self.words.len() * 8
    }

    /// Makes the table as good as new.
    pub(crate) fn clear(&mut self) {
        self.words.iter().for_each(|word| word.store(0, Relaxed));
        self.nodes.store(0, Relaxed);
    }

    /// Counts more nodes as searched, and returns the generation that this leads to.
    pub(super) fn age_by(&self, nodes: u64) -> Generation {
        Generation((self.nodes.fetch_add(nodes, Relaxed) + nodes) / self.buckets as u64 % 4)
    }

    #[inline(always)]
    fn bucket(&self, key: Key) -> &[AtomicU64] {
        let bucket = ((u128::from(key.index) * self.buckets as u128) >> 64) as usize;
        &self.words[bucket * WAYS..][..WAYS]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: Key) {
        sys::prefetch(&self.bucket(key)[0]);
    }

    #[inline(always)]
    pub(super) fn probe(&self, key: Key) -> Bounds {
        // A miss reads as an upper bound of 63, which says nothing.
        let mut found = 127;
        for slot in self.bucket(key) {
            let entry = slot.load(Relaxed);
            found = select_unpredictable(matches(entry, key), entry, found);
        }
        let (bound, is_lower) = ((found & 127) as i32 - 64, found & 128 != 0);
        Bounds {
            lower: select_unpredictable(is_lower, bound, Bounds::UNKNOWN.lower),
            upper: select_unpredictable(is_lower, Bounds::UNKNOWN.upper, bound),
        }
    }

    /// Stores a bound. The replacement scheme takes the key's old entry, or else an empty one, or
    /// else the one with the smallest subtree, which counts for less as it ages.
    #[inline(always)]
    pub(super) fn store(&self, key: Key, bound: i32, is_lower: bool, nodes: u64, now: Generation) {
        let bucket = self.bucket(key);
        let mut lowest = u64::MAX;
        for (way, slot) in (0..).zip(bucket) {
            let entry = slot.load(Relaxed);
            let age = now.0.wrapping_sub(entry >> 12) % 4;
            let priority = 16 + (entry >> 8 & 15) - 2 * age;
            let priority = select_unpredictable(entry == 0, 1, priority);
            let priority = select_unpredictable(matches(entry, key), 0, priority);
            lowest = lowest.min(priority * WAYS as u64 + way);
        }
        let subtree = u64::from((2 * nodes + 1).ilog2() * 2 / 3).min(15);
        let data = (bound + 64) as u64 | u64::from(is_lower) << 7 | subtree << 8 | now.0 << 12;
        bucket[lowest as usize % WAYS].store(key.signature << DATA_BITS | data, Relaxed);
    }

    fn busy_slot(&self, key: Key) -> &AtomicU64 {
        &self.busy[key.signature as usize % BUSY_SLOTS]
    }

    /// Whether some thread is searching the position now.
    pub(super) fn is_busy(&self, key: Key) -> bool {
        self.busy_slot(key).load(Relaxed) == key.signature
    }

    pub(super) fn set_busy(&self, key: Key, busy: bool) {
        self.busy_slot(key).store(if busy { key.signature } else { 0 }, Relaxed);
    }
}

#[inline(always)]
fn matches(entry: u64, key: Key) -> bool {
    (entry ^ key.signature << DATA_BITS) >> DATA_BITS == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(signature: u64) -> Key {
        Key { index: 0, signature }
    }

    #[test]
    fn bounds_read_back_and_replace_each_other() {
        let table = TranspositionTable::new(64).unwrap();
        assert_eq!(table.probe(key(1)), Bounds::UNKNOWN);
        table.store(key(1), -62, true, 9, Generation(0));
        assert_eq!(table.probe(key(1)), Bounds { lower: -62, ..Bounds::UNKNOWN });
        table.store(key(1), 5, false, 1, Generation(0));
        assert_eq!(table.probe(key(1)), Bounds { upper: 5, ..Bounds::UNKNOWN });
    }

    #[test]
    fn cheap_entries_give_way_first_and_old_ones_next() {
        let table = TranspositionTable::new(64).unwrap();
        let kept =
            || (1..=6).filter(|&k| table.probe(key(k)) != Bounds::UNKNOWN).collect::<Vec<_>>();
        for (signature, nodes) in (1..).zip([2100, 1, 300, 5000]) {
            table.store(key(signature), 0, true, nodes, Generation(0));
        }
        table.store(key(5), 0, true, 100, Generation(2));
        assert_eq!(kept(), [1, 3, 4, 5]);
        table.store(key(6), 0, true, 100, Generation(2));
        assert_eq!(kept(), [1, 4, 5, 6]);
    }
}
