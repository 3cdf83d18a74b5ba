//! The state of one search, which `alphabeta`, `quiescence` and `root` work on.

use super::board::SearchBoard;
use super::context::Context;
use super::histories::Histories;
use super::ordering::MoveStack;
use super::parameters::Parameters;
use super::transposition::{Entry, TranspositionTable};
use super::value::{MAX_PLY, Value};
use super::win_chance::ESTIMATE_PER_LOGIT;
use crate::gomoku::Position;
use crate::gomoku::flags::Cell;
use crate::gomoku::nnue::{Accumulator, Evaluator};
use crate::search::{Clock, NodeCounter};

/// Which pruning and shortcuts the search may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    /// All of them.
    Selective,
    /// No pruning, reductions, extensions, static wins or wins by fours: what is left must agree
    /// with plain minimax.
    #[cfg(test)]
    Plain,
}

pub(super) struct Searcher<'a> {
    pub(super) board: SearchBoard,
    pub(super) network: Accumulator<'a>,
    pub(super) table: &'a TranspositionTable,
    pub(super) parameters: &'a Parameters,
    pub(super) counter: NodeCounter,
    pub(super) moves: MoveStack,
    pub(super) histories: &'a mut Histories,
    pub(super) pv: PvTable,
    pub(super) mode: Mode,
    /// The static evaluation at each ply of the current path.
    pub(super) estimates: [Value; MAX_PLY],
    /// How many promoted moves past the horizon lie on the current path.
    pub(super) promoted_moves_played: i32,
}

impl<'a> Searcher<'a> {
    pub(super) fn new(
        position: &Position,
        clock: Clock,
        table: &'a TranspositionTable,
        evaluator: &'a Evaluator,
        parameters: &'a Parameters,
        histories: &'a mut Histories,
    ) -> Self {
        histories.moves.fade(parameters.history_kept);
        histories.corrections.fade(parameters.correction_kept);
        let board = SearchBoard::new(position);
        Self {
            network: Accumulator::new(
                evaluator,
                board.flags(),
                &board.empty(),
                board.mover(),
                MAX_PLY,
            ),
            board,
            table,
            parameters,
            counter: NodeCounter::new(clock),
            moves: MoveStack::new(position.size()),
            histories,
            pv: PvTable::new(),
            mode: Mode::Selective,
            estimates: [Value::DRAW; MAX_PLY],
            promoted_moves_played: 0,
        }
    }

    pub(super) fn is_selective(&self) -> bool {
        self.mode == Mode::Selective
    }

    /// Plays a move, runs `search` on the result, and takes the move back.
    #[inline]
    pub(super) fn after<T>(&mut self, cell: Cell, search: impl FnOnce(&mut Self) -> T) -> T {
        let key = self.board.key_after(cell);
        self.table.prefetch(key);
        self.histories.evaluations.prefetch(key);
        self.board.play(cell);
        let result = search(self);
        self.board.undo();
        result
    }

    /// The static evaluation, for the side to move. It knows nothing of forced wins.
    pub(super) fn evaluate(&mut self) -> Value {
        let compute = || self.network.value(self.board.path(), self.board.flags()) as i16;
        let log_odds = i32::from(self.histories.evaluations.value(self.board.key(), compute));
        let (mover, context) = (self.board.mover(), Context::of(&self.board));
        let correction = self.histories.corrections.of(mover, context, self.parameters);
        Value::estimate(log_odds * ESTIMATE_PER_LOGIT / Accumulator::VALUE_ONE + correction)
    }

    pub(super) fn probe(&self) -> Option<Entry> {
        self.table.probe(self.board.key(), self.board.ply())
    }

    /// Stores a result, unless the search was cut off while finding it.
    pub(super) fn store(&self, entry: Entry) {
        if !self.counter.expired() {
            self.table.store(self.board.key(), self.board.ply(), entry);
        }
    }
}

/// The triangular PV table: the best line found so far from each ply of the current path.
pub(super) struct PvTable(Vec<Vec<Cell>>);

impl PvTable {
    fn new() -> Self {
        Self((0..=MAX_PLY + 1).map(|ply| Vec::with_capacity(MAX_PLY + 1 - ply)).collect())
    }

    pub(super) fn get(&self, ply: usize) -> &[Cell] {
        &self.0[ply]
    }

    pub(super) fn clear(&mut self, ply: usize) {
        self.0[ply].clear();
    }

    /// Makes the line from `ply` a single move.
    pub(super) fn end_with(&mut self, ply: usize, cell: Cell) {
        self.clear(ply + 1);
        self.extend_from(ply, cell);
    }

    /// Makes the line from `ply` this move, followed by the line from the next ply.
    pub(super) fn extend_from(&mut self, ply: usize, cell: Cell) {
        if let [line, next, ..] = &mut self.0[ply..] {
            line.clear();
            line.push(cell);
            line.extend_from_slice(next);
        }
    }
}
