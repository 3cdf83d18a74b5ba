//! One search for a move: iterative deepening, which pauses early on to let the solver try.

use super::estimate::{Estimator, INFINITE, evaluate, to_score};
use crate::connect4::board::{Cells, Layout, Node};
use crate::connect4::score::in_plies;
use crate::connect4::solver::{Finding, Table, Task, solve};
use crate::connect4::{Column, Position};
use crate::search::{Clock, Deepening, Iteration, NodeCounter, Report, Score};

/// The solver tries before this iteration, by when there is a fair move to fall back on.
const SOLVER_DEPTH: u32 = 5;
/// With more empty cells than this the solver seldom finishes, and gets little of the time.
const SOLVABLE_CELLS: i32 = 44;
/// Solving a position with one sensible move can improve only the report, so it gets a few
/// milliseconds.
const FORCED_MOVE_NODES: u64 = 60_000;

pub(super) struct Root<'a, C, const N: usize> {
    position: &'a Position,
    layout: &'a Layout<C, N>,
    node: Node<C, N>,
    estimator: Estimator<'a, C, N>,
    clock: &'a Clock,
    /// The solver's table, if the solver may be used.
    table: Option<&'a Table>,
    /// The safe moves, best first.
    moves: Vec<Column>,
    /// Whether the solver, without finishing, cut `moves` down to one that wins.
    proven_win: bool,
}

impl<'a, C: Cells, const N: usize> Root<'a, C, N> {
    /// `moves` holds every legal move, and decides between those that are equally good.
    pub(super) fn new(
        position: &'a Position,
        layout: &'a Layout<C, N>,
        clock: &'a Clock,
        table: Option<&'a Table>,
        mut moves: Vec<Column>,
    ) -> Self {
        let node = Node::new(position, layout);
        let playable = node.playable(layout);
        let kinds =
            [node.winning_moves(layout), node.safe_moves(layout), playable & node.them.threats];
        let cells = kinds.into_iter().find(|cells| cells.any()).unwrap_or(playable);
        moves.retain(|&column| (cells & layout.column_cells(column)).any());
        let expected_nodes = clock.expected_nodes(super::NODES_PER_SECOND);
        let estimator = Estimator::new(layout, NodeCounter::new(clock.clone()), expected_nodes);
        Self { position, layout, node, estimator, clock, table, moves, proven_win: false }
    }

    /// The move to play if there is no time to search. Its score is exact if the game ends at once.
    pub(super) fn first_guess(&self) -> Report<Column> {
        let score = if self.node.winning_moves(self.layout).any() {
            Score::Win(1)
        } else if self.node.safe_moves(self.layout).any() {
            Score::Estimate(evaluate(&self.node, self.layout))
        } else {
            Score::Loss(2)
        };
        Report::unsearched(self.moves[0], score)
    }

    fn after(&self, node: &Node<C, N>, column: Column) -> Node<C, N> {
        node.play(node.free_cell(column, self.layout), self.layout)
    }

    /// Gives the solver its turn, and returns the exact result if it finds one.
    fn try_solver(&mut self) -> Option<Iteration<Column>> {
        let share = self.clock.share(if self.node.left <= SOLVABLE_CELLS { 85 } else { 25 });
        let clock =
            if self.moves.len() == 1 { share.within_nodes(FORCED_MOVE_NODES) } else { share };
        let table = self.table?;
        let task = Task { preferred_move: true, shared: false };
        let Finding { score, best, nodes } = solve(self.position, self.layout, table, clock, task);
        self.estimator.counter.add(nodes);
        let (best_move, least) = best?;
        if score.is_none() && least > 0 {
            // A proven win beats any guess, though a faster one may exist.
            (self.moves, self.proven_win) = (vec![best_move], true);
        }
        let score = in_plies(score?, self.node.left);
        Some(Iteration { best_move, continuation: Vec::new(), score, conclusive: true })
    }

    /// The remembered line after the best move, as far as it is legal.
    fn continuation(&self, plies: u32) -> Vec<Column> {
        let mut node = self.after(&self.node, self.moves[0]);
        let next = || {
            let cell = self.estimator.remembered_move(&node)?;
            node = node.play(cell, self.layout);
            Some(self.layout.cell(cell).column)
        };
        std::iter::from_fn(next).take(plies as usize).collect()
    }
}

impl<C: Cells, const N: usize> Deepening for Root<'_, C, N> {
    type Move = Column;

    fn iterate(&mut self, depth: u32) -> Option<Iteration<Column>> {
        let Report { best_move, score, .. } = self.first_guess();
        if score.is_forced() {
            return Some(Iteration {
                best_move,
                continuation: Vec::new(),
                score,
                conclusive: true,
            });
        }
        if depth == SOLVER_DEPTH
            && let Some(exact) = self.try_solver()
        {
            return Some(exact);
        }
        let mut best = None;
        for index in 0..self.moves.len() {
            let (next, floor) =
                (self.after(&self.node, self.moves[index]), best.unwrap_or(-INFINITE));
            let Some(value) = self.estimator.search(&next, depth - 1, -INFINITE, -floor) else {
                break;
            };
            if -value > floor {
                best = Some(-value);
                self.moves[..=index].rotate_right(1);
            }
        }
        // A forced score is exact only once every move has been tried.
        let complete = !self.expired() && !self.proven_win;
        let score = match to_score(best?, depth, self.node.left) {
            score if complete || !score.is_forced() => score,
            _ => Score::Estimate(best?.clamp(-9999, 9999)),
        };
        let only_move = self.moves.len() == 1 && depth >= SOLVER_DEPTH;
        let conclusive = score.is_forced() || only_move || depth as i32 >= self.node.left;
        Some(Iteration {
            best_move: self.moves[0],
            continuation: self.continuation(depth - 1),
            score,
            conclusive,
        })
    }

    fn expired(&self) -> bool {
        self.estimator.counter.expired()
    }

    fn nodes(&self) -> u64 {
        self.estimator.counter.nodes()
    }
}
