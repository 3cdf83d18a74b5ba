//! Lazy SMP: more threads search the same position, and share nothing but the hash table.

use super::experience::Experience;
use super::parameters::Parameters;
use super::root::Root;
use super::searcher::Searcher;
use super::table::Table;
use crate::gomoku::nnue::Evaluator;
use crate::gomoku::{Point, Position};
use crate::search::{Clock, Deepening, Limits, Report, Score, StopSignal};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use std::thread;

/// What the threads of one search have in common.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub(super) position: &'a Position,
    pub(super) table: &'a Table,
    pub(super) evaluator: &'a Evaluator,
    pub(super) parameters: &'a Parameters,
}

/// A task, and the experience of each thread that works on it.
pub(super) struct Team<'a> {
    pub(super) task: Task<'a>,
    pub(super) leader: &'a mut Experience,
    pub(super) helpers: &'a mut [Experience],
}

/// Ends the helpers' searches with the leader's, however that ends.
struct Dismissal(StopSignal);

impl Drop for Dismissal {
    fn drop(&mut self) {
        self.0.raise();
    }
}

impl<'a> Team<'a> {
    /// Runs `lead` on this thread, and the helpers for as long. Returns their reports as well.
    pub(super) fn run<T>(
        self,
        clock: &Clock,
        rng: &mut impl Rng,
        lead: impl FnOnce(Root<'a>) -> T,
    ) -> (T, Vec<Report<Point>>) {
        let Self { task, leader, helpers } = self;
        thread::scope(|scope| {
            let dismissal = Dismissal(StopSignal::default());
            // A system that has no more threads to give leaves the work to the others.
            let helpers: Vec<_> = (1..)
                .zip(helpers)
                .map_while(|(number, experience)| {
                    let stop = dismissal.0.clone();
                    let help = move || task.help(number, experience, stop);
                    thread::Builder::new().spawn_scoped(scope, help).ok()
                })
                .collect();
            let result = lead(task.root(clock.clone(), leader, rng));
            drop(dismissal);
            let reports = helpers.into_iter().map(|h| h.join().expect("no helper has panicked"));
            (result, reports.collect())
        })
    }
}

impl<'a> Task<'a> {
    fn root(self, clock: Clock, experience: &'a mut Experience, rng: &mut impl Rng) -> Root<'a> {
        let Self { position, table, evaluator, parameters } = self;
        let searcher = Searcher::new(position, clock, table, evaluator, parameters, experience);
        Root::new(searcher, position.size(), rng)
    }

    /// Helpers skip different iterations, so that they soon part ways with the leader and each other.
    fn help(self, number: u32, experience: &mut Experience, stop: StopSignal) -> Report<Point> {
        let clock = Clock::start(&Limits { stop, ..Limits::depth(u32::MAX) }, 1);
        let task = Task { parameters: &self.parameters.of_helper(), ..self };
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(number.into());
        let mut root = task.root(clock, experience, rng);
        let mut report = root.first_guess();
        for depth in (1..).filter(|depth| !(depth + number).is_multiple_of(3)) {
            let Some(iteration) = root.iterate(depth).filter(|_| !root.expired()) else { break };
            (report.best_move, report.continuation) = (iteration.best_move, iteration.continuation);
            (report.score, report.depth) = (iteration.score, depth);
            if iteration.conclusive {
                break;
            }
        }
        Report { nodes: root.nodes(), ..report }
    }
}

/// The most trustworthy of the threads' reports, with the nodes of all. A proof counts first, and
/// then a search that is two iterations deeper: the leader has seen part of the next one.
pub(super) fn agree(leader: Report<Point>, helpers: Vec<Report<Point>>) -> Report<Point> {
    let (nodes, time) = (helpers.iter().fold(leader.nodes, |sum, h| sum + h.nodes), leader.time);
    let trust = |report: &Report<Point>, head_start| match report.score {
        Score::Win(plies) => (2, u32::MAX - plies),
        Score::Loss(_) | Score::Draw => (1, report.depth + head_start),
        Score::Estimate(_) => (0, report.depth + head_start),
    };
    let best = helpers.into_iter().max_by_key(|helper| trust(helper, 0));
    let chosen = best.filter(|helper| trust(helper, 0) > trust(&leader, 1)).unwrap_or(leader);
    Report { nodes, time, ..chosen }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_helper_overrules_the_leader_only_with_a_proof_or_much_more_depth() {
        let report = |x, (score, depth)| Report {
            depth,
            nodes: 10,
            ..Report::unsearched(Point::new(x, 0), score)
        };
        let guess = Score::Estimate(5);
        for (leader, helper, overrules) in [
            ((guess, 9), (guess, 10), false),
            ((guess, 9), (guess, 11), true),
            ((guess, 9), (Score::Win(21), 3), true),
            ((Score::Win(9), 3), (Score::Win(11), 20), false),
            ((Score::Loss(8), 3), (guess, 20), false),
        ] {
            let agreed = agree(report(0, leader), vec![report(1, helper)]);
            assert_eq!((agreed.best_move.x == 1, agreed.nodes), (overrules, 20), "{agreed}");
        }
    }
}
