//! An engine on a thread of its own, which follows the user about the study board.

use super::{Analysis, Explored};
use crate::gomoku::nnue::Network;
use crate::record::NodeId;
use crate::record::database::DatabaseFile;
use crate::search::{Limits, StopSignal};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

/// A position to analyse.
pub(crate) struct Job<G: Explored> {
    pub(crate) node: NodeId,
    pub(crate) position: G,
    pub(crate) limits: Limits,
    pub(crate) lines: usize,
    /// Moves that are known to lose. If the search finds that the rest do, the position is lost.
    pub(crate) excluded: Vec<G::Move>,
    /// Where the results are stored.
    pub(crate) database: Option<Arc<DatabaseFile>>,
}

/// The latest of a job's analyses, or `None` for its end. The signal tells whether it still counts.
type News<M> = (StopSignal, Option<(NodeId, Analysis<M>)>);

/// No method waits for the search, not even dropping.
pub(crate) struct Analyst<G: Explored> {
    jobs: Sender<Job<G>>,
    news: Receiver<News<G::Move>>,
    /// That of all the jobs since the last `cancel`.
    stop: StopSignal,
    unfinished: usize,
}

impl<G: Explored> Analyst<G> {
    pub(crate) fn new(network: Option<Network>) -> Self {
        let ((jobs, queue), (sender, news)) = (channel::<Job<G>>(), channel());
        std::thread::spawn(move || {
            let mut engine = G::study_engine(network.as_ref());
            for job in queue.iter().filter(|job| !job.limits.stop.is_raised()) {
                let send = |news| drop(sender.send((job.limits.stop.clone(), news)));
                let Job { position, limits, lines, excluded, .. } = &job;
                position.keep_analysing(&mut engine, limits, *lines, excluded, &mut |analysis| {
                    if let Some(file) = &job.database {
                        position.remember(&mut file.database(), &analysis, excluded);
                    }
                    send(Some((job.node, analysis)));
                });
                send(None);
            }
        });
        Self { jobs, news, stop: StopSignal::default(), unfinished: 0 }
    }

    /// Adds a job after those that it has.
    pub(crate) fn ask(&mut self, mut job: Job<G>) {
        job.limits.stop = self.stop.clone();
        self.unfinished += usize::from(self.jobs.send(job).is_ok());
    }

    /// Drops every job, with any results that have not been taken.
    pub(crate) fn cancel(&mut self) {
        std::mem::take(&mut self.stop).raise();
        self.unfinished = 0;
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.unfinished > 0
    }

    /// What has been found since the last call, oldest first.
    pub(crate) fn take_results(&mut self) -> Vec<(NodeId, Analysis<G::Move>)> {
        let news = self.news.try_iter().filter(|(stop, _)| !stop.is_raised());
        let (results, ends): (Vec<_>, Vec<_>) = news.map(|it| it.1).partition(Option::is_some);
        self.unfinished -= ends.len();
        results.into_iter().flatten().collect()
    }
}

impl<G: Explored> Drop for Analyst<G> {
    fn drop(&mut self) {
        self.cancel();
    }
}
