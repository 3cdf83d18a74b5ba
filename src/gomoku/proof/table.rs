//! The prover's transposition table, which all its threads share without locks.

use crate::gomoku::flags::Cell;
use crate::sys::{self, ZeroedWords};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// The proof number of what cannot be proven. It fills the 24 bits that an entry has for one.
pub(super) const INFINITE: u32 = (1 << 24) - 1;
/// Four entries of two words fill a cache line.
const BUCKET_WORDS: usize = 8;
/// These fill one huge page.
const FIRST_BUCKETS: usize = 1 << 15;
/// The work is in an entry's top bits, so that entries compare by it.
const WORK_SHIFT: u32 = 59;

/// Proof and disproof numbers as the side to move sees them. `phi` estimates the work to show that
/// this side gets its way, and `delta` the work to show that it does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Numbers {
    pub(super) phi: u32,
    pub(super) delta: u32,
}

impl Numbers {
    pub(super) const SUCCESS: Self = Self { phi: 0, delta: INFINITE };
    pub(super) const FAILURE: Self = Self { phi: INFINITE, delta: 0 };
    /// As thresholds, these let a search go on until its node is solved.
    pub(super) const UNBOUNDED: Self = Self { phi: INFINITE, delta: INFINITE };

    pub(super) fn reach(self, thresholds: Self) -> bool {
        self.phi >= thresholds.phi || self.delta >= thresholds.delta
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) numbers: Numbers,
    /// The move that succeeds, if one is known.
    pub(super) best: Option<Cell>,
}

impl From<Numbers> for Entry {
    fn from(numbers: Numbers) -> Self {
        Self { numbers, best: None }
    }
}

/// A slot holds its key XOR its data, and then the data. Halves of two different writes then match
/// no key.
pub(super) struct Table {
    words: ZeroedWords,
    /// The buckets in use. Touching fresh memory takes longer than most proofs do, so a table
    /// keeps to a few until it is told to [`grow`](Self::grow).
    buckets: AtomicUsize,
}

impl Table {
    /// A table of about this size, or `None` if the system has no room for it.
    pub(super) fn new(bytes: usize) -> Option<Self> {
        let buckets = (bytes / 8 / BUCKET_WORDS).max(1);
        let words = ZeroedWords::new(buckets * BUCKET_WORDS)?;
        Some(Self { words, buckets: buckets.min(FIRST_BUCKETS).into() })
    }

    /// The nodes after which the table should grow, if it still can.
    pub(super) fn nodes_until_full(&self) -> Option<u64> {
        let used = self.used().len();
        (used < self.words.len()).then_some(used as u64)
    }

    /// Spreads the entries over more of the memory. No search may be running.
    pub(super) fn grow(&self) {
        let entries: Vec<_> = self.entries().collect();
        self.used().iter().for_each(|word| word.store(0, Relaxed));
        let words = self.words.len().min(self.used().len() * 8);
        self.buckets.store(words / BUCKET_WORDS, Relaxed);
        for (key, data) in entries {
            self.restore(key, data);
        }
    }

    fn used(&self) -> &[AtomicU64] {
        &self.words[..self.buckets.load(Relaxed) * BUCKET_WORDS]
    }

    /// Each entry's key and packed form.
    fn entries(&self) -> impl Iterator<Item = (u64, u64)> {
        self.used().as_chunks().0.iter().map(read).filter(|slot| slot.1 != 0)
    }

    fn bucket(&self, key: u64) -> &[[AtomicU64; 2]] {
        let index = (u128::from(key) * self.buckets.load(Relaxed) as u128) >> 64;
        self.words[index as usize * BUCKET_WORDS..][..BUCKET_WORDS].as_chunks().0
    }

    pub(super) fn prefetch(&self, key: u64) {
        sys::prefetch(&self.bucket(key)[0]);
    }

    pub(super) fn get(&self, key: u64) -> Option<Entry> {
        let (_, data) = self.bucket(key).iter().map(read).find(|slot| slot.0 == key)?;
        let number = |shift: u32| (data >> shift) as u32 & INFINITE;
        let best = (data >> 58 & 1 != 0).then(|| Cell::from_index((data >> 48) as usize));
        (data != 0)
            .then_some(Entry { numbers: Numbers { phi: number(0), delta: number(24) }, best })
    }

    /// Stores what `nodes` nodes have found.
    pub(super) fn put(&self, key: u64, entry: Entry, nodes: u64) {
        let Entry { numbers: Numbers { phi, delta }, best } = entry;
        let best = best.map_or(0, |cell| 1 << 10 | cell.index() as u64);
        let work = u64::from((nodes + 1).ilog2().min(31));
        self.restore(
            key,
            u64::from(phi) | u64::from(delta) << 24 | best << 48 | work << WORK_SHIFT,
        );
    }

    /// Stores an entry in its packed form, over the same position's or else the one of least work.
    pub(super) fn restore(&self, key: u64, mut data: u64) {
        let is_solved = |data: u64| [0, 24].iter().any(|at| (data >> at) as u32 & INFINITE == 0);
        let slots = self.bucket(key).iter().map(|slot| (slot, read(slot)));
        let (slot, (old_key, old)) = slots
            .min_by_key(|(_, (old_key, old))| (*old_key != key, old >> WORK_SHIFT, *old != 0))
            .expect("a bucket has slots");
        if old_key == key && old != 0 {
            // Another thread may have solved the position meanwhile.
            if is_solved(old) && !is_solved(data) {
                return;
            }
            let work = (old >> WORK_SHIFT).max(data >> WORK_SHIFT);
            data = data & ((1 << WORK_SHIFT) - 1) | work << WORK_SHIFT;
        }
        slot[0].store(key ^ data, Relaxed);
        slot[1].store(data, Relaxed);
    }

    /// The keys and packed forms of the `count` entries that took the most work.
    pub(super) fn costliest(&self, count: usize) -> Vec<(u64, u64)> {
        let mut kept = BinaryHeap::new();
        for (key, data) in self.entries() {
            kept.push(Reverse((data, key)));
            if kept.len() > count {
                kept.pop();
            }
        }
        kept.into_iter().map(|Reverse((data, key))| (key, data)).collect()
    }
}

/// A slot's key and data.
fn read(slot: &[AtomicU64; 2]) -> (u64, u64) {
    let data = slot[1].load(Relaxed);
    (slot[0].load(Relaxed) ^ data, data)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gomoku::proof::board::mix;

    #[test]
    fn a_table_keeps_its_entries_as_it_grows() {
        let table = Table::new(20 << 20).unwrap();
        let entry = |phi| Entry::from(Numbers { phi, delta: 7 });
        (1..1000).for_each(|phi| table.put(mix(phi.into()), entry(phi), 1));
        for _ in 0..2 {
            assert!(table.nodes_until_full().is_some());
            table.grow();
            assert!((1..1000).all(|phi| table.get(mix(phi.into())) == Some(entry(phi))));
        }
        assert_eq!((table.nodes_until_full(), table.entries().count()), (None, 999));
    }
}
