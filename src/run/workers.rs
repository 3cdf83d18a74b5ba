//! Work on several threads.

use rayon::ThreadPoolBuilder;
use rayon::iter::{ParallelBridge, ParallelIterator};
use std::num::NonZeroUsize;

/// Hands `pieces` out in order to threads, each with its own `tools`, until all are done or one fails.
pub(crate) fn share_out<P: Send, T, E: Send>(
    pieces: impl Iterator<Item = P> + Send,
    threads: NonZeroUsize,
    tools: impl Fn() -> T + Sync,
    work: impl Fn(&mut T, P) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let pool = ThreadPoolBuilder::new().num_threads(threads.get()).build();
    pool.expect("threads can be started")
        .install(|| pieces.par_bridge().try_for_each_init(&tools, &work))
}
