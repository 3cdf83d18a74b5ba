//! A review in the background.

use crate::record::{AnyTree, Record};
use crate::search::Limits;
use crate::study::{Analyser, REVIEW_NODES, Review};
use crate::text::background::Background;
use crate::text::games::BoardGame;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// What a review was wanted for.
pub(super) enum Finding {
    /// The review in words, and the game with its remarks.
    Report(String, Box<AnyTree>),
    /// The number of moves before the loser's mistake, if there was one.
    Mistake(Option<usize>),
}

/// A review in progress. Dropping it stops the search.
pub(super) struct Reviewing {
    done: Arc<AtomicUsize>,
    positions: usize,
    work: Background<Option<Finding>>,
}

impl Reviewing {
    pub(super) fn start<G: BoardGame>(
        record: &Record<G>,
        conclude: impl FnOnce(&Review<G>) -> Finding + Send + 'static,
    ) -> Self {
        let record = record.before_any_pass();
        let (done, positions) = (Arc::<AtomicUsize>::default(), record.moves().len() + 1);
        let counter = Arc::clone(&done);
        let work = Background::start(move |stop| {
            let limits = Limits { stop, ..Limits::nodes(REVIEW_NODES) };
            let progress = &mut |done| counter.store(done, Relaxed);
            Review::of(record, &mut Analyser::new(limits, None), progress).map(|it| conclude(&it))
        });
        Self { done, positions, work }
    }

    pub(super) fn status(&self) -> String {
        format!("Reviewing: {} of {} positions", self.done.load(Relaxed), self.positions)
    }

    pub(super) fn take_finding(&mut self) -> Option<Finding> {
        self.work.is_done().then(|| self.work.finish())??
    }
}
