//! Work on several threads.

use std::num::NonZeroUsize;
use std::sync::Mutex;

/// Shares `pieces` out among threads, each with its own `tools`, until they are done or one fails.
pub(super) fn share_out<P, T, E: Send>(
    pieces: impl Iterator<Item = P> + Send,
    threads: NonZeroUsize,
    tools: impl Fn() -> T + Sync,
    work: impl Fn(&mut T, P) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let pieces = Mutex::new(Ok(pieces));
    let lock = || pieces.lock().expect("no worker has panicked");
    let next = || lock().as_mut().ok()?.next();
    std::thread::scope(|scope| {
        for _ in 0..threads.get() {
            scope.spawn(|| {
                let mut tools = tools();
                if let Err(failure) = std::iter::from_fn(next).try_for_each(|p| work(&mut tools, p))
                {
                    *lock() = Err(failure);
                }
            });
        }
    });
    pieces.into_inner().expect("no worker has panicked").map(drop)
}
