//! Iterative deepening: search one ply deeper each time, until the clock says stop.

use super::{Clock, Report, Score};
use std::fmt::Display;

/// A fall in the estimate between iterations that is worth extra time.
const FAIL_LOW_MARGIN: i32 = 40;

/// The result of searching to one depth.
pub(crate) struct Iteration<M> {
    pub(crate) best_move: M,
    pub(crate) continuation: Vec<M>,
    pub(crate) score: Score,
    /// No deeper search is worth its time.
    pub(crate) conclusive: bool,
}

/// One game's search of one position.
pub(crate) trait Deepening {
    type Move: Copy + Eq + Display;

    /// Searches to `depth`. If it is cut off, it returns a result only where that is more
    /// trustworthy than the last iteration's.
    fn iterate(&mut self, depth: u32) -> Option<Iteration<Self::Move>>;

    /// Whether a limit cut the search off.
    fn expired(&self) -> bool;

    fn nodes(&self) -> u64;
}

/// Deepens `search` until the clock stops it. `report` holds the move to play should not even
/// one iteration finish, and `observe` sees each one that does.
pub(crate) fn deepen<S: Deepening>(
    search: &mut S,
    clock: &Clock,
    mut report: Report<S::Move>,
    observe: &mut dyn FnMut(&Report<S::Move>),
) -> Report<S::Move> {
    let mut stability = 0;
    for depth in 1.. {
        let Some(iteration) = search.iterate(depth) else { break };
        stability = if iteration.best_move == report.best_move { stability + 1 } else { 0 };
        // A move whose score has just fallen is about twice as likely to be replaced.
        let trusted =
            if has_fallen(report.score, iteration.score) { stability / 2 } else { stability };
        report.best_move = iteration.best_move;
        report.continuation = iteration.continuation;
        report.score = iteration.score;
        if search.expired() {
            break;
        }
        (report.depth, report.nodes, report.time) = (depth, search.nodes(), clock.elapsed());
        log::debug!("{report}");
        observe(&report);
        if iteration.conclusive || !clock.allows_iteration(depth + 1, trusted) {
            break;
        }
    }
    Report { nodes: search.nodes(), time: clock.elapsed(), ..report }
}

fn has_fallen(before: Score, after: Score) -> bool {
    matches!((before, after), (Score::Estimate(a), Score::Estimate(b)) if a - b > FAIL_LOW_MARGIN)
}
