//! Builds the Connect Four book, in three stages:
//!
//! 1. Solve every position with the most stones that the book holds in full.
//! 2. Work back from those to the empty board, with no search.
//! 3. Follow the engine's own moves against every reply, and add each deeper position that it could
//!    not solve quickly in a game.

mod store;

pub(crate) use store::Store;

use super::Progress;
use crate::connect4::book::{Book, Code, Entry};
use crate::connect4::book_entries::EntrySolver;
use crate::connect4::{Column, Position, Size};
use crate::game::Game;
use crate::run::share_out;
use std::collections::HashSet;
use std::error::Error;
use std::io;
use std::num::NonZeroUsize;
use std::sync::Mutex;

/// A position that takes the engine more nodes than this gets an entry. It is about a quarter of
/// what the engine searches in 100 ms.
pub(crate) const QUICK_NODES: u64 = 60_000;
/// Below a position that is this many times quicker still, none is expected to be too slow.
const TRIVIAL_FACTOR: u64 = 40;
/// Small enough to clear before each position, which makes the cost of one a little too high.
const TRIAL_TABLE_BYTES: usize = 512 << 10;

pub(crate) struct Builder<'a> {
    pub(crate) store: &'a Store,
    /// Where the book begins: the empty board, except to build a part of it.
    pub(crate) root: Position,
    /// Every position with at most this many stones gets an entry.
    pub(crate) all_through: usize,
    /// [`QUICK_NODES`], except in tests.
    pub(crate) quick_nodes: u64,
    pub(crate) threads: NonZeroUsize,
    pub(crate) table_bytes: usize,
    pub(crate) progress: &'a dyn Progress,
}

impl Builder<'_> {
    /// Adds whatever the store lacks.
    pub(crate) fn build(&self) -> Result<(), Box<dyn Error>> {
        debug_assert_eq!(self.root.size(), Size::default());
        let solver = EntrySolver::new(self.table_bytes)?;
        let mut levels = vec![vec![self.root.clone()]];
        for stones in self.root.moves().len()..self.all_through {
            let last = &levels[stones - self.root.moves().len()];
            levels.push(distinct(last.iter().flat_map(Position::children).map(|child| child.1)));
        }

        let mut deepest = levels.pop().unwrap_or_default();
        deepest.retain(|position| self.store.get(position).is_none());
        self.each(&format!("{} stones", self.all_through), &deepest, &|| (), &|(), position| {
            self.store.insert(position, solver.solve(position)).map(|()| Vec::new())
        })?;
        for position in levels.iter().rev().flatten().filter(|p| self.store.get(p).is_none()) {
            // Only a win in one leaves a child without an entry, and that takes no time to solve.
            let entry = self.best_by_children(position).unwrap_or_else(|| solver.solve(position));
            self.store.insert(position, entry)?;
        }
        self.follow_own_play(&solver)
    }

    /// The scores of a position's moves, in order of preference, if the store has them all.
    fn scored_moves(&self, position: &Position) -> Option<Vec<Entry>> {
        let scored =
            |(best_move, next)| Some(Entry { score: -self.store.get(&next)?.score, best_move });
        position.children().map(scored).collect()
    }

    fn best_by_children(&self, position: &Position) -> Option<Entry> {
        self.scored_moves(position)?.into_iter().min_by_key(|entry| -entry.score)
    }

    fn follow_own_play(&self, solver: &EntrySolver) -> Result<(), Box<dyn Error>> {
        // The engine's turns as one side and as the other, taken alternately.
        let replies = distinct(self.root.children().map(|child| child.1));
        let mut turns = [vec![self.root.clone()], replies];
        while turns.iter().any(|positions| !positions.is_empty()) {
            for positions in turns.iter_mut().filter(|positions| !positions.is_empty()) {
                let stage = format!("own play, {} stones", positions[0].moves().len());
                let trials = || EntrySolver::new(TRIAL_TABLE_BYTES);
                let next = self.each(&stage, positions, &trials, &|trial, position| {
                    let trial = trial.as_mut().map_err(|error| io::Error::other(*error))?;
                    let moves = self.moves_to_follow(position, trial, solver)?;
                    let played = position.children().filter(|child| moves.contains(&child.0));
                    let replies = |next: Position| next.children().map(|c| c.1).collect::<Vec<_>>();
                    Ok(played.flat_map(|child| replies(child.1)).collect())
                })?;
                *positions = distinct(next.into_iter());
            }
        }
        Ok(())
    }

    /// The moves that the engine may play here, unless nothing after them needs a look. Adds an
    /// entry if the engine needs one.
    fn moves_to_follow(
        &self,
        position: &Position,
        trial: &mut EntrySolver,
        solver: &EntrySolver,
    ) -> io::Result<Vec<Column>> {
        if let Some(entry) = self.store.get(position) {
            let varied = position.moves().len() <= Book::VARIED_THROUGH;
            let all = varied.then(|| self.scored_moves(position)).flatten();
            let mut best = all.unwrap_or_else(|| vec![entry]);
            best.retain(|other| other.score == entry.score);
            return Ok(best.iter().map(|other| other.best_move).collect());
        }
        match trial.solve_as_engine(position, self.quick_nodes) {
            Some((_, nodes)) if nodes < self.quick_nodes / TRIVIAL_FACTOR => Ok(Vec::new()),
            Some((entry, _)) => Ok(vec![entry.best_move]),
            None => {
                let entry = solver.solve(position);
                self.store.insert(position, entry).map(|()| vec![entry.best_move])
            }
        }
    }

    /// Works through positions on every thread, each with a `tool` of its own, and gathers the
    /// positions that the work returns. They are taken in order, so that neighbours share the table.
    fn each<T>(
        &self,
        stage: &str,
        positions: &[Position],
        tool: &(impl Fn() -> T + Sync),
        work: &(impl Fn(&mut T, &Position) -> io::Result<Vec<Position>> + Sync),
    ) -> io::Result<Vec<Position>> {
        self.progress.begin(stage, positions.len());
        let gathered = Mutex::new(Vec::new());
        share_out(positions.iter(), self.threads, tool, |tool, position| {
            let found = work(tool, position)?;
            gathered.lock().expect("no worker has panicked").extend(found);
            self.progress.advance();
            io::Result::Ok(())
        })?;
        Ok(gathered.into_inner().expect("no worker has panicked"))
    }
}

/// The positions that are not over, each once, counting a mirror image as the same.
fn distinct(positions: impl Iterator<Item = Position>) -> Vec<Position> {
    let mut seen = HashSet::new();
    positions
        .filter(|position| position.outcome().is_none() && seen.insert(Code::of(position).0))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUICK: u64 = 400;

    /// Counts the engine's turns from here on, against every reply, that the book has to answer.
    fn check_own_play(
        position: &Position,
        book: Book<'_>,
        trial: &mut EntrySolver,
        turns: u32,
    ) -> usize {
        let from_book = book.get(position);
        let solved = from_book.or_else(|| Some(trial.solve_as_engine(position, 4 * QUICK)?.0));
        let best_move =
            solved.unwrap_or_else(|| panic!("{position} is slow, and not in the book")).best_move;
        let (_, next) = position.children().find(|child| child.0 == best_move).unwrap();
        let replies = next.children().filter(|reply| turns > 1 && reply.1.outcome().is_none());
        usize::from(from_book.is_some())
            + replies.map(|reply| check_own_play(&reply.1, book, trial, turns - 1)).sum::<usize>()
    }

    #[test]
    fn the_engines_own_play_is_in_the_book_wherever_it_is_slow() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("part.book");
        let (store, root) = (
            Store::open(&path).unwrap(),
            Position::parse(Size::default(), "12345671234567").unwrap(),
        );
        let builder = Builder {
            store: &store,
            root: root.clone(),
            all_through: 15,
            quick_nodes: QUICK,
            threads: NonZeroUsize::MIN,
            table_bytes: 1 << 20,
            progress: &(),
        };
        builder.build().unwrap();
        store.finish().unwrap();

        let bytes = std::fs::read(path).unwrap();
        let (book, mut trial) =
            (Book::read(&bytes).unwrap(), EntrySolver::new(TRIAL_TABLE_BYTES).unwrap());
        let starts = root.children().map(|child| child.1).chain([root.clone()]);
        let from_book: usize =
            starts.map(|start| check_own_play(&start, book, &mut trial, 3)).sum();
        assert!(from_book > 20, "{from_book}");
    }
}
