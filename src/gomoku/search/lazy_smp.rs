//! Lazy SMP: more threads search the same position, and share nothing but the transposition table.

use super::histories::Histories;
use super::parameters::Parameters;
use super::root::Root;
use super::searcher::Searcher;
use super::transposition::TranspositionTable;
use crate::gomoku::nnue::Evaluator;
use crate::gomoku::proof::VcfSolver;
use crate::gomoku::{Point, Position};
use crate::search::{Clock, Deepening, Limits, Report, Score, StopSignal};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use std::thread;

/// What the threads of one search have in common.
#[derive(Clone, Copy)]
pub(super) struct SharedState<'a> {
    pub(super) position: &'a Position,
    pub(super) table: &'a TranspositionTable,
    pub(super) evaluator: &'a Evaluator,
    pub(super) parameters: &'a Parameters,
    pub(super) points_left_at_draw: usize,
}

/// The threads of one search, each with its own histories.
pub(super) struct Threads<'a> {
    pub(super) shared: SharedState<'a>,
    pub(super) main: &'a mut Histories,
    pub(super) helpers: &'a mut [Histories],
    pub(super) vcf_solver: &'a mut VcfSolver,
}

/// Ends the helpers' searches with the main thread's, however that ends.
struct StopOnDrop(StopSignal);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.raise();
    }
}

impl<'a> Threads<'a> {
    /// Runs `lead` on this thread, and the helpers for as long. Returns their reports as well.
    pub(super) fn run<T>(
        self,
        clock: &Clock,
        rng: &mut impl Rng,
        lead: impl FnOnce(Root<'a>) -> T,
    ) -> (T, Vec<Report<Point>>) {
        let Self { shared, main, helpers, vcf_solver } = self;
        thread::scope(|scope| {
            let stop_on_drop = StopOnDrop(StopSignal::default());
            // A system that has no more threads to give leaves the work to the others.
            let helpers: Vec<_> = (1..)
                .zip(helpers)
                .map_while(|(number, histories)| {
                    let stop = stop_on_drop.0.clone();
                    let help = move || shared.help(number, histories, stop);
                    thread::Builder::new().spawn_scoped(scope, help).ok()
                })
                .collect();
            let mut searcher = shared.searcher(clock.clone(), main);
            searcher.solve_vcf(vcf_solver, shared.position, clock);
            let result = lead(Root::new(searcher, shared.position.size(), rng));
            drop(stop_on_drop);
            let reports = helpers.into_iter().map(|h| h.join().expect("no helper has panicked"));
            (result, reports.collect())
        })
    }
}

impl<'a> SharedState<'a> {
    fn searcher(self, clock: Clock, histories: &'a mut Histories) -> Searcher<'a> {
        let Self { position, table, evaluator, parameters, points_left_at_draw } = self;
        let mut searcher = Searcher::new(position, clock, table, evaluator, parameters, histories);
        searcher.board.draw_with_points_left(points_left_at_draw);
        searcher
    }

    /// Helpers skip different iterations, so that they soon part ways with the main thread and each other.
    fn help(self, number: u32, histories: &mut Histories, stop: StopSignal) -> Report<Point> {
        let clock = Clock::start(&Limits { stop, ..Limits::depth(u32::MAX) }, 1);
        let shared = SharedState { parameters: &self.parameters.of_helper(), ..self };
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(number.into());
        let mut root = Root::new(shared.searcher(clock, histories), self.position.size(), rng);
        let mut report = root.unsearched_report();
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
/// then a search that is two iterations deeper: the main thread has seen part of the next one.
pub(super) fn agree(main: Report<Point>, helpers: Vec<Report<Point>>) -> Report<Point> {
    let (nodes, time) = (helpers.iter().fold(main.nodes, |sum, h| sum + h.nodes), main.time);
    let trust = |report: &Report<Point>, head_start| match report.score {
        Score::Win(plies) => (2, u32::MAX - plies),
        Score::Loss(_) | Score::Draw => (1, report.depth + head_start),
        Score::Estimate(_) => (0, report.depth + head_start),
    };
    let best = helpers.into_iter().max_by_key(|helper| trust(helper, 0));
    let chosen = best.filter(|helper| trust(helper, 0) > trust(&main, 1)).unwrap_or(main);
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
        let estimate = Score::Estimate(5);
        for (main, helper, overrules) in [
            ((estimate, 9), (estimate, 10), false),
            ((estimate, 9), (estimate, 11), true),
            ((estimate, 9), (Score::Win(21), 3), true),
            ((Score::Win(9), 3), (Score::Win(11), 20), false),
            ((Score::Loss(8), 3), (estimate, 20), false),
        ] {
            let agreed = agree(report(0, main), vec![report(1, helper)]);
            assert_eq!((agreed.best_move.x == 1, agreed.nodes), (overrules, 20), "{agreed}");
        }
    }
}
