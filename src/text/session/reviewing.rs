//! A review on a thread of its own, so that the front end stays live meanwhile.

use crate::record::Record;
use crate::search::{Limits, StopSignal};
use crate::study::{Analyser, REVIEW_NODES, Review};
use crate::text::games::BoardGame;
use crate::text::report;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::JoinHandle;

/// A review in progress. Dropping it stops the search.
pub(super) struct Reviewing {
    stop: StopSignal,
    done: Arc<AtomicUsize>,
    positions: usize,
    thread: Option<JoinHandle<Option<String>>>,
}

impl Reviewing {
    pub(super) fn start<G: BoardGame>(record: Record<G>) -> Self {
        let limits = Limits::nodes(REVIEW_NODES);
        let (stop, done, positions) =
            (limits.stop.clone(), Arc::default(), record.moves().len() + 1);
        let counter: Arc<AtomicUsize> = Arc::clone(&done);
        let thread = std::thread::spawn(move || {
            let progress = &mut |done| counter.store(done, Relaxed);
            Review::of(record, &mut Analyser::new(limits, None), progress)
                .map(|it| report::review(&it))
        });
        Self { stop, done, positions, thread: Some(thread) }
    }

    pub(super) fn status(&self) -> String {
        format!("Reviewing: {} of {} positions", self.done.load(Relaxed), self.positions)
    }

    /// The review in words, once it is done.
    pub(super) fn take_report(&mut self) -> Option<String> {
        let joined = self.thread.take_if(|thread| thread.is_finished())?.join();
        joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Drop for Reviewing {
    fn drop(&mut self) {
        self.stop.raise();
        self.thread.take().map(JoinHandle::join);
    }
}
