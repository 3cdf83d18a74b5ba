//! The solver's inner search. It asks one question: is the score at least `target`?
//!
//! The answer is a bound. One that reaches the target is a lower bound on the score, and one that
//! falls short is an upper bound. A node looks at all its children before it descends into any,
//! since most questions are settled there, by a static bound or by the table.

use super::table::{Era, Table};
use crate::connect4::board::{Cell, Cells, Key, Layout, Node};
use crate::connect4::score::{Bounds, lose_next, win_now};
use crate::search::NodeCounter;
use crate::simd::Instructions;

/// The widest board.
const MAX_CHILDREN: usize = 25;
/// Threads share out the moves of nodes with at least this many empty cells.
const SHARED_CELLS: i32 = 20;
/// How often the table is told of the nodes searched.
const AGEING_INTERVAL: u64 = 1 << 12;

/// A move, and the position after it and any forced replies.
#[derive(Clone, Copy)]
pub(super) struct Child<C, const N: usize> {
    node: Node<C, N>,
    key: Key,
    cell: Cell,
    /// Whether the other side is to move in `node`.
    flipped: bool,
    urge: i32,
}

/// An answer to the question, and the move that gives it if it reaches the target.
pub(super) type Answer = (i32, Cell);

pub(super) struct Prover<'a, I, C, const N: usize> {
    instructions: I,
    pub(super) layout: &'a Layout<C, N>,
    table: &'a Table,
    pub(super) counter: NodeCounter,
    era: Era,
    /// Whether other threads are working on the same question.
    shared: bool,
}

impl<'a, I: Instructions, C: Cells, const N: usize> Prover<'a, I, C, N> {
    pub(super) fn new(
        instructions: I,
        layout: &'a Layout<C, N>,
        table: &'a Table,
        counter: NodeCounter,
        shared: bool,
    ) -> Self {
        Self { instructions, layout, table, counter, era: table.age_by(0), shared }
    }

    /// Room for the children of every node on a path from `root`.
    pub(super) fn workspace(&self, root: &Node<C, N>) -> Vec<Child<C, N>> {
        let (key, cell) = (Key::default(), Cell::default());
        let blank = Child { node: *root, key, cell, flipped: false, urge: 0 };
        vec![blank; root.left as usize * usize::from(self.layout.size.width())]
    }

    /// Asks whether one of `moves`, which must be safe, reaches the target in a position with no
    /// immediate win. `None` means that the search was stopped.
    pub(super) fn ask(
        &mut self,
        node: &Node<C, N>,
        moves: C,
        target: i32,
        space: &mut [Child<C, N>],
    ) -> Option<Answer> {
        self.instructions.run(
            #[inline(always)]
            || self.expand(node, moves, target, space),
        )
    }

    /// The bound of a child, from the view of its own mover.
    #[inline(always)]
    fn search(
        &mut self,
        child: &Child<C, N>,
        target: i32,
        space: &mut [Child<C, N>],
    ) -> Option<i32> {
        // The search of a sibling may have settled this child since it was last looked up.
        let known = self.table.probe(child.key);
        if known.lower >= target {
            return Some(known.lower);
        } else if known.upper < target {
            return Some(known.upper);
        }
        let before = self.counter.nodes();
        if !self.counter.admit() {
            return None;
        }
        if before % AGEING_INTERVAL == AGEING_INTERVAL - 1 {
            self.era = self.table.age_by(AGEING_INTERVAL);
        }
        let marked = self.shared && child.node.left >= SHARED_CELLS;
        if marked {
            self.table.set_busy(child.key, true);
        }
        let answer = self.ask(&child.node, child.node.safe_moves(self.layout), target, space);
        if marked {
            self.table.set_busy(child.key, false);
        }
        let (bound, _) = answer?;
        self.table.store(
            child.key,
            bound,
            bound >= target,
            self.counter.nodes() - before,
            self.era,
        );
        Some(bound)
    }

    #[inline(always)]
    fn expand(
        &mut self,
        node: &Node<C, N>,
        moves: C,
        target: i32,
        space: &mut [Child<C, N>],
    ) -> Option<Answer> {
        let (children, space) = space.split_at_mut(moves.count() as usize);
        let mut best = lose_next(node.left);

        // Static bounds. The table entries of the children that remain load meanwhile.
        let mut open = 0;
        for cell in moves.cells() {
            let child = &mut children[open];
            child.node = node.play(cell, self.layout);
            (child.cell, child.urge) = (cell, node.urge(cell, &child.node, self.layout));
            let bounds = child.settle(target, self.layout);
            if bounds.lower >= target {
                return Some((bounds.lower, cell));
            } else if bounds.upper < target {
                best = best.max(bounds.upper);
            } else {
                child.key = child.node.key();
                self.table.prefetch(child.key);
                open += 1;
            }
        }

        // Stored bounds.
        let mut order = Order::default();
        for (index, child) in children[..open].iter().enumerate() {
            let bounds = self.table.probe(child.key).flipped_if(child.flipped);
            if bounds.lower >= target {
                return Some((bounds.lower, child.cell));
            } else if bounds.upper < target {
                best = best.max(bounds.upper);
            } else {
                order.push(index, child.urge);
            }
        }

        // Search. After the first, a child that another thread is searching is left until last.
        let mut first = true;
        while let Some((index, deferred)) = order.pop() {
            let child = &children[index];
            if self.shared && !first && !deferred && self.table.is_busy(child.key) {
                order.defer(index);
                continue;
            }
            first = false;
            let bound =
                self.search(child, if child.flipped { 1 - target } else { target }, space)?;
            let bound = if child.flipped { -bound } else { bound };
            if bound >= target {
                return Some((bound, child.cell));
            }
            best = best.max(bound);
        }
        Some((best, Cell::default()))
    }
}

impl<C: Cells, const N: usize> Child<C, N> {
    /// Plays out forced replies, and returns the static bounds from the parent's view.
    #[inline(always)]
    fn settle(&mut self, target: i32, layout: &Layout<C, N>) -> Bounds {
        self.flipped = true;
        loop {
            let moves = self.node.safe_moves(layout);
            let bounds = if !moves.any() {
                Bounds::exactly(lose_next(self.node.left))
            } else if moves.several() {
                let target = if self.flipped { 1 - target } else { target };
                static_bounds(&self.node, target, layout)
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
fn static_bounds<C: Cells, const N: usize>(
    node: &Node<C, N>,
    target: i32,
    layout: &Layout<C, N>,
) -> Bounds {
    let lower = if node.them.can_win() { lose_next(node.left - 2) } else { 0 };
    let mut upper = if node.us.can_win() { win_now(node.left - 2) } else { 0 };
    if lower < target && target <= upper {
        upper = node.follow_up_bound(layout).unwrap_or(upper);
    }
    Bounds { lower, upper }
}

/// The children still to search: each is its urge and its index in one number.
#[derive(Default)]
struct Order {
    items: [i32; MAX_CHILDREN],
    len: usize,
}

impl Order {
    const DEFERRED: i32 = i32::MIN;

    #[inline(always)]
    fn push(&mut self, index: usize, urge: i32) {
        self.items[self.len] = urge << 5 | index as i32;
        self.len += 1;
    }

    fn defer(&mut self, index: usize) {
        self.push(index, Self::DEFERRED >> 5);
    }

    /// The most urgent child, and whether it was deferred.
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
