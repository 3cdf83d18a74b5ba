//! The Gomoku engine: iterative-deepening alpha-beta over the flag arrays.

mod alphabeta;
mod board;
mod forcing;
mod ordering;
mod parameters;
mod root;
mod searcher;
mod selectivity;
mod table;
mod tactics;
#[cfg(test)]
mod tests;
mod value;
mod weights;

use self::parameters::Parameters;
use self::root::Root;
use self::searcher::Searcher;
use self::table::Table;
use self::weights::Weights;
use super::{Point, Position, Rule, Size};
use crate::game::Game;
use crate::search::{Clock, Limits, Report, deepen};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use std::fmt;

/// A rough speed, from which the share of the hash table that a timed search needs is guessed.
const NODES_PER_SECOND: u64 = 2_000_000;

/// Chooses Gomoku moves. It remembers what it learned from one search to the next.
///
/// ```
/// use flagstone::game::Game;
/// use flagstone::gomoku::{Engine, Point, Position, Rule, Size};
/// use flagstone::search::{Limits, Score};
///
/// let mut position = Position::new(Size::default(), Rule::Freestyle);
/// for point in Point::parse_list("h8 a1 i8 a3 j8 a5")? {
///     position.play(point)?;
/// }
/// let report = Engine::new().search(&position, &Limits::nodes(10_000)).unwrap();
/// assert_eq!(report.score, Score::Win(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    parameters: Parameters,
    rng: Xoshiro256PlusPlus,
    table: Option<Table>,
    /// The weights, and the game that they and the table's entries hold for.
    prepared: Option<((Size, Rule), Box<Weights>)>,
}

impl Engine {
    /// An engine whose openings vary from run to run. It takes no memory until it searches.
    pub fn new() -> Self {
        Self::with_seed(rand::random())
    }

    /// An engine that, under a node or depth limit, plays the same moves on every run.
    pub fn with_seed(seed: u64) -> Self {
        let rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self { parameters: Parameters::default(), rng, table: None, prepared: None }
    }

    /// Restarts the choice among equally good opening moves from a seed.
    pub fn set_seed(&mut self, seed: u64) {
        self.rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    }

    /// Forgets what earlier searches learned.
    pub fn new_game(&mut self) {
        if let Some(table) = &mut self.table {
            table.forget();
        }
    }

    /// Finds a move for the side to move, or `None` if the game is over.
    pub fn search(&mut self, position: &Position, limits: &Limits) -> Option<Report<Point>> {
        self.search_observed(position, limits, |_| {})
    }

    /// As [`search`](Self::search), calling `observe` after each iteration.
    pub fn search_observed(
        &mut self,
        position: &Position,
        limits: &Limits,
        mut observe: impl FnMut(&Report<Point>),
    ) -> Option<Report<Point>> {
        if position.outcome().is_some() {
            return None;
        }
        let empty_points = position.size().area() - position.stones().count();
        let clock = Clock::start(limits, empty_points.div_ceil(2) as u32);

        let game = (position.size(), position.rule());
        if self.prepared.take_if(|(prepared_for, _)| *prepared_for != game).is_some() {
            self.new_game();
        }
        let weigh = || (game, Weights::new(position.rule(), &self.parameters));
        let (_, weights) = self.prepared.get_or_insert_with(weigh);
        let table = self.table.get_or_insert_with(|| Table::new(limits.table_bytes()));
        table.begin_search(limits.table_bytes(), clock.expected_nodes(NODES_PER_SECOND));

        let searcher = Searcher::new(position, clock.clone(), table, weights, &self.parameters);
        let mut root = Root::new(searcher, position.size(), &mut self.rng);
        let first_guess = root.first_guess();
        Some(deepen(&mut root, &clock, first_guess, &mut observe))
    }

    /// Sets a search parameter, and returns whether there is one of that name.
    #[cfg(feature = "tuning")]
    #[doc(hidden)]
    pub fn tune(&mut self, name: &str, value: i32) -> bool {
        self.new_game();
        self.prepared = None;
        self.parameters.by_name(name).map(|parameter| *parameter = value).is_some()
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
