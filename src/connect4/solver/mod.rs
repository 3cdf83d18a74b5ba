//! The exact solver.
#![allow(clippy::inline_always, reason = "code must be inlined to get the instructions of `simd`")]

mod proof;
mod root;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use root::{Finding, Task, solve};
pub(crate) use table::Table;

use super::board::{AnyLayout, with_layout};
use super::book::Book;
use super::score::lose_next;
use super::{Position, Size};
use crate::game::{Game, Outcome};
use crate::search::{Clock, Limits};
use std::fmt;
use std::num::NonZeroUsize;

/// A position that takes fewer nodes than this is solved before other threads could help.
const NODES_BEFORE_THREADS: u64 = 2000;

/// Finds exact scores. Its hash table is kept from one position to the next.
///
/// A score is for the side to move, in Pascal Pons's convention: 0 for a draw, and otherwise one
/// more than the stones that the winner has to spare, negative if the mover loses. On 7x6 that is
/// 22 less the winner's stones on the board at the end.
///
/// ```
/// use flagstone::connect4::{Position, Size, Solver};
///
/// let mut solver = Solver::new(16 << 20)?;
/// let position = Position::parse(Size::default(), "4455")?;
/// assert_eq!(solver.solve(&position), 18);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver {
    table: Table,
    /// The layout of the board that the table's entries belong to.
    layout: Option<(Size, AnyLayout)>,
    threads: NonZeroUsize,
    uses_book: bool,
    nodes: u64,
}

impl Solver {
    /// A solver with a hash table of this size. It uses one thread, and the opening book.
    ///
    /// # Errors
    /// If the system has no room for the table.
    pub fn new(table_bytes: usize) -> Result<Self, OutOfMemory> {
        let table = Table::new(table_bytes).ok_or(OutOfMemory { table_bytes })?;
        Ok(Self { table, layout: None, threads: NonZeroUsize::MIN, uses_book: true, nodes: 0 })
    }

    /// Sets how many threads work on each position.
    pub fn set_threads(&mut self, threads: NonZeroUsize) {
        self.threads = threads;
    }

    /// Sets whether the opening book is used. Scores are the same either way.
    pub fn set_book(&mut self, uses_book: bool) {
        self.uses_book = uses_book;
    }

    /// The positions visited so far, by all threads.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The score of a position. In a game that is already won, the side to move has lost.
    pub fn solve(&mut self, position: &Position) -> i32 {
        match position.outcome() {
            Some(Outcome::Draw) => return 0,
            Some(Outcome::Win(_)) => return lose_next(position.empty_cells() + 2),
            None => {}
        }
        if let Some(entry) = Book::embedded().get(position).filter(|_| self.uses_book) {
            return entry.score;
        }
        if self.layout.take_if(|(size, _)| *size != position.size()).is_some() {
            self.table.clear();
        }
        let (_, layout) =
            self.layout.get_or_insert_with(|| (position.size(), AnyLayout::new(position.size())));
        let attempt = |limits: &Limits, shared| {
            let (clock, task) = (Clock::start(limits, 1), Task { shared, ..Task::default() });
            with_layout!(&*layout, |layout| solve(position, layout, &self.table, clock, task))
        };
        let alone = if self.threads.get() == 1 { u64::MAX } else { NODES_BEFORE_THREADS };
        let mut findings = vec![attempt(&Limits::nodes(alone), false)];
        if findings[0].score.is_none() {
            findings.extend(race(self.threads, |limits| attempt(limits, true)));
        }
        self.nodes += findings.iter().map(|finding| finding.nodes).sum::<u64>();
        findings
            .iter()
            .find_map(|finding| finding.score)
            .unwrap_or_else(|| unreachable!("one thread finishes"))
    }

    /// The score that each column would give the side to move, from the left. It is `None` where
    /// the column cannot be played.
    pub fn solve_columns(&mut self, position: &Position) -> Vec<Option<i32>> {
        let score_of = |column| {
            let mut next = position.clone();
            next.play(column).ok().map(|()| -self.solve(&next))
        };
        position.size().columns().map(score_of).collect()
    }
}

/// Runs the same search on several threads, and stops the others when the first is done.
fn race(threads: NonZeroUsize, search: impl Fn(&Limits) -> Finding + Sync) -> Vec<Finding> {
    let limits = Limits::nodes(u64::MAX);
    let run = || {
        let finding = search(&limits);
        limits.stop.raise();
        finding
    };
    std::thread::scope(|scope| {
        // A thread that the system refuses only makes the search slower.
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, run).ok();
        let helpers: Vec<_> = (1..threads.get()).filter_map(spawn).collect();
        let own = run();
        helpers.into_iter().filter_map(|helper| helper.join().ok()).chain([own]).collect()
    })
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("threads", &self.threads).finish_non_exhaustive()
    }
}

/// The system has no room for a hash table of the size asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfMemory {
    pub(super) table_bytes: usize,
}

impl fmt::Display for OutOfMemory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there is no memory for a hash table of {} MiB", self.table_bytes >> 20)
    }
}

impl std::error::Error for OutOfMemory {}
