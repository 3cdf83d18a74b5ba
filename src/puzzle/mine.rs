//! Mines puzzles from self-play: at most one from a game, and as many of each length.

use super::problem::LENGTHS;
use super::{Judge, Problem, Provable};
use crate::arena::openings::random_opening;
use crate::game::{Outcome, after_all};
use crate::player::{BuiltIn, Level, Terms, move_limit, play_until};
use crate::record::Record;
use crate::record::formats::PUZZLES_HEADER;
use crate::run::derived_seed;
use crate::search::{Limits, Score, StopSignal};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use std::collections::HashSet;

/// It errs often enough to give wins, and seldom enough for them to be worth finding.
const LEVEL: u8 = 7;
/// A longer game is too crowded to make a clear puzzle.
const LONGEST_GAME: usize = 80;
const FEWEST_STONES: usize = 10;
/// A position is searched only if its player already rated it above this.
const PROMISING: f64 = 0.8;
/// A puzzle has no more first moves that win, and no other move with a better chance than this.
const MOST_SOLUTIONS: usize = 2;
const BEST_OF_THE_REST: f64 = 0.85;
const SEARCH_NODES: u64 = 25_000;
const PROVER_NODES: u64 = 40_000;

pub(crate) struct Miner<G: Provable> {
    empty: G,
    seed: u64,
    games: usize,
    /// How many more problems are wanted, by length.
    wanted: Vec<usize>,
    found: Vec<Problem<G>>,
    ids: HashSet<u32>,
    judge: Judge<G>,
    engine: G::Engine,
}

impl<G: Provable> Miner<G> {
    pub(crate) fn new(empty: G, count: usize, seed: u64) -> Self {
        let mut wanted = vec![0; LENGTHS.end() + 1];
        LENGTHS.cycle().take(count).for_each(|moves| wanted[moves] += 1);
        let (judge, engine) = (Judge::new(StopSignal::default()), G::study_engine(None));
        Self {
            empty,
            seed,
            games: 0,
            wanted,
            found: Vec::new(),
            ids: HashSet::new(),
            judge,
            engine,
        }
    }

    pub(crate) fn found(&self) -> usize {
        self.found.len()
    }

    /// The problems so far as a file, from the easiest.
    pub(crate) fn text(&self) -> String {
        let mut problems: Vec<_> = self.found.iter().collect();
        problems.sort_by_key(|problem| problem.rating);
        let (size, rule) = self.empty.size_and_rule();
        let header =
            format!("# {PUZZLES_HEADER}: {} {size} {rule}, from {} games\n", G::KIND, self.games);
        problems.iter().fold(header, |text, problem| text + &problem.line() + "\n")
    }

    /// Plays one more game, and takes the longest win of a wanted length that it offers.
    pub(crate) fn mine_a_game(&mut self) {
        let record = self.play();
        let Some(Outcome::Win(winner)) = record.position().outcome() else { return };
        let wanted = || LENGTHS.filter(|&moves| self.wanted[moves] > 0);
        let (shortest, longest) = (wanted().min().unwrap_or(0), wanted().max().unwrap_or(0));
        // The winner may have taken a few moves more than it had to.
        let earliest = record.moves().len().saturating_sub(2 * longest + 4).max(FEWEST_STONES);
        let is_cheap = self.empty.is_solved_exactly();
        let problem =
            record.moves().enumerate().skip(earliest).find_map(|(index, (side, _, note))| {
                let is_promising = match note.score {
                    Some(Score::Win(plies)) => plies as usize / 2 + 1 >= shortest,
                    score => is_cheap || score.is_some_and(|it| G::win_chance(it) > PROMISING),
                };
                (side == winner && is_promising)
                    .then(|| self.examine(record.position_after(index)))?
            });
        if let Some(problem) = problem {
            self.wanted[problem.moves] -= 1;
            self.found.push(problem);
        }
    }

    fn play(&mut self) -> Record<G> {
        self.games += 1;
        let seed = derived_seed(self.seed, self.games);
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut record = Record::new(random_opening(&self.empty, G::OPENING_STONES.into(), rng));
        let mut player =
            Level::new(LEVEL).map_or(BuiltIn::Greedy, BuiltIn::Level).player::<G>(seed);
        // The smallest table serves so short a search, and is quickest to make.
        let terms = [Terms { memory: Some(0), ..Terms::default() }; 2];
        play_until(&mut record, &mut [&mut *player], terms, &StopSignal::default(), |record| {
            move_limit(record, LONGEST_GAME)
        });
        record
    }

    fn examine(&mut self, position: G) -> Option<Problem<G>> {
        let is_wanted = |moves: usize| self.wanted.get(moves).is_some_and(|&count| count > 0);
        let win = self.judge.quick_win(&position, is_wanted)?;
        let limits = Limits::nodes(SEARCH_NODES);
        let lines = position.best_lines(&mut self.engine, &limits, MOST_SOLUTIONS + 1, None);
        let rest = lines.iter().find(|line| !matches!(line.score, Score::Win(_)))?;
        // Where every other move loses at once, the first move is only a block.
        if G::win_chance(rest.score) > BEST_OF_THE_REST || rest.score == Score::Loss(2) {
            return None;
        }
        let solution = position.prove(Some(&win), PROVER_NODES)?;
        let end = after_all(&position, solution.iter().copied()).ok()?.outcome();
        let is_played_out = end == Some(Outcome::Win(position.side_to_move()));
        let problem = Problem::graded(position, &solution);
        let is_taken = is_played_out
            && is_wanted(problem.moves)
            && self.ids.insert(Problem::id(&problem.position));
        is_taken.then_some(problem)
    }
}
