//! The transposition table: what earlier searches learned about a position, by its Zobrist key.
//!
//! An entry is two words, the data and the data XOR the whole key. So a torn write is a miss, and
//! a collision, which could turn into a false proof, is as unlikely as 64 bits can make it.

use super::value::{Depth, Value, Window};
use crate::gomoku::flags::Cell;
use crate::sys::{self, ZeroedWords};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Four entries fill one cache line.
const BUCKET_WORDS: usize = 8;
const BUCKET_BYTES: usize = BUCKET_WORDS * 8;
const FEWEST_BUCKETS: usize = 1 << 10;

/// How a stored value relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    Upper,
    Lower,
    Exact,
}

impl Bound {
    /// The kind of result that `value` is, from a search with this window.
    pub(super) fn of(value: Value, window: Window) -> Self {
        match value {
            _ if value >= window.beta => Self::Lower,
            _ if value <= window.alpha => Self::Upper,
            _ => Self::Exact,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) value: Value,
    pub(super) bound: Bound,
    pub(super) depth: Depth,
    pub(super) best_move: Option<Cell>,
    /// Whether the position has been searched as a PV node.
    pub(super) was_pv: bool,
}

impl Entry {
    /// Whether the entry answers a search to `depth`. A proof holds at any depth.
    pub(super) fn settles(self, depth: Depth, window: Window) -> bool {
        let deep = self.depth >= depth;
        let (at_least, at_most) = (self.bound != Bound::Upper, self.bound != Bound::Lower);
        at_least && self.value >= window.beta && (deep || self.value.is_win())
            || at_most && self.value <= window.alpha && (deep || self.value.is_loss())
    }

    /// The value, if it proves a win or a loss.
    pub(super) fn proof(self) -> Option<Value> {
        let wrong_side = if self.value.is_win() { Bound::Upper } else { Bound::Lower };
        (self.value.is_decisive() && self.bound != wrong_side).then_some(self.value)
    }

    /// A static evaluation, moved to this entry's value if its bound shows that to be nearer the truth.
    pub(super) fn refines(self, estimate: Value) -> Value {
        match self.bound {
            _ if self.value.is_decisive() => estimate,
            Bound::Upper => estimate.min(self.value),
            Bound::Lower => estimate.max(self.value),
            Bound::Exact => self.value,
        }
    }
}

/// An entry in one word. From the low end: value 16 bits, depth 12, move 10, whether there is a
/// move 1, bound 2, `was_pv` 1, and the number of the search that stored it 22.
#[derive(Clone, Copy)]
struct Packed(u64);

impl Packed {
    const SEARCHES: u32 = 1 << 22;

    fn new(entry: Entry, search: u32) -> Self {
        let best_move = entry.best_move.map_or(0, |cell| cell.index() as u64 | 1 << 10);
        let depth = entry.depth.0.clamp(0, 0xFFF) as u64;
        let value = u64::from(entry.value.0 as u16);
        let flags = entry.bound as u64 | u64::from(entry.was_pv) << 2;
        Self(value | depth << 16 | best_move << 28 | flags << 39 | u64::from(search) << 42)
    }

    fn depth(self) -> Depth {
        Depth((self.0 >> 16) as i32 & 0xFFF)
    }

    fn search(self) -> u32 {
        (self.0 >> 42) as u32
    }

    fn entry(self) -> Entry {
        Entry {
            value: Value(i32::from(self.0 as i16)),
            bound: [Bound::Upper, Bound::Lower, Bound::Exact, Bound::Exact]
                [(self.0 >> 39) as usize & 3],
            depth: self.depth(),
            best_move: (self.0 >> 38 & 1 != 0).then(|| Cell::from_index((self.0 >> 28) as usize)),
            was_pv: self.0 >> 41 & 1 != 0,
        }
    }
}

pub(super) struct TranspositionTable {
    words: ZeroedWords,
    bytes_asked: usize,
    /// The buckets in use. A short search keeps to a few, since touching fresh memory is slow.
    buckets: usize,
    search: u32,
    /// Entries from searches before this one count as empty, so forgetting costs no time.
    first_remembered: u32,
}

impl TranspositionTable {
    /// A table of at most `bytes`, and less if the system has no room for that.
    pub(super) fn new(bytes: usize) -> Self {
        let mut sizes = (0..usize::BITS).map(|halvings| (bytes / BUCKET_BYTES) >> halvings);
        let words =
            sizes.find_map(|size| ZeroedWords::new(size.max(FEWEST_BUCKETS) * BUCKET_WORDS));
        let words =
            words.expect("the system has no memory for even the smallest transposition table");
        Self { words, bytes_asked: bytes, buckets: 0, search: 0, first_remembered: 1 }
    }

    /// Makes the table behave as a new one.
    pub(super) fn forget(&mut self) {
        self.first_remembered = self.search + 1;
        self.buckets = 0;
    }

    /// Readies the table for a search of about `nodes` nodes, within `bytes` of memory.
    pub(super) fn begin_search(&mut self, bytes: usize, nodes: u64) {
        if bytes != self.bytes_asked || self.search + 1 == Packed::SEARCHES {
            *self = Self::new(bytes);
        }
        self.search += 1;
        // Entries are lost when the number of buckets changes, so it changes only by much.
        let wanted = (nodes / 2).min((self.words.len() / BUCKET_WORDS) as u64) as usize;
        let wanted = wanted.max(FEWEST_BUCKETS);
        if !(wanted / 2..=wanted * 16).contains(&self.buckets) {
            self.buckets = wanted;
        }
    }

    fn bucket(&self, key: u64) -> &[AtomicU64] {
        let bucket = ((u128::from(key) * self.buckets as u128) >> 64) as usize;
        &self.words[bucket * BUCKET_WORDS..][..BUCKET_WORDS]
    }

    pub(super) fn prefetch(&self, key: u64) {
        sys::prefetch(&self.bucket(key)[0]);
    }

    /// The data in a slot, if it is a remembered entry for `key`.
    fn read(&self, slot: &[AtomicU64], key: u64) -> Option<Packed> {
        let data = Packed(slot[0].load(Relaxed));
        (slot[1].load(Relaxed) ^ data.0 == key && data.search() >= self.first_remembered)
            .then_some(data)
    }

    /// The entry for a position `ply` moves from the root.
    pub(super) fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        let entry = self.bucket(key).chunks_exact(2).find_map(|slot| self.read(slot, key))?.entry();
        Some(Entry { value: entry.value.delayed(ply as i32), ..entry })
    }

    pub(super) fn store(&self, key: u64, ply: usize, mut entry: Entry) {
        entry.value = entry.value.delayed(-(ply as i32));
        let bucket = self.bucket(key);
        let same = bucket.chunks_exact(2).find_map(|slot| Some((slot, self.read(slot, key)?)));
        let slot = if let Some((slot, old)) = same {
            let much_shallower = entry.depth + Depth::plies(3) < old.depth();
            let is_worse = match old.entry().proof() {
                // Only a faster proof replaces a proof, or the engine could lose a win that it had.
                Some(known) => entry.proof().is_none_or(|new| known.is_faster_than(new)),
                None => much_shallower && entry.bound != Bound::Exact && !entry.value.is_decisive(),
            };
            if is_worse {
                return;
            }
            entry.best_move = entry.best_move.or(old.entry().best_move);
            slot
        } else {
            let slots = bucket.chunks_exact(2);
            slots
                .min_by_key(|slot| self.usefulness(Packed(slot[0].load(Relaxed))))
                .unwrap_or(bucket)
        };
        let data = Packed::new(entry, self.search).0;
        slot[0].store(data, Relaxed);
        slot[1].store(data ^ key, Relaxed);
    }

    fn usefulness(&self, data: Packed) -> i32 {
        let age = (self.search - data.search()).min(1000) as i32;
        let remembered = data.search() >= self.first_remembered;
        if remembered { (data.depth() - Depth::plies(4 * age)).0 } else { i32::MIN }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BYTES: usize = 1 << 20;

    fn table() -> TranspositionTable {
        let mut table = TranspositionTable::new(BYTES);
        table.begin_search(BYTES, 1000);
        table
    }

    fn entry(value: Value, plies: i32) -> Entry {
        let best_move = Some(Cell::from_index(825));
        Entry { value, bound: Bound::Lower, depth: Depth::plies(plies), best_move, was_pv: false }
    }

    #[test]
    fn entries_read_back_and_wins_keep_their_distance() {
        let table = table();
        table.store(1, 4, entry(Value(-321), 7));
        table.store(2, 4, entry(Value::win_at(9), 7));
        table.store(3, 4, Entry { best_move: None, ..entry(Value::loss_at(10), 0) });
        assert_eq!(table.probe(1, 6), Some(entry(Value(-321), 7)));
        assert_eq!(table.probe(2, 6), Some(entry(Value::win_at(11), 7)));
        assert_eq!(
            table.probe(3, 0).map(|e| (e.value, e.best_move)),
            Some((Value::loss_at(6), None))
        );
        assert_eq!((table.probe(0, 0), table.probe(4, 0)), (None, None));
    }

    #[test]
    fn the_flags_and_the_search_number_keep_apart_in_a_word() {
        for bound in [Bound::Upper, Bound::Lower, Bound::Exact] {
            for (was_pv, search) in [(true, 0), (false, Packed::SEARCHES - 1)] {
                let entry = Entry { bound, was_pv, ..entry(Value(-1), 80) };
                let packed = Packed::new(entry, search);
                assert_eq!((packed.entry(), packed.search()), (entry, search));
            }
        }
    }

    #[test]
    fn a_full_bucket_gives_up_its_shallowest_entry() {
        let table = table();
        for (key, plies) in (1..).zip([5, 2, 6, 7, 1]) {
            table.store(key, 0, entry(Value(0), plies));
        }
        let kept: Vec<u64> = (1..=5).filter(|&key| table.probe(key, 0).is_some()).collect();
        assert_eq!(kept, [1, 3, 4, 5]);
    }

    #[test]
    fn only_a_faster_proof_replaces_a_proof() {
        let table = table();
        for (value, kept) in
            [(Value::win_at(9), 9), (Value(5), 9), (Value::win_at(11), 9), (Value::win_at(7), 7)]
        {
            table.store(1, 0, Entry { bound: Bound::Exact, ..entry(value, 20) });
            assert_eq!(table.probe(1, 0).unwrap().value, Value::win_at(kept));
        }
    }

    #[test]
    fn entries_outlast_a_search_but_not_a_game() {
        let mut table = table();
        table.store(1, 0, entry(Value(5), 3));
        table.begin_search(BYTES, 1000);
        assert!(table.probe(1, 0).is_some());
        table.forget();
        table.begin_search(BYTES, 1000);
        assert!(table.probe(1, 0).is_none());
    }
}
