//! The solver as the builder of the opening book uses it.

use super::board::{AnyLayout, with_layout};
use super::book::Entry;
use super::solver::{SolveMode, TranspositionTable, solve};
use super::{OutOfMemory, Position, Size};
use crate::search::{Clock, Limits};

/// A 7x6 solver that several threads can use at once, each on a position of its own.
pub(crate) struct EntrySolver {
    table: TranspositionTable,
    layout: AnyLayout,
}

impl EntrySolver {
    pub(crate) fn new(table_bytes: usize) -> Result<Self, OutOfMemory> {
        let table = TranspositionTable::new(table_bytes).ok_or(OutOfMemory { table_bytes })?;
        Ok(Self { table, layout: AnyLayout::new(Size::default()) })
    }

    /// The score and a best move of a position that is not over.
    pub(crate) fn solve(&self, position: &Position) -> Entry {
        let solved = self.attempt(position, u64::MAX, SolveMode::AnyMove);
        solved.unwrap_or_else(|| unreachable!("nothing limits the search")).0
    }

    /// What the engine would find from an empty table, and in how many nodes; or `None` if it
    /// would need more than `nodes`.
    pub(crate) fn solve_as_engine(
        &mut self,
        position: &Position,
        nodes: u64,
    ) -> Option<(Entry, u64)> {
        self.table.clear();
        self.attempt(position, nodes, SolveMode::PreferredMove)
    }

    fn attempt(&self, position: &Position, nodes: u64, mode: SolveMode) -> Option<(Entry, u64)> {
        let (clock, table) = (Clock::start(&Limits::nodes(nodes), 1), &self.table);
        let found =
            with_layout!(&self.layout, |layout| solve(position, layout, table, clock, mode));
        let entry = Entry { score: found.score?, best_move: found.best?.0 };
        (found.nodes < nodes).then_some((entry, found.nodes))
    }
}
