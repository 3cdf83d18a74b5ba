//! The search for a VCF on its own, as the engine uses it.

use super::searcher::{Budget, Goal, Kind, Searcher, Shared};
use super::table::Table;
use super::vcf::Vcf;
use crate::game::Game;
use crate::gomoku::Position;
use crate::gomoku::flags::Cell;
use std::sync::atomic::{AtomicBool, AtomicU64};

const TABLE_BYTES: usize = 2 << 20;
/// The nodes that are spent on taking needless fours out of a VCF.
const SHORTENING_NODES: u64 = 2000;

/// It remembers its results, so that the rest of a VCF is found again at once. All its positions
/// must be on one board and under one rule.
#[derive(Default)]
pub(crate) struct VcfSolver {
    table: Option<Table>,
}

impl VcfSolver {
    /// The fours and blocks of a VCF for the side to move, against the longest defence and up to the
    /// four that cannot be stopped. That side must have no five to make. `spent` counts the nodes.
    pub(crate) fn solve(
        &mut self,
        position: &Position,
        budget: Budget,
        spent: &AtomicU64,
    ) -> Option<Vec<Cell>> {
        if self.table.is_none() {
            self.table = Table::new(TABLE_BYTES);
        }
        let (table, is_done) = (self.table.as_ref()?, &AtomicBool::new(false));
        let shared = Shared { table, evaluator: None, budget, nodes: spent, is_done };
        let (mut searcher, goal) =
            (Searcher::new(shared, position, position.side_to_move(), 0), Goal::new(Kind::Vcf));
        let line = match searcher.vcf(goal, u64::MAX) {
            Some(Vcf::Found(first)) => {
                // If this is cut short, the longer VCF stands.
                searcher.shorten(first, goal, SHORTENING_NODES);
                Some(searcher.longest_line(first))
            }
            _ => None,
        };
        searcher.report_nodes();
        line
    }
}
