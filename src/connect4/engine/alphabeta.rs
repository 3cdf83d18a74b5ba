//! The depth-limited alpha-beta search, for positions that the solver cannot finish in time.
//!
//! It is full-width, with no extensions, so a win that it finds is the fastest, a loss the slowest,
//! and a search that reaches the full board is exact.

use super::eval::evaluate;
use crate::connect4::board::{Bitboard, Cell, Layout, MAX_MOVES, Node};
use crate::search::{NodeCounter, Score};
use std::cmp::Reverse;

/// The value of a win that fills the board. Each cell left empty adds one.
const WIN: i32 = 30_000;
pub(super) const INFINITE: i32 = WIN + 200;

/// An entry of this search's own transposition table, kept apart from the solver's exact bounds.
/// The value is a lower bound if there is a `best` move, and an upper bound unless it failed high.
#[derive(Clone, Copy, Default)]
struct TtEntry {
    signature: u64,
    value: i16,
    depth: u8,
    is_upper: bool,
    best: Option<Cell>,
}

pub(super) struct AlphaBeta<'a, C, const N: usize> {
    layout: &'a Layout<C, N>,
    tt: Vec<TtEntry>,
    pub(super) counter: NodeCounter,
}

impl<'a, C: Bitboard, const N: usize> AlphaBeta<'a, C, N> {
    /// The most memory that the transposition table takes.
    pub(super) const TT_BYTES: usize = 2 << 20;

    pub(super) fn new(layout: &'a Layout<C, N>, counter: NodeCounter, expected_nodes: u64) -> Self {
        let entries =
            (expected_nodes / 4).clamp(256, (Self::TT_BYTES / size_of::<TtEntry>()) as u64);
        Self { layout, tt: vec![TtEntry::default(); entries as usize], counter }
    }

    fn slot(&self, node: &Node<C, N>) -> (usize, u64) {
        let key = node.key();
        (((u128::from(key.index) * self.tt.len() as u128) >> 64) as usize, key.signature)
    }

    /// The best move that the transposition table has for a position.
    pub(super) fn tt_move(&self, node: &Node<C, N>) -> Option<Cell> {
        let (slot, signature) = self.slot(node);
        let entry = self.tt[slot];
        // The entry may be that of the mirror image, so its move may be unplayable here.
        entry.best.filter(|&cell| {
            entry.signature == signature && node.safe_moves(self.layout).contains(cell)
        })
    }

    /// The fail-soft value of a position with no immediate win. `None` means that it was stopped.
    pub(super) fn search(
        &mut self,
        node: &Node<C, N>,
        depth: u32,
        alpha: i32,
        beta: i32,
    ) -> Option<i32> {
        self.counter.admit().then_some(())?;
        let moves = node.safe_moves(self.layout);
        if node.empty == 0 {
            return Some(0);
        } else if !moves.any() {
            return Some(-(WIN + node.empty - 2));
        } else if depth == 0 {
            return Some(evaluate(node, self.layout));
        }
        let (slot, signature) = self.slot(node);
        let entry = self.tt[slot];
        let value = i32::from(entry.value);
        let cuts_off = entry.best.is_some() && value >= beta || entry.is_upper && value <= alpha;
        if entry.signature == signature && u32::from(entry.depth) == depth && cuts_off {
            return Some(value);
        }

        let mut order = [(0, Cell::default()); MAX_MOVES];
        let (order, first) = (&mut order[..moves.count() as usize], self.tt_move(node));
        for (item, cell) in order.iter_mut().zip(moves.cells()) {
            let score = node.ordering_score(cell, &node.play(cell, self.layout), self.layout);
            *item = (if Some(cell) == first { i32::MAX } else { score }, cell);
        }
        order.sort_by_key(|item| Reverse(item.0));

        let (mut value, mut best) = (-INFINITE, None);
        for &(_, cell) in &*order {
            let (child, alpha) = (node.play(cell, self.layout), alpha.max(value));
            value = value.max(-self.search(&child, depth - 1, -beta, -alpha)?);
            if value > alpha {
                best = Some(cell);
            }
            if value >= beta {
                break;
            }
        }
        let (depth, is_upper) = (depth as u8, value < beta);
        self.tt[slot] = TtEntry { signature, value: value as i16, depth, is_upper, best };
        Some(value)
    }
}

/// A value from a search to `depth` as a score, in a position with so many `empty` cells.
pub(super) fn to_score(value: i32, depth: u32, empty: i32) -> Score {
    let plies = (empty - (value.abs() - WIN)) as u32;
    match value {
        WIN.. => Score::Win(plies),
        _ if value <= -WIN => Score::Loss(plies),
        _ if depth as i32 >= empty => Score::Draw,
        _ => Score::Estimate(value),
    }
}
