//! The full search for a victory by continuous fours (VCF) at the root.
//!
//! The quiescence search tries only the likely fours, and no line of alpha-beta is longer than
//! [`MAX_PLY`](super::value::MAX_PLY). The prover's solver has neither limit. What it finds goes into
//! the transposition table, where the search meets it like any other proof.

use super::NODES_PER_SECOND;
use super::searcher::Searcher;
use super::tactics::Verdict;
use super::transposition::{Bound, Entry};
use super::value::{Depth, Value};
use crate::game::after;
use crate::gomoku::Position;
use crate::gomoku::flags::Cell;
use crate::gomoku::proof::{Budget, VcfSolver};
use crate::search::Clock;
use std::sync::atomic::AtomicU64;

/// A search of fewer nodes or plies than these does without the solver. It could not spare the nodes,
/// or it is meant to be weak, as those of the levels below the last are.
const FULL_STRENGTH_NODES: u64 = 50_000;
const FULL_STRENGTH_DEPTH: u32 = 10;
/// The most of a search that the solver may take. In nearly every position it needs a few nodes.
const PERCENT: u32 = 80;
const MOST_NODES: u64 = 300_000;
/// No search is deeper, so that the table gives up these entries last.
const STORED_DEPTH: Depth = Depth::plies(100);

impl Searcher<'_> {
    /// Looks for the mover's VCF, or else for the opponent's after a forced block.
    pub(super) fn solve_vcf(&mut self, solver: &mut VcfSolver, position: &Position, clock: &Clock) {
        let expected_nodes = clock.expected_nodes(NODES_PER_SECOND);
        if expected_nodes < FULL_STRENGTH_NODES || clock.max_depth() < FULL_STRENGTH_DEPTH {
            return;
        }
        let (clock, spent) = (clock.share(PERCENT).within_nodes(MOST_NODES), AtomicU64::new(0));
        let (nodes, deadline) = (clock.max_nodes(), clock.deadline());
        let budget = Budget { nodes, deadline, interrupted: clock.stop_flag() };
        let mut solve = |s: &mut Self, position: &Position| {
            let is_wanted = s.may_have_unknown_vcf() && !clock.must_stop();
            let line = is_wanted.then(|| solver.solve(position, budget, &spent)).flatten();
            if let Some(line) = line.filter(|line| s.board.is_in_time(line.len() + 2)) {
                s.store_vcf(&line);
            }
        };
        solve(self, position);
        if let Verdict::MustBlock(blocks) = self.board.verdict() {
            for block in blocks.iter() {
                let next = after(position, block.into()).expect("a block is legal");
                self.after(block, |s| solve(s, &next));
            }
        }
        self.counter.add(spent.into_inner());
    }

    fn may_have_unknown_vcf(&self) -> bool {
        let (flags, us) = (self.board.flags(), self.board.mover());
        flags.has_four(us)
            && matches!(self.board.verdict(), Verdict::Open | Verdict::MustBlock(_))
            && self.probe().and_then(Entry::proof).is_none()
    }

    /// Stores the win in each position of the line that has the attacker to move.
    fn store_vcf(&self, line: &[Cell]) {
        for (index, (key, &four)) in self.board.keys_along(line).zip(line).enumerate().step_by(2) {
            // After the last four come a move of the defender's, and the five.
            let value = Value::win_at(line.len() - index + 2);
            let (bound, best_move) = (Bound::Lower, Some(four));
            self.table.store(
                key,
                0,
                Entry { value, bound, depth: STORED_DEPTH, best_move, was_pv: false },
            );
        }
    }
}
