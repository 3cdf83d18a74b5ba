//! The evaluation cache: the network's latest outputs, by Zobrist key.
//!
//! Iterative deepening and transpositions bring back about a third of the positions. The accumulator
//! catches up only when it is asked, so a hit also saves the incremental update.

use crate::gomoku::flags::{Cell, CellSet};
use crate::sys;

// Most positions come back soon, so larger tables would only crowd the processor's cache.
const VALUES: usize = 1 << 15;
const POLICIES: usize = 1 << 12;
const LOGITS: usize = 1 << 17;
/// The bits of a word that hold a value. The rest hold those of the key.
const VALUE_BITS: u64 = 0xFFFF;

/// A move with its policy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Logit {
    pub(super) cell: Cell,
    pub(super) policy: i16,
}

/// Where the logits of one list of moves are.
#[derive(Clone, Copy, Default)]
struct PolicyEntry {
    key: u64,
    /// How many logits had been written before these.
    start: u32,
    count: u32,
}

pub(super) struct EvaluationCache {
    values: Box<[u64; VALUES]>,
    policies: Box<[PolicyEntry; POLICIES]>,
    /// A ring buffer. A list that begins near its end runs on into the spare room.
    logits: Box<[Logit; LOGITS + Cell::COUNT]>,
    written: u32,
}

#[expect(clippy::unnecessary_box_returns, reason = "the array is too large for the stack")]
fn zeroed<T: Clone + Default, const N: usize>() -> Box<[T; N]> {
    vec![T::default(); N].try_into().ok().expect("the length is N")
}

impl EvaluationCache {
    pub(super) fn new() -> Self {
        // A whole round of the ring has passed, so that no empty entry counts as a list.
        Self { values: zeroed(), policies: zeroed(), logits: zeroed(), written: LOGITS as u32 }
    }

    pub(super) fn prefetch(&self, key: u64) {
        sys::prefetch(&self.values[key as usize % VALUES]);
    }

    /// The value of a position, which is computed only if it is not known.
    #[inline]
    pub(super) fn value(&mut self, key: u64, compute: impl FnOnce() -> i16) -> i16 {
        // The key of the empty board is zero, and must not match an empty word.
        let (word, check) = (&mut self.values[key as usize % VALUES], !key & !VALUE_BITS);
        if *word & !VALUE_BITS != check {
            *word = check | u64::from(compute() as u16);
        }
        *word as i16
    }

    /// The logits of a position's `cells`, in their order. If they are not known, `compute` writes
    /// them and returns how many they are.
    #[inline]
    pub(super) fn policy(
        &mut self,
        key: u64,
        cells: &CellSet,
        compute: impl FnOnce(&mut [Logit]) -> usize,
    ) -> &[Logit] {
        let key = key ^ cells.digest();
        let entry = &mut self.policies[key as usize % POLICIES];
        if entry.key != key || self.written.wrapping_sub(entry.start) >= LOGITS as u32 {
            let room = &mut self.logits[self.written as usize % LOGITS..][..Cell::COUNT];
            let count = compute(room) as u32;
            *entry = PolicyEntry { key, start: self.written, count };
            self.written = self.written.wrapping_add(count);
        }
        &self.logits[entry.start as usize % LOGITS..][..entry.count as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    #[test]
    fn a_hit_gives_what_would_have_been_computed() {
        const ROUNDS: usize = 20_000;
        let (mut rng, mut cache) = (Xoshiro256PlusPlus::seed_from_u64(1), EvaluationCache::new());
        let keys: Vec<u64> = (0..1500).map(|_| rng.random()).chain([0]).collect();
        let mut misses = [0; 2];
        for round in 0..ROUNDS {
            let key = if round == 0 { 0 } else { keys[rng.random_range(0..keys.len())] };
            let output = |i: usize| (key >> 20).wrapping_add(i as u64 + 1) as i16;
            let value = cache.value(key, || {
                misses[0] += 1;
                output(0)
            });
            assert_eq!(value, output(0));

            // A position has two lists, as its candidates and its remote cells are.
            let count = 1 + key as usize % 200 + 400 * usize::from(rng.random_ratio(1, 9));
            let expected: Vec<_> = (0..count)
                .map(|i| Logit { cell: Cell::from_index(i), policy: output(count + i) })
                .collect();
            let logits = cache.policy(key, &(0..count).map(Cell::from_index).collect(), |room| {
                misses[1] += 1;
                room[..count].copy_from_slice(&expected);
                count
            });
            assert_eq!(logits, expected);
        }
        assert!(misses[0] < ROUNDS / 5 && misses[1] < ROUNDS * 4 / 5, "{misses:?}");
    }
}
