//! The Gomoku engine: iterative-deepening alpha-beta over the flag arrays.
//!
//! [`root`] runs the iterations and [`alphabeta`] searches a node, with its moves in the order of
//! [`ordering`]. [`pruning`], [`lmr`] and [`extensions`] decide how deep each line goes, and
//! [`quiescence`] ends it. [`long_vcf`] adds the wins by fours that are too long for them. What is
//! learned goes into the [`transposition`] table and the [`histories`]. The
//! [`evaluation_cache`] spares the network, and the tunable numbers are in [`parameters`].

mod alphabeta;
mod board;
mod context;
mod correction_history;
mod evaluation_cache;
mod extensions;
mod histories;
mod history;
#[cfg(feature = "cli")]
mod labels;
mod lazy_smp;
mod lmr;
mod long_vcf;
mod multipv;
mod ordering;
mod parameters;
mod pruning;
mod quiescence;
#[cfg(feature = "cli")]
mod replay;
mod root;
mod searcher;
mod tactics;
#[cfg(test)]
mod tests;
mod transposition;
mod value;
mod win_chance;

pub(crate) use self::multipv::Scope;
pub use self::win_chance::win_chance;
#[cfg(feature = "cli")]
pub(crate) use self::{
    labels::{TreeLabel, TreeLabels},
    parameters::Tunable,
    replay::{Choices, Replay},
    transposition::Bound,
};

use self::histories::Histories;
use self::lazy_smp::{SharedState, Threads};
use self::multipv::MultiPv;
use self::parameters::Parameters;
use self::transposition::TranspositionTable;
use super::flags::Patterns;
use super::nnue::{Evaluator, Network};
use super::proof::VcfSolver;
use super::{Point, Position, Rule, Size};
use crate::game::Game;
use crate::search::{Clock, Limits, Report, deepen};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use std::fmt;
use std::sync::Arc;

/// A rough speed, from which the nodes of a timed search are estimated.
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
    network: Option<Network>,
    /// The game is drawn when only so many points are empty.
    points_left_at_draw: usize,
    rng: Xoshiro256PlusPlus,
    table: Option<TranspositionTable>,
    vcf_solver: VcfSolver,
    /// Those of each thread, the main thread first.
    histories: Vec<Histories>,
    /// The network, and the game that it and the table's entries hold for.
    prepared: Option<((Size, Rule), Arc<Evaluator>)>,
}

impl Engine {
    /// An engine whose openings vary from run to run. It takes no memory until it searches.
    pub fn new() -> Self {
        Self::with_seed(rand::random())
    }

    /// An engine that, under a node or depth limit, plays the same moves on every run.
    pub fn with_seed(seed: u64) -> Self {
        let rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self {
            parameters: Parameters::default(),
            network: None,
            points_left_at_draw: 0,
            rng,
            table: None,
            vcf_solver: VcfSolver::default(),
            histories: Vec::new(),
            prepared: None,
        }
    }

    /// Plays with these weights from now on, in place of the built-in ones.
    pub(crate) fn set_network(&mut self, network: &Network) {
        self.network = Some(network.clone());
        self.prepared = None;
        self.new_game();
    }

    /// Takes a game for drawn once only so many `points` are empty, as some referees do.
    pub(crate) fn draw_with_points_left(&mut self, points: usize) {
        // The proofs in the table hold for one such rule only.
        if std::mem::replace(&mut self.points_left_at_draw, points) != points {
            self.new_game();
        }
    }

    /// Builds a rule's tables, which the first search under it would otherwise do on its clock.
    pub(crate) fn prepare(&mut self, rule: Rule) {
        // Another rule's evaluator goes first, since two may not fit a small memory limit.
        if self.prepared.take_if(|((_, prepared_for), _)| *prepared_for != rule).is_some() {
            self.new_game();
        }
        if self.network.is_none() {
            Evaluator::built_in(rule);
        } else {
            Patterns::of(rule);
        }
    }

    /// Restarts the choice among equally good opening moves from a seed.
    pub fn set_seed(&mut self, seed: u64) {
        self.rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    }

    /// Forgets what earlier searches learned.
    pub fn new_game(&mut self) {
        self.histories.clear();
        self.vcf_solver = VcfSolver::default();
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
        let clock = start_clock(position, limits);
        let (threads, rng) = self.threads(position, limits)?;
        let (main, helpers) = threads.run(&clock, rng, |mut root| {
            let unsearched_report = root.unsearched_report();
            deepen(&mut root, &clock, unsearched_report, &mut observe)
        });
        Some(lazy_smp::agree(main, helpers))
    }

    /// Up to `count` of the best moves (`MultiPV`), best first, each with its own score and line.
    /// There are none if the game is over, and only one if the limits allow no search.
    ///
    /// ```
    /// use flagstone::gomoku::{Engine, Position, Rule, Size, win_chance};
    /// use flagstone::search::Limits;
    ///
    /// let position = Position::new(Size::default(), Rule::Standard);
    /// let lines = Engine::new().best_lines(&position, &Limits::depth(2), 3);
    /// assert_eq!(lines.len(), 3);
    /// assert!(win_chance(lines[0].score) >= win_chance(lines[2].score));
    /// ```
    pub fn best_lines(
        &mut self,
        position: &Position,
        limits: &Limits,
        count: usize,
    ) -> Vec<Report<Point>> {
        let mut lines = self.search_lines(position, limits, Scope::best(count), |_| {});
        lines.truncate(count);
        lines
    }

    /// The best moves within `scope`, best first, each with its own score and line. `observe` sees
    /// them after each iteration. Unlike [`search`](Self::search), this also rates a forced move.
    ///
    /// There are none if the game is over or every legal move is excluded, and only one, at depth
    /// 0, if the limits allow no search. If a line loses, so does every move that is not listed.
    pub(crate) fn search_lines(
        &mut self,
        position: &Position,
        limits: &Limits,
        scope: Scope<'_>,
        mut observe: impl FnMut(&[Report<Point>]),
    ) -> Vec<Report<Point>> {
        let clock = start_clock(position, limits);
        let Some((threads, rng)) = self.threads(position, limits) else { return Vec::new() };
        threads.run(&clock, rng, |root| MultiPv::run(root, scope, &clock, &mut observe)).0
    }

    /// Fills the transposition table for a later search under `limits`, heeding only their stop signal.
    pub(crate) fn ponder(&mut self, position: &Position, limits: &Limits) {
        let endless = Limits { stop: limits.stop.clone(), ..Limits::depth(u32::MAX) };
        let clock = start_clock(position, &endless);
        if let Some((threads, rng)) = self.threads(position, limits) {
            threads
                .run(&clock, rng, |root| MultiPv::run(root, Scope::best(1), &clock, &mut |_| {}));
        }
    }

    /// The last position that a search of `position` puts to the network before it ends.
    #[cfg(feature = "cli")]
    pub(crate) fn last_rated(&mut self, mut position: Position, limits: &Limits) -> Position {
        let clock = start_clock(&position, limits);
        let Some((threads, rng)) = self.threads(&position, limits) else { return position };
        let (path, _) = threads.run(&clock, rng, |mut root| {
            let unsearched_report = root.unsearched_report();
            deepen(&mut root, &clock, unsearched_report, &mut |_: &Report<Point>| {});
            root.into_parts().0.network.latest_path().to_vec()
        });
        for cell in path {
            position.play(cell.into()).expect("the search plays legal moves");
        }
        position
    }

    /// All that a search needs, with a table that suits `limits`, unless the game is over.
    fn threads<'a>(
        &'a mut self,
        position: &'a Position,
        limits: &Limits,
    ) -> Option<(Threads<'a>, &'a mut Xoshiro256PlusPlus)> {
        if position.outcome().is_some() {
            return None;
        }
        let game = (position.size(), position.rule());
        if self.prepared.take_if(|(prepared_for, _)| *prepared_for != game).is_some() {
            self.new_game();
        }
        let (_, evaluator) = self.prepared.get_or_insert_with(|| match &self.network {
            Some(network) => (game, Arc::new(Evaluator::new(network, game.1))),
            None => (game, Evaluator::built_in(game.1)),
        });
        let limits = &limits.with_memory_spent(evaluator.bytes());
        let table = self.table.get_or_insert_with(|| TranspositionTable::new(limits.table_bytes()));
        let expected_nodes = start_clock(position, limits).expected_nodes(NODES_PER_SECOND);
        let (parameters, count) = (&self.parameters, limits.thread_count());
        table.begin_search(limits.table_bytes(), expected_nodes.saturating_mul(count as u64));
        self.histories.resize_with(count, Histories::new);
        let (main, helpers) = self.histories.split_first_mut()?;
        let points_left_at_draw = self.points_left_at_draw;
        let shared = SharedState { position, table, evaluator, parameters, points_left_at_draw };
        Some((Threads { shared, main, helpers, vcf_solver: &mut self.vcf_solver }, &mut self.rng))
    }

    /// Sets a search parameter, and returns whether there is one of that name.
    #[cfg(any(feature = "cli", feature = "tuning"))]
    pub(crate) fn tune(&mut self, name: &str, value: i32) -> bool {
        self.new_game();
        self.parameters.set(name, value)
    }
}

fn start_clock(position: &Position, limits: &Limits) -> Clock {
    Clock::start(limits, position.empty_points().count().div_ceil(2) as u32)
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
