//! One search for a move: iterative deepening, which pauses early on to let the solver try.

use super::alphabeta::{AlphaBeta, INFINITE, to_score};
use super::eval::{MAX_EVAL, evaluate};
use crate::connect4::board::{Bitboard, Layout, Node};
use crate::connect4::score::in_plies;
use crate::connect4::solver::{Solution, SolveMode, TranspositionTable, solve};
use crate::connect4::{Column, Position};
use crate::search::{Clock, Deepening, Iteration, NodeCounter, Report, Score};

/// The solver tries before this iteration, by when there is a fair move to fall back on.
const SOLVER_DEPTH: u32 = 5;
/// With more empty cells than this the solver seldom finishes, and gets little of the time.
const SOLVABLE_CELLS: i32 = 44;
/// Solving a position with one sensible move can improve only the report, so it gets a few
/// milliseconds.
const FORCED_MOVE_NODES: u64 = 60_000;

pub(super) struct EngineRoot<'a, C, const N: usize> {
    position: &'a Position,
    layout: &'a Layout<C, N>,
    node: Node<C, N>,
    alphabeta: AlphaBeta<'a, C, N>,
    clock: &'a Clock,
    /// The solver's transposition table, if the solver may be used.
    table: Option<&'a TranspositionTable>,
    /// The safe moves, best first.
    moves: Vec<Column>,
    /// Whether the solver, without finishing, cut `moves` down to one that wins.
    proven_win: bool,
}

impl<'a, C: Bitboard, const N: usize> EngineRoot<'a, C, N> {
    /// `moves` holds every legal move, and decides between those that are equally good.
    pub(super) fn new(
        position: &'a Position,
        layout: &'a Layout<C, N>,
        clock: &'a Clock,
        table: Option<&'a TranspositionTable>,
        mut moves: Vec<Column>,
    ) -> Self {
        let node = Node::new(position, layout);
        let playable = node.playable(layout);
        let kinds =
            [node.winning_moves(layout), node.safe_moves(layout), playable & node.them.threats];
        let cells = kinds.into_iter().find(|cells| cells.any()).unwrap_or(playable);
        moves.retain(|&column| (cells & layout.column_cells(column)).any());
        let expected_nodes = clock.expected_nodes(super::NODES_PER_SECOND);
        let alphabeta = AlphaBeta::new(layout, NodeCounter::new(clock.clone()), expected_nodes);
        Self { position, layout, node, alphabeta, clock, table, moves, proven_win: false }
    }

    /// The move to play if there is no time to search. Its score is exact if the game ends at once.
    pub(super) fn fallback(&self) -> Report<Column> {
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
        let share = self.clock.share(if self.node.empty <= SOLVABLE_CELLS { 85 } else { 25 });
        let clock =
            if self.moves.len() == 1 { share.within_nodes(FORCED_MOVE_NODES) } else { share };
        let Solution { score, best, nodes } =
            solve(self.position, self.layout, self.table?, clock, SolveMode::PreferredMove);
        self.alphabeta.counter.add(nodes);
        let (best_move, least) = best?;
        if score.is_none() && least > 0 {
            // A proven win beats any evaluation, though a faster one may exist.
            (self.moves, self.proven_win) = (vec![best_move], true);
        }
        Some(exact(best_move, in_plies(score?, self.node.empty)))
    }

    /// The principal variation after the best move, as far as the transposition table has it.
    fn continuation(&self, plies: u32) -> Vec<Column> {
        let mut node = self.after(&self.node, self.moves[0]);
        let next = || {
            let cell = self.alphabeta.tt_move(&node)?;
            node = node.play(cell, self.layout);
            Some(self.layout.cell(cell).column)
        };
        std::iter::from_fn(next).take(plies as usize).collect()
    }
}

/// A proven result, which ends the deepening.
fn exact(best_move: Column, score: Score) -> Iteration<Column> {
    Iteration { best_move, continuation: Vec::new(), score, conclusive: true }
}

impl<C: Bitboard, const N: usize> Deepening for EngineRoot<'_, C, N> {
    type Move = Column;

    fn iterate(&mut self, depth: u32) -> Option<Iteration<Column>> {
        let Report { best_move, score, .. } = self.fallback();
        if score.is_forced() {
            return Some(exact(best_move, score));
        }
        if depth == SOLVER_DEPTH
            && let Some(solved) = self.try_solver()
        {
            return Some(solved);
        }
        let mut best = None;
        for index in 0..self.moves.len() {
            let (next, alpha) =
                (self.after(&self.node, self.moves[index]), best.unwrap_or(-INFINITE));
            let Some(value) = self.alphabeta.search(&next, depth - 1, -INFINITE, -alpha) else {
                break;
            };
            if -value > alpha {
                best = Some(-value);
                self.moves[..=index].rotate_right(1);
            }
        }
        // A forced score is exact only once every move has been tried.
        let complete = !self.expired() && !self.proven_win;
        let score = match to_score(best?, depth, self.node.empty) {
            score if complete || !score.is_forced() => score,
            _ => Score::Estimate(best?.clamp(-MAX_EVAL, MAX_EVAL)),
        };
        let only_move = self.moves.len() == 1 && depth >= SOLVER_DEPTH;
        let conclusive = score.is_forced() || only_move || depth as i32 >= self.node.empty;
        let continuation = self.continuation(depth - 1);
        Some(Iteration { best_move: self.moves[0], continuation, score, conclusive })
    }

    fn expired(&self) -> bool {
        self.alphabeta.counter.expired()
    }

    fn nodes(&self) -> u64 {
        self.alphabeta.counter.nodes()
    }
}
