//! The Connect Four engine: the book, then the solver, then a heuristic search.

mod alphabeta;
mod eval;
mod root;

use self::alphabeta::AlphaBeta;
use self::root::EngineRoot;
use super::board::{AnyLayout, with_layout};
use super::book::Book;
use super::score::in_plies;
use super::solver::TranspositionTable;
use super::{Column, Position, Size};
use crate::game::Game;
use crate::search::{Clock, Limits, Report, Score, deepen};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use std::fmt;

/// A rough speed, from which the memory that a timed search needs is guessed.
const NODES_PER_SECOND: u64 = 4_000_000;

/// Chooses Connect Four moves.
///
/// A forced [`Score`](crate::search::Score) from this engine is exact: the fastest win, the slowest
/// loss, or a draw. Under a depth limit that falls short of the full board it uses neither the book
/// nor the solver, and so really sees no further than that.
///
/// ```
/// use flagstone::connect4::{Engine, Position, Size};
/// use flagstone::search::{Limits, Score};
///
/// let position = Position::parse(Size::default(), "4455")?;
/// let report = Engine::new().search(&position, &Limits::nodes(10_000)).unwrap();
/// assert_eq!(report.score, Score::Win(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    rng: Xoshiro256PlusPlus,
    /// The layout of the board that the table's entries belong to.
    layout: Option<(Size, AnyLayout)>,
    table: Option<TranspositionTable>,
}

impl Engine {
    /// An engine whose openings vary from run to run. It takes no memory until it searches.
    pub fn new() -> Self {
        Self::with_seed(rand::random())
    }

    /// An engine that, under a node or depth limit, plays the same moves on every run.
    pub fn with_seed(seed: u64) -> Self {
        Self { rng: Xoshiro256PlusPlus::seed_from_u64(seed), layout: None, table: None }
    }

    /// Restarts the choice among equally good opening moves from a seed.
    pub fn set_seed(&mut self, seed: u64) {
        self.rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    }

    /// Clears the transposition table.
    pub fn new_game(&mut self) {
        self.table = None;
    }

    /// Finds a move for the side to move, or `None` if the game is over.
    pub fn search(&mut self, position: &Position, limits: &Limits) -> Option<Report<Column>> {
        self.search_observed(position, limits, |_| {})
    }

    /// As [`search`](Self::search), calling `observe` after each iteration.
    pub fn search_observed(
        &mut self,
        position: &Position,
        limits: &Limits,
        mut observe: impl FnMut(&Report<Column>),
    ) -> Option<Report<Column>> {
        if position.outcome().is_some() {
            return None;
        }
        let clock = Clock::start(limits, (position.empty_cells() as u32).div_ceil(2));
        let is_full_depth = limits.depth.is_none_or(|depth| depth >= position.empty_cells() as u32);
        if let Some(report) = is_full_depth.then(|| self.book_move(position)).flatten() {
            return Some(Report { time: clock.elapsed(), ..report });
        }
        if self.layout.take_if(|(size, _)| *size != position.size()).is_some() {
            self.new_game();
        }
        if is_full_depth {
            self.resize_table(limits, &clock);
        }
        let table = self.table.as_ref().filter(|_| is_full_depth);

        let mut moves = position.columns_by_preference();
        if position.moves().len() <= Book::VARIED_THROUGH {
            moves.shuffle(&mut self.rng);
        }
        let (_, layout) =
            self.layout.get_or_insert_with(|| (position.size(), AnyLayout::new(position.size())));
        with_layout!(&*layout, |layout| {
            let mut root = EngineRoot::new(position, layout, &clock, table, moves);
            let fallback = root.fallback();
            Some(deepen(&mut root, &clock, fallback, &mut observe))
        })
    }

    fn book_move(&mut self, position: &Position) -> Option<Report<Column>> {
        let book = Book::embedded();
        let entry = book.get(position)?;
        let score = in_plies(entry.score, position.empty_cells());
        // The book's move may be any. A search blocks one four, so the winner must find the other.
        if score == Score::Loss(2) {
            return None;
        }
        let mut equals = Vec::new();
        if position.moves().len() <= Book::VARIED_THROUGH {
            let children = position.children();
            let scores =
                children.filter_map(|(column, next)| Some((column, -book.get(&next)?.score)));
            equals.extend(scores.filter(|scored| scored.1 == entry.score).map(|scored| scored.0));
        }
        let best_move = equals.choose(&mut self.rng).copied().unwrap_or(entry.best_move);
        Some(Report::unsearched(best_move, score))
    }

    /// Keeps the table while its size suits the search. A short search wants a small one, since
    /// touching fresh memory is slow.
    fn resize_table(&mut self, limits: &Limits, clock: &Clock) {
        let most = limits.table_bytes().saturating_sub(AlphaBeta::<u64, 1>::TT_BYTES).max(64 << 10);
        let wanted = clock.expected_nodes(NODES_PER_SECOND).saturating_mul(12);
        let wanted = wanted.clamp(64 << 10, most as u64) as usize;
        self.table.take_if(|table| !(wanted / 2..=most.min(wanted * 16)).contains(&table.bytes()));
        if self.table.is_none() {
            self.table = TranspositionTable::new(wanted);
        }
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").finish_non_exhaustive()
    }
}
