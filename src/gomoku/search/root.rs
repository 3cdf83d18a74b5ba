//! The root of the search: its list of moves, and one iteration over them.

use super::alphabeta::Node;
use super::ordering::Candidate;
use super::searcher::Searcher;
use super::tactics::Verdict;
use super::value::{Depth, Value, Window};
use crate::gomoku::flags::{Cell, CellSet, Rank};
use crate::gomoku::{Point, Size};
use crate::search::{Deepening, Iteration, Report, Score};
use rand::Rng;
use rand::seq::SliceRandom;
use std::cmp::Reverse;

/// The last iteration. Extensions and fours need the rest of the plies.
const MAX_DEPTH: u32 = 80;
/// With this few stones on the board, equally good moves are tried in random order.
const OPENING_STONES: usize = 4;
/// How many iterations look for a faster win, or a slower loss, once the result is proven.
const ITERATIONS_AFTER_PROOF: u32 = 4;

pub(super) struct Root<'a> {
    searcher: Searcher<'a>,
    /// Every move worth playing, best first.
    moves: Vec<Candidate>,
    /// The other legal moves. They are searched only if all of `moves` lose.
    reserves: Vec<Candidate>,
    /// A win that was proven before this search, and its first move.
    pub(super) recalled_win: Option<(Value, Cell)>,
    previous: Value,
    iterations_with_proof: u32,
}

impl<'a> Root<'a> {
    /// The root of a position that is not over.
    pub(super) fn new(searcher: Searcher<'a>, size: Size, rng: &mut impl Rng) -> Self {
        let board = &searcher.board;
        let mut all = board.candidates();
        all |= board.remote_cells();
        let stones = size.area() - board.empty_cells();
        let likely = match board.verdict() {
            _ if stones == 0 => centre(size),
            _ if !searcher.is_selective() => board.candidates(),
            Verdict::Won(_, cell) => CellSet::from_iter([cell]),
            Verdict::MustBlock(blocks) => blocks.iter().collect(),
            // Every move loses as fast. Blocking one five at least makes the winner find the other.
            Verdict::Lost(_) => board.flags().ranked(!board.mover(), Rank::Five).collect(),
            Verdict::Open => board.moves_under(board.threat().as_ref()),
        };
        let recalled_win = searcher.probe().and_then(|entry| {
            Some((entry.proof().filter(|value| value.is_win())?, entry.best_move?))
        });
        let mut root = Self {
            searcher,
            recalled_win,
            moves: Vec::new(),
            reserves: Vec::new(),
            previous: Value::DRAW,
            iterations_with_proof: 0,
        };
        let mut rng = (stones <= OPENING_STONES).then_some(rng);
        root.moves = root.in_order(&likely, rng.as_mut());
        root.reserves = root.in_order(&(all - likely), rng.as_mut());
        if root.moves.is_empty() {
            std::mem::swap(&mut root.moves, &mut root.reserves);
        }
        if root.moves.is_empty() {
            // Black has only fouls left, and must still name a point.
            root.moves.extend(all.iter().take(1).map(Candidate::ordinary));
        }
        root.lead_with_known_win();
        root
    }

    /// The first move of a win may be one that the policy would skip.
    fn lead_with_known_win(&mut self) {
        let recalled = self.recalled_win.map(|(_, cell)| cell);
        let first = match self.searcher.board.verdict() {
            Verdict::Won(..) | Verdict::Lost(_) => None,
            Verdict::MustBlock(_) => recalled,
            Verdict::Open => recalled.or_else(|| self.searcher.trap()),
        };
        let is_first = |listed: &Candidate| Some(listed.cell()) == first;
        self.moves.extend(self.reserves.extract_if(.., |listed| is_first(listed)));
        if let Some(index) = self.moves.iter().position(is_first) {
            self.bring_to_front(index);
        }
    }

    fn bring_to_front(&mut self, index: usize) {
        self.moves[index] = Candidate::ordinary(self.moves[index].cell());
        self.moves[..=index].rotate_right(1);
    }

    /// The searcher, the moves worth playing and the other legal moves, for another kind of root.
    pub(super) fn into_parts(self) -> (Searcher<'a>, Vec<Cell>, Vec<Cell>) {
        let cells = |moves: Vec<Candidate>| moves.into_iter().map(Candidate::cell).collect();
        (self.searcher, cells(self.moves), cells(self.reserves))
    }

    /// The legal moves among `cells`, best first.
    fn in_order(&mut self, cells: &CellSet, rng: Option<&mut impl Rng>) -> Vec<Candidate> {
        let frame = self.searcher.list(cells, None, Depth::plies(MAX_DEPTH as i32), i32::MIN);
        let Searcher { board, moves, .. } = &mut self.searcher;
        let mut listed: Vec<_> = std::iter::from_fn(|| moves.pop_best(frame)).collect();
        if let Some(rng) = rng {
            listed.shuffle(rng);
            listed.sort_by_key(|candidate| Reverse(candidate.score()));
        }
        listed.retain(|candidate| !board.flags().is_forbidden(candidate.cell(), board.mover()));
        listed
    }

    /// The move to play if there is no time to search.
    pub(super) fn unsearched_report(&mut self) -> Report<Point> {
        let estimate = self.searcher.evaluate();
        let known = self.proven_value().or(self.recalled_win.map(|(value, _)| value));
        Report::unsearched(self.moves[0].cell().into(), known.unwrap_or(estimate).into())
    }

    /// The value, if the flags alone decide the game.
    fn proven_value(&self) -> Option<Value> {
        let board = &self.searcher.board;
        match board.verdict() {
            _ if !self.searcher.is_selective() => None,
            Verdict::Won(value, _) | Verdict::Lost(value) => Some(value),
            _ if board.flags().is_forbidden(self.moves[0].cell(), board.mover()) => {
                Some(Value::loss_at(2))
            }
            _ => None,
        }
    }

    /// What an earlier search proved about a forced block. This one will look only one ply ahead.
    fn recalled_proof(&self) -> Option<Value> {
        let Searcher { board, table, .. } = &self.searcher;
        let (Verdict::MustBlock(_), [block]) = (board.verdict(), &self.moves[..]) else {
            return None;
        };
        Some(-table.probe(board.key_after(block.cell()), 1)?.proof()?)
    }

    /// Searches with an aspiration window around the last value, and widens it until the value fits.
    /// If the search is cut off, the result is that of the last move to exceed alpha.
    fn aspire(&mut self, depth: Depth) -> Option<(Value, Vec<Cell>)> {
        let mut margin = self.searcher.parameters.aspiration;
        let mut window = Window::FULL;
        if depth > Depth::plies(3) && !self.previous.is_decisive() {
            window = Window { alpha: self.previous - margin, beta: self.previous + margin };
        }
        let mut found = None;
        loop {
            let value = self.search_moves(depth, window, &mut found);
            margin *= 2;
            let far = value.is_decisive() || margin > 1000;
            if self.searcher.counter.expired() {
                // Until every move has been tried, a loss is no proof.
                return found.filter(|(value, _)| !value.is_loss());
            } else if value <= window.alpha {
                window.alpha = if far { Window::FULL.alpha } else { value - margin };
            } else if value >= window.beta {
                window.beta = if far { Window::FULL.beta } else { value + margin };
            } else {
                return found;
            }
        }
    }

    /// One pass over the moves. Each that exceeds alpha goes to the front, and into `found`.
    fn search_moves(
        &mut self,
        depth: Depth,
        window: Window,
        found: &mut Option<(Value, Vec<Cell>)>,
    ) -> Value {
        let node = self.searcher.node(depth, window);
        let least_score = self.searcher.least_score(node);
        let mut best = -Value::INFINITE;
        for index in 0.. {
            if index == self.moves.len() && best.is_loss() && self.searcher.is_selective() {
                self.moves.append(&mut self.reserves);
            }
            let Some(&candidate) = self.moves.get(index) else { break };
            if candidate.score() < least_score && !best.is_loss() {
                continue;
            }
            let (cell, alpha) = (candidate.cell(), window.alpha.max(best));
            let node = Node { window: Window { alpha, ..window }, ..node };
            let value = self.searcher.search_move(node, candidate, index as i32, Depth::ZERO);
            if self.searcher.counter.expired() {
                break;
            }
            best = best.max(value);
            if value > alpha {
                self.bring_to_front(index);
                self.searcher.pv.extend_from(0, cell);
                *found = Some((value, self.searcher.pv.get(0).to_vec()));
            }
            if value >= window.beta {
                break;
            }
        }
        best
    }
}

impl Deepening for Root<'_> {
    type Move = Point;

    fn iterate(&mut self, depth: u32) -> Option<Iteration<Point>> {
        let (proven, recalled) = (self.proven_value(), self.recalled_proof());
        let (mut value, mut line) = match proven {
            Some(value) => (value, vec![self.moves[0].cell()]),
            None => self.aspire(Depth::plies(depth as i32))?,
        };
        if let Some(proof) = recalled.filter(|proof| proof.is_faster_than(value)) {
            value = proof;
            line.truncate(1);
        }
        if let Some((win, cell)) = self.recalled_win.filter(|&(win, _)| win > value) {
            (value, line) = (win, vec![cell]);
        }
        self.previous = value;
        self.iterations_with_proof += u32::from(value.is_decisive());
        let plies_left = self.searcher.board.plies_left();
        let conclusive = proven.is_some()
            || self.moves.len() == 1
            || is_last_iteration(depth, self.iterations_with_proof, plies_left);
        let score = score_within(value, plies_left);
        let continuation = line[1..].iter().map(|&cell| cell.into()).collect();
        Some(Iteration { best_move: line[0].into(), continuation, score, conclusive })
    }

    fn expired(&self) -> bool {
        self.searcher.counter.expired()
    }

    fn nodes(&self) -> u64 {
        self.searcher.counter.nodes()
    }
}

/// Whether a deeper search has nothing more to find.
pub(super) fn is_last_iteration(depth: u32, iterations_with_proof: u32, plies_left: usize) -> bool {
    iterations_with_proof > ITERATIONS_AFTER_PROOF || depth >= MAX_DEPTH.min(3 * plies_left as u32)
}

/// Black, left with one point and that a foul, loses by the move itself, a ply sooner.
pub(super) fn score_within(value: Value, plies_left: usize) -> Score {
    match Score::from(value) {
        Score::Win(plies) => Score::Win(plies.min(plies_left as u32)),
        Score::Loss(plies) => Score::Loss(plies.min(plies_left as u32)),
        score => score,
    }
}

/// The one, two or four cells in the middle of the board.
fn centre(size: Size) -> CellSet {
    let middle = |side: u8, at: u8| at == side / 2 || at == (side - 1) / 2;
    let points = size.points().filter(|p| middle(size.width(), p.x) && middle(size.height(), p.y));
    points.map(Cell::from).collect()
}
