//! Work on a thread of its own, so that the front end stays live meanwhile.

use crate::search::StopSignal;
use std::thread::JoinHandle;

/// Work in progress. Dropping it stops the work, and discards its result.
pub(super) struct Background<T> {
    stop: StopSignal,
    thread: Option<JoinHandle<T>>,
}

impl<T: Send + 'static> Background<T> {
    pub(super) fn start(work: impl FnOnce(StopSignal) -> T + Send + 'static) -> Self {
        let stop = StopSignal::default();
        Self { stop: stop.clone(), thread: Some(std::thread::spawn(move || work(stop))) }
    }

    pub(super) fn is_done(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Waits for the result, which is given once.
    pub(super) fn finish(&mut self) -> Option<T> {
        Some(self.thread.take()?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        self.stop.raise();
        self.thread.take().map(JoinHandle::join);
    }
}
