//! The solver's root, an MTD driver: a series of null-window searches narrows the score to a value.

use super::null_window::{Child, NullWindowSearch, SolveMode};
use super::tt::TranspositionTable;
use crate::connect4::board::{Bitboard, Layout, Node};
use crate::connect4::score::{Bounds, lose_next, win_now};
use crate::connect4::{Column, Position};
use crate::search::Clock;
use crate::simd::{Avx2, Baseline, Instructions};

/// The result of a search, which may have been stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Solution {
    /// The score, unless the search was stopped first.
    pub(crate) score: Option<i32>,
    /// A move, and the least that it is proven to score.
    pub(crate) best: Option<(Column, i32)>,
    pub(crate) nodes: u64,
}

/// Solves a position on this thread, with the best instructions that the processor has.
pub(crate) fn solve<C: Bitboard, const N: usize>(
    position: &Position,
    layout: &Layout<C, N>,
    table: &TranspositionTable,
    clock: Clock,
    mode: SolveMode,
) -> Solution {
    match Avx2::detect() {
        Some(avx2) => NullWindowSearch::new(avx2, layout, table, clock, mode).solve(position),
        None => NullWindowSearch::new(Baseline, layout, table, clock, mode).solve(position),
    }
}

/// What the searches of one root position share.
struct SolverRoot<C, const N: usize> {
    node: Node<C, N>,
    stack: Vec<Child<C, N>>,
    best: Option<(Column, i32)>,
}

impl<I: Instructions, C: Bitboard, const N: usize> NullWindowSearch<'_, I, C, N> {
    pub(super) fn solve(mut self, position: &Position) -> Solution {
        let (node, layout) = (Node::new(position, self.layout), self.layout);
        let mut root = SolverRoot { node, stack: self.child_stack(&node), best: None };
        let preference = position.columns_by_preference();
        let first_of =
            |cells: C| preference.iter().copied().find(|&c| (cells & layout.column_cells(c)).any());
        let (wins, safe) = (node.winning_moves(layout), node.safe_moves(layout));
        let score = if let Some(column) = first_of(wins) {
            root.best = Some((column, win_now(node.empty)));
            Some(win_now(node.empty))
        } else if let Some(column) = first_of(safe) {
            root.best = Some((column, lose_next(node.empty - 2).min(0)));
            self.mtd(&mut root, safe)
        } else {
            // Every move loses at once. Blocking one of the threats at least makes the winner look.
            let playable = node.playable(layout);
            let column = first_of(playable & node.them.threats).or(first_of(playable));
            root.best = column.map(|column| (column, lose_next(node.empty)));
            Some(lose_next(node.empty))
        };
        let may_tie = self.mode == SolveMode::PreferredMove && !wins.any() && safe.any();
        if let Some(score) = score.filter(|_| may_tie) {
            // Replace the best move with the first one in `preference` that scores as much.
            let found = root.best.map(|(column, _)| column);
            for &column in preference.iter().take_while(|&&column| Some(column) != found) {
                let cell = safe & layout.column_cells(column);
                if cell.any() && self.test(&mut root, cell, score).is_none_or(|it| it >= score) {
                    break;
                }
            }
        }
        Solution { score, best: root.best, nodes: self.counter.nodes() }
    }

    /// One null-window search of `moves`. A move that fails high becomes the best.
    fn test(&mut self, root: &mut SolverRoot<C, N>, moves: C, beta: i32) -> Option<i32> {
        let (bound, cell) = self.search(&root.node, moves, beta, &mut root.stack)?;
        if bound >= beta {
            root.best = Some((self.layout.cell(cell).column, bound));
        }
        Some(bound)
    }

    fn mtd(&mut self, root: &mut SolverRoot<C, N>, moves: C) -> Option<i32> {
        let empty = root.node.empty;
        let mut bounds = Bounds { lower: lose_next(empty - 2).min(0), upper: win_now(empty - 2) };
        while bounds.lower < bounds.upper {
            let beta = next_beta(bounds, empty);
            let bound = self.test(root, moves, beta)?;
            *if bound >= beta { &mut bounds.lower } else { &mut bounds.upper } = bound;
        }
        Some(bounds.lower)
    }
}

/// The next null window: its beta is above `lower` and up to `upper`.
///
/// Whether the game ends within a few moves is cheap to test, and settles the easy positions. For
/// the rest it is fastest to begin at a draw, and move outwards one bound at a time.
fn next_beta(Bounds { lower, upper }: Bounds, empty: i32) -> i32 {
    const QUICK_PLIES: [i32; 2] = [6, 12];
    for plies in QUICK_PLIES {
        let quick = (empty - plies) / 2;
        if quick > 2 && lower < quick && quick <= upper {
            return quick;
        } else if quick > 2 && lower <= -quick && -quick < upper {
            return 1 - quick;
        }
    }
    1.clamp(lower + 1, upper)
}
