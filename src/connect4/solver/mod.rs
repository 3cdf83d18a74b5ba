//! The exact solver, which finds the game-theoretic score of a position.
#![allow(clippy::inline_always, reason = "code must be inlined to get the instructions of `simd`")]

mod null_window;
mod root;
#[cfg(test)]
mod tests;
mod tt;

pub(crate) use null_window::SolveMode;
pub(crate) use root::{Solution, solve};
pub(crate) use tt::TranspositionTable;

use super::board::{AnyLayout, with_layout};
use super::book::Book;
use super::score::lose_next;
use super::{Position, Size};
use crate::game::{Game, Outcome, after};
use crate::search::{Clock, Limits};
use std::fmt;
use std::num::NonZeroUsize;

/// A position that takes fewer nodes than this is solved before other threads could help.
const NODES_BEFORE_THREADS: u64 = 2000;

/// Finds exact scores. Its transposition table is kept from one position to the next.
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
    table: TranspositionTable,
    /// The layout of the board that the table's entries belong to.
    layout: Option<(Size, AnyLayout)>,
    threads: NonZeroUsize,
    uses_book: bool,
    nodes: u64,
}

impl Solver {
    /// A solver with a transposition table of this size. It uses one thread, and the opening book.
    ///
    /// # Errors
    /// If the system has no room for the table.
    pub fn new(table_bytes: usize) -> Result<Self, OutOfMemory> {
        let table = TranspositionTable::new(table_bytes).ok_or(OutOfMemory { table_bytes })?;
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
        let attempt = |limits: &Limits, mode| {
            let clock = Clock::start(limits, 1);
            with_layout!(&*layout, |layout| solve(position, layout, &self.table, clock, mode))
        };
        let alone = if self.threads.get() == 1 { u64::MAX } else { NODES_BEFORE_THREADS };
        let mut solutions = vec![attempt(&Limits::nodes(alone), SolveMode::AnyMove)];
        if solutions[0].score.is_none() {
            solutions.extend(on_threads(self.threads, |it| attempt(it, SolveMode::Parallel)));
        }
        self.nodes += solutions.iter().map(|solution| solution.nodes).sum::<u64>();
        let score = solutions.iter().find_map(|solution| solution.score);
        score.unwrap_or_else(|| unreachable!("one thread finishes"))
    }

    /// The score that each column would give the side to move, from the left. It is `None` where
    /// the column cannot be played.
    pub fn solve_columns(&mut self, position: &Position) -> Vec<Option<i32>> {
        let score_of = |column| after(position, column).map(|next| -self.solve(&next));
        position.size().columns().map(score_of).collect()
    }
}

/// Runs the same search on several threads, and stops the others when the first is done.
fn on_threads(threads: NonZeroUsize, search: impl Fn(&Limits) -> Solution + Sync) -> Vec<Solution> {
    let limits = Limits::nodes(u64::MAX);
    let run = || {
        let solution = search(&limits);
        limits.stop.raise();
        solution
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

/// The system has no room for a transposition table of the size asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no memory for a hash table of {} MiB", .table_bytes >> 20)]
pub struct OutOfMemory {
    pub(super) table_bytes: usize,
}
