//! Narrows a position's score to one value, by asking the prover about a series of targets.

use super::proof::{Child, Prover};
use super::table::Table;
use crate::connect4::board::{Cells, Layout, Node};
use crate::connect4::score::{Bounds, lose_next, win_now};
use crate::connect4::{Column, Position};
use crate::search::{Clock, NodeCounter};
use crate::simd::{Avx2, Baseline, Instructions};

/// What to find out about a position that is not over.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Task {
    /// Whether to find the best move that comes first in [`Position::columns_by_preference`].
    /// Otherwise the move is whichever best one the search met, which depends on the table.
    pub(crate) preferred_move: bool,
    /// Whether other threads are working on the same task.
    pub(crate) shared: bool,
}

/// What a search found out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Finding {
    /// The score, unless the search was stopped first.
    pub(crate) score: Option<i32>,
    /// A move, and the least that it is proven to score.
    pub(crate) best: Option<(Column, i32)>,
    pub(crate) nodes: u64,
}

/// Solves a position on this thread, with the best instructions that the processor has.
pub(crate) fn solve<C: Cells, const N: usize>(
    position: &Position,
    layout: &Layout<C, N>,
    table: &Table,
    clock: Clock,
    task: Task,
) -> Finding {
    let counter = NodeCounter::new(clock);
    match Avx2::detect() {
        Some(avx2) => Root::new(position, Prover::new(avx2, layout, table, counter, task.shared))
            .solve(position, task),
        None => Root::new(position, Prover::new(Baseline, layout, table, counter, task.shared))
            .solve(position, task),
    }
}

pub(super) struct Root<'a, I, C, const N: usize> {
    prover: Prover<'a, I, C, N>,
    node: Node<C, N>,
    space: Vec<Child<C, N>>,
    best: Option<(Column, i32)>,
}

impl<'a, I: Instructions, C: Cells, const N: usize> Root<'a, I, C, N> {
    pub(super) fn new(position: &Position, prover: Prover<'a, I, C, N>) -> Self {
        let node = Node::new(position, prover.layout);
        Self { space: prover.workspace(&node), prover, node, best: None }
    }

    pub(super) fn solve(mut self, position: &Position, task: Task) -> Finding {
        let (node, layout) = (self.node, self.prover.layout);
        let preference = position.columns_by_preference();
        let first_of =
            |cells: C| preference.iter().copied().find(|&c| (cells & layout.column_cells(c)).any());
        let (wins, safe) = (node.winning_moves(layout), node.safe_moves(layout));
        let score = if let Some(column) = first_of(wins) {
            self.best = Some((column, win_now(node.left)));
            Some(win_now(node.left))
        } else if let Some(column) = first_of(safe) {
            self.best = Some((column, lose_next(node.left - 2).min(0)));
            self.narrow(safe)
        } else {
            // Every move loses at once. Blocking one of the threats at least makes the winner look.
            let playable = node.playable(layout);
            let column = first_of(playable & node.them.threats).or(first_of(playable));
            self.best = column.map(|column| (column, lose_next(node.left)));
            Some(lose_next(node.left))
        };
        if let Some(score) = score.filter(|_| task.preferred_move && !wins.any() && safe.any()) {
            self.prefer(&preference, safe, score);
        }
        Finding { score, best: self.best, nodes: self.prover.counter.nodes() }
    }

    /// Asks whether one of `moves` reaches the target, and notes the move that does.
    fn ask(&mut self, moves: C, target: i32) -> Option<i32> {
        let (bound, cell) = self.prover.ask(&self.node, moves, target, &mut self.space)?;
        if bound >= target {
            self.best = Some((self.prover.layout.cell(cell).column, bound));
        }
        Some(bound)
    }

    fn narrow(&mut self, moves: C) -> Option<i32> {
        let left = self.node.left;
        let mut bounds = Bounds { lower: lose_next(left - 2).min(0), upper: win_now(left - 2) };
        while bounds.lower < bounds.upper {
            let target = next_target(bounds, left);
            let bound = self.ask(moves, target)?;
            *if bound >= target { &mut bounds.lower } else { &mut bounds.upper } = bound;
        }
        Some(bounds.lower)
    }

    /// Replaces the best move with the first one in `preference` that scores as much.
    fn prefer(&mut self, preference: &[Column], safe: C, score: i32) {
        let found = self.best.map(|(column, _)| column);
        for &column in preference.iter().take_while(|&&column| Some(column) != found) {
            let cell = safe & self.prover.layout.column_cells(column);
            if cell.any() && self.ask(cell, score).is_none_or(|bound| bound >= score) {
                break;
            }
        }
    }
}

/// The next question to ask, somewhere above `lower` and up to `upper`.
///
/// Whether the game ends within a few moves is cheap to ask, and settles the easy positions. For
/// the rest it is fastest to begin at a draw, and move outwards one bound at a time.
fn next_target(Bounds { lower, upper }: Bounds, left: i32) -> i32 {
    const QUICK_PLIES: [i32; 2] = [6, 12];
    for plies in QUICK_PLIES {
        let quick = (left - plies) / 2;
        if quick > 2 && lower < quick && quick <= upper {
            return quick;
        } else if quick > 2 && lower <= -quick && -quick < upper {
            return 1 - quick;
        }
    }
    1.clamp(lower + 1, upper)
}
