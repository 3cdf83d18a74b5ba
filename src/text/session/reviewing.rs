//! A review in the background.

use crate::record::Record;
use crate::search::Limits;
use crate::study::{Analyser, REVIEW_NODES, Review};
use crate::text::background::Background;
use crate::text::games::BoardGame;
use crate::text::report;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A review in progress. Dropping it stops the search.
pub(super) struct Reviewing {
    done: Arc<AtomicUsize>,
    positions: usize,
    work: Background<Option<String>>,
}

impl Reviewing {
    pub(super) fn start<G: BoardGame>(record: Record<G>) -> Self {
        let (done, positions) = (Arc::<AtomicUsize>::default(), record.moves().len() + 1);
        let counter = Arc::clone(&done);
        let work = Background::start(move |stop| {
            let limits = Limits { stop, ..Limits::nodes(REVIEW_NODES) };
            let progress = &mut |done| counter.store(done, Relaxed);
            Review::of(record, &mut Analyser::new(limits, None), progress)
                .map(|it| report::review(&it))
        });
        Self { done, positions, work }
    }

    pub(super) fn status(&self) -> String {
        format!("Reviewing: {} of {} positions", self.done.load(Relaxed), self.positions)
    }

    /// The review in words, once it is done.
    pub(super) fn take_report(&mut self) -> Option<String> {
        self.work.is_done().then(|| self.work.finish())??
    }
}
