//! The solver's null-window search: fail-soft negamax that asks if the score is at least `beta`.
//!
//! A result that reaches `beta` fails high, and is a lower bound on the score; any other fails low,
//! and is an upper bound. A node looks at all its children before it descends into any, since most
//! nodes are cut off there, by a static bound or by an enhanced transposition cutoff (ETC).
//!
//! Threads divide the tree by a simplified ABDADA: each marks the nodes that it is searching, and
//! defers a move whose node another has marked.

use super::tt::{Generation, TranspositionTable};
use crate::connect4::board::{Bitboard, Cell, Key, Layout, MAX_MOVES, Node};
use crate::connect4::score::{Bounds, lose_next, win_now};
use crate::search::{Clock, NodeCounter};
use crate::simd::Instructions;

/// Threads share out the moves of nodes with at least this many empty cells.
const PARALLEL_CELLS: i32 = 20;
/// How often the table is told of the nodes searched.
const AGEING_INTERVAL: u64 = 1 << 12;

/// How to solve a position that is not over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SolveMode {
    /// The move is whichever best one the search met, which depends on the table.
    AnyMove,
    /// The move is the best one that comes first in `Position::columns_by_preference`.
    PreferredMove,
    /// As `AnyMove`, while other threads work on the same position.
    Parallel,
}

/// A move, and the position after it and any forced replies.
#[derive(Clone, Copy)]
pub(super) struct Child<C, const N: usize> {
    node: Node<C, N>,
    key: Key,
    cell: Cell,
    /// Whether the other side is to move in `node`.
    flipped: bool,
    ordering_score: i32,
}

pub(super) struct NullWindowSearch<'a, I, C, const N: usize> {
    instructions: I,
    pub(super) layout: &'a Layout<C, N>,
    table: &'a TranspositionTable,
    pub(super) counter: NodeCounter,
    generation: Generation,
    pub(super) mode: SolveMode,
}

impl<'a, I: Instructions, C: Bitboard, const N: usize> NullWindowSearch<'a, I, C, N> {
    pub(super) fn new(
        instructions: I,
        layout: &'a Layout<C, N>,
        table: &'a TranspositionTable,
        clock: Clock,
        mode: SolveMode,
    ) -> Self {
        let (counter, generation) = (NodeCounter::new(clock), table.age_by(0));
        Self { instructions, layout, table, counter, generation, mode }
    }

    /// Room for the children of every node on a path from `root`.
    pub(super) fn child_stack(&self, root: &Node<C, N>) -> Vec<Child<C, N>> {
        let (key, cell) = (Key::default(), Cell::default());
        let blank = Child { node: *root, key, cell, flipped: false, ordering_score: 0 };
        vec![blank; root.empty as usize * usize::from(self.layout.size.width())]
    }

    /// Searches `moves`, which must be safe, in a position with no immediate win. Returns the
    /// bound, and the move that gives it on a fail high; or `None` if the search was stopped.
    pub(super) fn search(
        &mut self,
        node: &Node<C, N>,
        moves: C,
        beta: i32,
        stack: &mut [Child<C, N>],
    ) -> Option<(i32, Cell)> {
        self.instructions.run(
            #[inline(always)]
            || self.expand(node, moves, beta, stack),
        )
    }

    /// The bound of a child, from the view of its own mover.
    #[inline(always)]
    fn search_child(
        &mut self,
        child: &Child<C, N>,
        beta: i32,
        stack: &mut [Child<C, N>],
    ) -> Option<i32> {
        // The search of a sibling may have stored a bound for this child since it was last probed.
        let known = self.table.probe(child.key);
        if known.lower >= beta {
            return Some(known.lower);
        } else if known.upper < beta {
            return Some(known.upper);
        }
        let before = self.counter.nodes();
        if !self.counter.admit() {
            return None;
        }
        if before % AGEING_INTERVAL == AGEING_INTERVAL - 1 {
            self.generation = self.table.age_by(AGEING_INTERVAL);
        }
        let marked = self.mode == SolveMode::Parallel && child.node.empty >= PARALLEL_CELLS;
        if marked {
            self.table.set_busy(child.key, true);
        }
        let result = self.search(&child.node, child.node.safe_moves(self.layout), beta, stack);
        if marked {
            self.table.set_busy(child.key, false);
        }
        let (bound, _) = result?;
        let nodes = self.counter.nodes() - before;
        self.table.store(child.key, bound, bound >= beta, nodes, self.generation);
        Some(bound)
    }

    #[inline(always)]
    fn expand(
        &mut self,
        node: &Node<C, N>,
        moves: C,
        beta: i32,
        stack: &mut [Child<C, N>],
    ) -> Option<(i32, Cell)> {
        let (children, stack) = stack.split_at_mut(moves.count() as usize);
        let mut best = lose_next(node.empty);

        // Static bounds. The table entries of the children that remain load meanwhile.
        let mut open = 0;
        for cell in moves.cells() {
            let child = &mut children[open];
            child.node = node.play(cell, self.layout);
            child.cell = cell;
            child.ordering_score = node.ordering_score(cell, &child.node, self.layout);
            let bounds = child.extend_forced_moves(beta, self.layout);
            if bounds.lower >= beta {
                return Some((bounds.lower, cell));
            } else if bounds.upper < beta {
                best = best.max(bounds.upper);
            } else {
                child.key = child.node.key();
                self.table.prefetch(child.key);
                open += 1;
            }
        }

        // Enhanced transposition cutoffs.
        let mut picker = MovePicker::default();
        for (index, child) in children[..open].iter().enumerate() {
            let bounds = self.table.probe(child.key).flipped_if(child.flipped);
            if bounds.lower >= beta {
                return Some((bounds.lower, child.cell));
            } else if bounds.upper < beta {
                best = best.max(bounds.upper);
            } else {
                picker.push(index, child.ordering_score);
            }
        }

        // Search. After the first, a child that another thread is searching is left until last.
        let mut may_defer = false;
        while let Some((index, deferred)) = picker.pop() {
            let child = &children[index];
            if may_defer && !deferred && self.table.is_busy(child.key) {
                picker.defer(index);
                continue;
            }
            may_defer = self.mode == SolveMode::Parallel;
            let bound =
                self.search_child(child, if child.flipped { 1 - beta } else { beta }, stack)?;
            let bound = if child.flipped { -bound } else { bound };
            if bound >= beta {
                return Some((bound, child.cell));
            }
            best = best.max(bound);
        }
        Some((best, Cell::default()))
    }
}

impl<C: Bitboard, const N: usize> Child<C, N> {
    /// Plays out forced replies, and returns the static bounds from the parent's view.
    #[inline(always)]
    fn extend_forced_moves(&mut self, beta: i32, layout: &Layout<C, N>) -> Bounds {
        self.flipped = true;
        loop {
            let moves = self.node.safe_moves(layout);
            let bounds = if !moves.any() {
                Bounds::exactly(lose_next(self.node.empty))
            } else if moves.several() {
                let beta = if self.flipped { 1 - beta } else { beta };
                static_bounds(&self.node, beta, layout)
            } else {
                self.node = self.node.play(moves.first(), layout);
                self.flipped = !self.flipped;
                continue;
            };
            return bounds.flipped_if(self.flipped);
        }
    }
}

/// The bounds of a position with a choice of safe moves, so that neither side wins at once.
#[inline(always)]
fn static_bounds<C: Bitboard, const N: usize>(
    node: &Node<C, N>,
    beta: i32,
    layout: &Layout<C, N>,
) -> Bounds {
    let lower = if node.them.can_win() { lose_next(node.empty - 2) } else { 0 };
    let mut upper = if node.us.can_win() { win_now(node.empty - 2) } else { 0 };
    if lower < beta && beta <= upper {
        upper = node.follow_up_bound(layout).unwrap_or(upper);
    }
    Bounds { lower, upper }
}

/// The children still to search: each is its ordering score and its index in one number.
#[derive(Default)]
struct MovePicker {
    items: [i32; MAX_MOVES],
    len: usize,
}

impl MovePicker {
    const DEFERRED: i32 = i32::MIN;

    #[inline(always)]
    fn push(&mut self, index: usize, score: i32) {
        self.items[self.len] = score << 5 | index as i32;
        self.len += 1;
    }

    fn defer(&mut self, index: usize) {
        self.push(index, Self::DEFERRED >> 5);
    }

    /// The child with the highest score, and whether it was deferred.
    #[inline(always)]
    fn pop(&mut self) -> Option<(usize, bool)> {
        self.len = self.len.checked_sub(1)?;
        let mut best = self.items[self.len];
        for item in &mut self.items[..self.len] {
            (best, *item) = (best.max(*item), best.min(*item));
        }
        Some((best as usize % 32, best & !31 == Self::DEFERRED))
    }
}
