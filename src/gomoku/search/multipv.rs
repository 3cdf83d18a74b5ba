//! `MultiPV`, the root of a search for study: several best moves, each with its own value and line.
//!
//! Nothing about the root goes into the transposition table, so leaving moves out cannot mislead a later
//! search. No verdict on the root is used either, since it may rest on a move that is left out.

use super::ordering::Candidate;
use super::root::{Root, is_last_iteration, score_within};
use super::searcher::Searcher;
use super::value::{Depth, Value, Window};
use crate::gomoku::Point;
use crate::gomoku::flags::Cell;
use crate::search::{Clock, Deepening, Iteration, Report, deepen};

/// Which moves a search considers, and how many of them it rates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scope<'a> {
    /// How many of the best moves get a score and a line.
    pub(crate) lines: usize,
    /// Points that the mover may not choose now. Later moves of either side may go there.
    pub(crate) excluded: &'a [Point],
}

impl Scope<'_> {
    /// Every legal move. Those that do not lose are all the defences.
    pub(crate) const EVERY_MOVE: Self = Self::best(usize::MAX);

    pub(crate) const fn best(lines: usize) -> Self {
        Self { lines, excluded: &[] }
    }
}

/// A move at the root, with its last exact value or its best proof.
struct Line {
    cell: Cell,
    value: Value,
    continuation: Vec<Cell>,
}

impl Line {
    /// Takes a new value, unless an earlier iteration proved more.
    fn learn(&mut self, value: Value, continuation: &[Cell]) {
        let known = self.value;
        if !(known.is_win() && value < known || known.is_loss() && value > known) {
            self.value = value;
            continuation.clone_into(&mut self.continuation);
        }
    }
}

pub(super) struct MultiPv<'a> {
    searcher: Searcher<'a>,
    clock: &'a Clock,
    observe: &'a mut dyn FnMut(&[Report<Point>]),
    wanted: usize,
    /// The first `wanted` are the best, in order.
    lines: Vec<Line>,
    /// The moves far from every stone. They are searched only if too few others hold.
    reserves: Vec<Line>,
    reports: Vec<Report<Point>>,
    iterations_with_proof: u32,
}

impl<'a> MultiPv<'a> {
    /// The best lines, best first. There are none if every legal move is excluded.
    pub(super) fn run(
        mut root: Root<'a>,
        scope: Scope<'_>,
        clock: &'a Clock,
        observe: &'a mut dyn FnMut(&[Report<Point>]),
    ) -> Vec<Report<Point>> {
        let unsearched = root.unsearched_report();
        let recalled_win = root.recalled_win;
        let (mut searcher, likely, others) = root.into_parts();
        let near = searcher.board.candidates();
        let (others, remote): (Vec<_>, _) = others.iter().partition(|&&cell| near.contains(cell));
        let allowed = |cells: Vec<Cell>| -> Vec<Line> {
            let cells = cells.into_iter().filter(|&cell| !scope.excluded.contains(&cell.into()));
            let known =
                |cell| recalled_win.filter(|win| win.1 == cell).map_or(Value::DRAW, |win| win.0);
            cells.map(|cell| Line { cell, value: known(cell), continuation: Vec::new() }).collect()
        };
        let (lines, reserves) = (allowed([likely, others].concat()), allowed(remote));
        let unsearched = match lines.first().or(reserves.first()).map(|line| line.cell.into()) {
            None => return Vec::new(),
            Some(point) if point == unsearched.best_move => unsearched,
            Some(point) => Report::unsearched(point, searcher.evaluate().into()),
        };
        let mut multipv = Self {
            searcher,
            clock,
            observe,
            wanted: scope.lines.max(1),
            lines,
            reserves,
            reports: vec![unsearched.clone()],
            iterations_with_proof: 0,
        };
        let Report { depth, nodes, time, .. } =
            deepen(&mut multipv, clock, unsearched, &mut |_| {});
        multipv.reports.into_iter().map(|report| Report { depth, nodes, time, ..report }).collect()
    }

    /// One pass over the moves. The first `wanted` get exact values, and each later one is only
    /// asked whether it beats the worst of those. Returns how many moves were dealt with.
    fn rank(&mut self, depth: Depth) -> usize {
        let (mut index, mut tried) = (0, 0);
        loop {
            let bar = (index >= self.wanted).then(|| self.lines[self.wanted - 1].value);
            if index == self.lines.len() && bar.is_none_or(Value::is_loss) {
                self.lines.append(&mut self.reserves);
            }
            let Some(&Line { cell, value: known, .. }) = self.lines.get(index) else { break };
            let value = match bar {
                None => self.exact_value(cell, depth, known),
                Some(bar) if known.is_loss() && known <= bar => known,
                Some(alpha) => {
                    tried += 1;
                    self.value(cell, depth, Window { alpha, ..Window::FULL }, tried)
                }
            };
            if self.expired() {
                break;
            }
            // At or below the bar a value is an upper bound, which can prove only a loss.
            let (line, is_exact) = (&mut self.lines[index], bar.is_none_or(|bar| value > bar));
            if is_exact {
                line.learn(value, self.searcher.pv.get(1));
            } else if value.is_loss() && value != known {
                line.learn(value, &[]);
            }
            let value = line.value;
            if (is_exact || value.is_decisive()) && bar.is_none_or(|bar| value > bar) {
                let best = &self.lines[..index.min(self.wanted)];
                let place = best.partition_point(|other| other.value >= value);
                self.lines[place..=index].rotate_right(1);
            }
            index += 1;
        }
        index
    }

    /// Tries a window around the move's last value, and then opens the side on which it failed.
    fn exact_value(&mut self, cell: Cell, depth: Depth, previous: Value) -> Value {
        let margin = 2 * self.searcher.parameters.aspiration;
        let mut window = Window::FULL;
        if depth > Depth::plies(3) && !previous.is_decisive() {
            window = Window { alpha: previous - margin, beta: previous + margin };
        }
        loop {
            match self.value(cell, depth, window, 0) {
                value if self.expired() => return value,
                value if value <= window.alpha => window.alpha = Window::FULL.alpha,
                value if value >= window.beta => window.beta = Window::FULL.beta,
                value => return value,
            }
        }
    }

    fn value(&mut self, cell: Cell, depth: Depth, window: Window, tried: i32) -> Value {
        let board = &self.searcher.board;
        // A foul is listed only when Black has nothing else.
        if board.flags().is_forbidden(cell, board.mover()) {
            return Value::loss_at(2);
        }
        let node = self.searcher.node(depth, window);
        self.searcher.search_move(node, Candidate::ordinary(cell), tried, Depth::ZERO)
    }
}

impl Deepening for MultiPv<'_> {
    type Move = Point;

    fn iterate(&mut self, depth: u32) -> Option<Iteration<Point>> {
        let ranked = self.rank(Depth::plies(depth as i32));
        let best = &self.lines[..self.wanted.min(self.lines.len())];
        // A loss among the best says that every move below it loses too, which takes a whole pass.
        if self.expired() && (ranked < best.len() || best.iter().any(|line| line.value.is_loss())) {
            return None;
        }
        let plies_left = self.searcher.board.plies_left();
        let report = |line: &Line| Report {
            best_move: line.cell.into(),
            continuation: line.continuation.iter().map(|&cell| cell.into()).collect(),
            score: score_within(line.value, plies_left),
            depth,
            nodes: self.nodes(),
            time: self.clock.elapsed(),
        };
        self.reports = best.iter().map(report).collect();
        self.iterations_with_proof += u32::from(best.iter().all(|line| line.value.is_decisive()));
        if !self.expired() {
            (self.observe)(&self.reports);
        }
        let Report { best_move, continuation, score, .. } = self.reports[0].clone();
        let conclusive = is_last_iteration(depth, self.iterations_with_proof, plies_left);
        Some(Iteration { best_move, continuation, score, conclusive })
    }

    fn expired(&self) -> bool {
        self.searcher.counter.expired()
    }

    fn nodes(&self) -> u64 {
        self.searcher.counter.nodes()
    }
}
