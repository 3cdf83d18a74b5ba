//! What a search may spend.

use once_cell::sync::Lazy;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// The limits of one search. All that are set apply together. With no limit on time, depth or
/// nodes, the search takes one second.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Limits {
    /// The time for this move. Zero means as fast as possible.
    pub turn_time: Option<Duration>,
    /// The time for this move and all later ones in the game.
    pub time_left: Option<Duration>,
    /// The last iteration to search.
    pub depth: Option<u32>,
    /// The most positions to visit. Unlike time, this gives the same result on every machine.
    pub nodes: Option<u64>,
    /// The bytes that the whole process may use. The transposition table is sized to fit.
    pub memory: Option<u64>,
    /// The threads that a Gomoku search may use, where there are cores and memory for them. The
    /// default is one, which alone repeats exactly. `nodes` counts those of the first thread.
    pub threads: Option<NonZeroUsize>,
    /// When the clock began to run, if that was before the search was called.
    pub started: Option<Instant>,
    /// Ends the search from another thread.
    pub stop: StopSignal,
    /// What each move adds to `time_left`.
    pub increment: Duration,
    /// The bytes for the transposition table, up to 1 GiB, where `memory` allows that many.
    pub hash_size: Option<u64>,
}

impl Limits {
    pub(crate) const MOST_TABLE_BYTES: u64 = 1 << 30;
    /// What the program, its tables and its first thread take, a network aside.
    const RESERVED_BYTES: u64 = 14 << 20;
    const BYTES_PER_THREAD: u64 = 2 << 20;

    /// More threads than cores would only make a reply late.
    pub(crate) fn most_threads() -> usize {
        static CORES: Lazy<usize> =
            Lazy::new(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get));
        *CORES
    }

    /// A limit on the time for this move only.
    pub fn time(turn_time: Duration) -> Self {
        Self { turn_time: Some(turn_time), ..Self::default() }
    }

    /// A limit on depth only.
    pub fn depth(depth: u32) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    /// A limit on nodes only.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// These limits, with `bytes` of the memory spent on something else.
    pub(crate) fn with_memory_spent(&self, bytes: usize) -> Self {
        Self { memory: self.memory.map(|cap| cap.saturating_sub(bytes as u64)), ..self.clone() }
    }

    /// The threads to use. All but the first take at most half of the memory that is free.
    pub(crate) fn thread_count(&self) -> usize {
        let Some(wanted) = self.threads.filter(|wanted| wanted.get() > 1) else { return 1 };
        let free = self.memory.unwrap_or(u64::MAX).saturating_sub(Self::RESERVED_BYTES);
        let affordable =
            usize::try_from(free / 2 / Self::BYTES_PER_THREAD + 1).unwrap_or(usize::MAX);
        wanted.get().min(Self::most_threads()).min(affordable)
    }

    /// The bytes that a transposition table may take, leaving room for the program and its buffers.
    pub(crate) fn table_bytes(&self) -> usize {
        const WITHOUT_A_LIMIT: u64 = 256 << 20;
        let reserved =
            Self::RESERVED_BYTES + (self.thread_count() as u64 - 1) * Self::BYTES_PER_THREAD;
        let room = self.memory.map(|cap| cap.saturating_sub(reserved) / 8 * 7);
        let bytes = room.into_iter().chain(self.hash_size).min().unwrap_or(WITHOUT_A_LIMIT);
        bytes.clamp(64 << 10, Self::MOST_TABLE_BYTES) as usize
    }
}

/// Tells a running search to move now. Clones share one flag, which is never lowered.
#[derive(Clone, Debug, Default)]
pub struct StopSignal(Arc<AtomicBool>);

impl StopSignal {
    /// Asks the search to return its best move so far.
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`raise`](Self::raise) was called.
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub(crate) fn flag(&self) -> &AtomicBool {
        &self.0
    }
}
