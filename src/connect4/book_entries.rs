//! Solves positions for the book, as the builder needs it done.

use super::board::{AnyLayout, with_layout};
use super::book::Entry;
use super::solver::{Table, Task, solve};
use super::{OutOfMemory, Position, Size};
use crate::search::{Clock, Limits};

/// A 7x6 solver that several threads can use at once, each on a position of its own.
pub(crate) struct EntrySolver {
    table: Table,
    layout: AnyLayout,
}

impl EntrySolver {
    pub(crate) fn new(table_bytes: usize) -> Result<Self, OutOfMemory> {
        let table = Table::new(table_bytes).ok_or(OutOfMemory { table_bytes })?;
        Ok(Self { table, layout: AnyLayout::new(Size::default()) })
    }

    /// The score and a best move of a position that is not over.
    pub(crate) fn solve(&self, position: &Position) -> Entry {
        let solved = self.attempt(position, u64::MAX, Task::default());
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
        self.attempt(position, nodes, Task { preferred_move: true, ..Task::default() })
    }

    fn attempt(&self, position: &Position, nodes: u64, task: Task) -> Option<(Entry, u64)> {
        let clock = Clock::start(&Limits::nodes(nodes), 1);
        let found =
            with_layout!(&self.layout, |layout| solve(position, layout, &self.table, clock, task));
        let entry = Entry { score: found.score?, best_move: found.best?.0 };
        (found.nodes < nodes).then_some((entry, found.nodes))
    }
}
