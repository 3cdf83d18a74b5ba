//! The NNUE's incremental update: the cells' vectors and their sum, kept current along a search.
//!
//! Many nodes are settled by the flags alone, so the accumulator does not follow each move. When
//! it is asked, it catches up with the path. A changed cell gets a new version, which leaves nothing
//! to compute when a move is taken back.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]

use super::evaluator::Vector;
use super::feature::{FEATURES_OF_A_CELL, Feature};
use super::head::{Head, Total};
use super::layout::{ALL_QUERIES, BLOCK, CELL_LIMIT, ONE, POOLS, QUERIES, Shape};
use super::threats::{Sources, Threats};
use super::{Bucket, Evaluator, Network};
use crate::game::Side;
use crate::gomoku::Direction;
use crate::gomoku::flags::{Cell, CellSet, Content, Flags, Knights, Leap, Lines, Offsets};
use crate::simd::{Block, Blocks, Widest, with_instructions};
use crate::sys;
use std::mem::{replace, swap};
use std::ops::Range;

/// The most cells that one stone changes, its own aside.
const MOST_CHANGES: usize = 4 * 10 + 8 * Leap::ALL.len();
/// The changes to the sum of squares that add up within 16 bits.
const CHANGES_AT_ONCE: usize = (i16::MAX / CELL_LIMIT) as usize;
/// Zeros before and after the cells' dot products, so that a neighbour's place needs no wrapping.
const MARGIN: usize = Cell::ROW + 1;

/// Evaluates an expression with the number of blocks in a view. For the built-in network that is a
/// constant, so that the compiler unrolls the loops over them.
macro_rules! with_blocks {
    ($count:expr, |$blocks:ident| $work:expr) => {
        if $count == Network::BUILT_IN_BLOCKS {
            let $blocks = Network::BUILT_IN_BLOCKS;
            $work
        } else {
            let $blocks = $count;
            $work
        }
    };
}

/// How a version of a cell differs from the one before: in one feature.
#[derive(Clone, Copy, Default)]
struct Change {
    cell: Cell,
    /// Which of the cell's features it is.
    slot: u16,
    /// The feature that the cell gains. Once the change is made, it is the one that was lost.
    feature: Feature,
    replaces: u16,
}

/// Memory that each evaluation overwrites. On the stack it would have to be cleared every time.
#[repr(align(64))]
struct Scratch {
    pooled: [Block; 2 * POOLS * Shape::MOST_BLOCKS],
    queries: [Block; 2 * ALL_QUERIES * Shape::MOST_BLOCKS],
    /// Each cell's dot product with each query.
    products: [[i32; 4]; MARGIN + Cell::COUNT + MARGIN],
}

pub(crate) struct Accumulator<'a> {
    evaluator: &'a Evaluator,
    pub(super) instructions: Widest,
    lines: Lines,
    empty: CellSet,
    reach: Offsets,
    root_mover: Side,
    path: Vec<Cell>,
    /// For the root and after each move, how many versions there are.
    steps: Vec<usize>,
    /// For each step, the sum of the empty cells' vectors, clipped and squared, block by block.
    totals: Vec<Total>,
    /// For each version, the sum of its features' vectors, block by block. Like `changes`, it never
    /// shrinks: what lies past the last step's versions is spare room.
    vectors: Vec<Vector>,
    /// For each version. Those of the root mean nothing.
    changes: Vec<Change>,
    /// Each empty cell's present features.
    features: Box<[[Feature; FEATURES_OF_A_CELL]; Cell::COUNT]>,
    /// Each empty cell's latest version.
    latest: [u16; Cell::COUNT],
    threats: Threats,
    /// The hidden layer and the value after `path`, once they have been asked for. Only then are
    /// the `threats` those of that position.
    latest_output: Option<(Block, i16)>,
    scratch: Box<Scratch>,
}

impl<'a> Accumulator<'a> {
    /// The integer that stands for one unit of log-odds in a value.
    pub(crate) const VALUE_ONE: i32 = ONE;
    /// The difference in policy between moves of which one is e times as likely to be best.
    pub(crate) const POLICY_ONE: i32 = 32;

    /// An accumulator for paths of up to `room` moves, from the position that the flags hold.
    pub(crate) fn new(
        evaluator: &'a Evaluator,
        flags: &Flags,
        empty: &CellSet,
        root_mover: Side,
        room: usize,
    ) -> Self {
        let lines = flags.lines().clone();
        let most_versions = Cell::COUNT + room * MOST_CHANGES;
        let blocks = evaluator.blocks;
        let mut vectors = Vec::with_capacity(most_versions * blocks);
        let mut totals = Vec::with_capacity((room + 1) * blocks);
        totals.resize(blocks, [[0; BLOCK]; 2]);
        let (mut latest, mut features) = ([0; Cell::COUNT], Box::new([[Feature::default(); _]; _]));
        let (instructions, knights) = (Widest::detect(), Knights::around(lines.stones()));
        with_instructions!(instructions, |v| {
            for (version, cell) in (0..).zip(empty.iter()) {
                let own = Feature::of_cell(evaluator.patterns, &lines, cell, knights[cell.index()]);
                for (block, total) in totals.iter_mut().enumerate() {
                    let (mut vector, mut squares) = (Vector([[0; BLOCK]; 2]), [[0; BLOCK]; 2]);
                    for (side, square) in squares.iter_mut().enumerate() {
                        let mut view = v.repeat([0; 2]);
                        for feature in own {
                            let row = &evaluator.vectors[feature.index() * blocks + block];
                            view = v.add(view, v.load(&row.0[side]));
                        }
                        vector.0[side] = v.store(view);
                        *square = v.store(activation(v, view));
                    }
                    add_to(total, &squares);
                    vectors.push(vector);
                }
                (latest[cell.index()], features[cell.index()]) = (version, own);
            }
        });
        let mut steps = Vec::with_capacity(room + 1);
        steps.push(vectors.len() / blocks);
        Self {
            evaluator,
            instructions,
            lines,
            empty: *empty,
            reach: flags.reach(),
            root_mover,
            path: Vec::with_capacity(room),
            steps,
            totals,
            vectors,
            changes: Vec::with_capacity(most_versions),
            features,
            latest,
            threats: Threats::new(empty.iter().count() * blocks),
            latest_output: None,
            scratch: Box::new(Scratch {
                pooled: [[0; _]; _],
                queries: [[0; _]; _],
                products: [[0; _]; _],
            }),
        }
    }

    /// The log-odds that the side to move after `path` wins. The `flags` are those after it too.
    pub(crate) fn value(&mut self, path: &[Cell], flags: &Flags) -> i32 {
        with_instructions!(self.instructions, |v| {
            with_blocks!(self.evaluator.blocks, |blocks| i32::from(
                self.output(v, blocks, path, flags).1
            ))
        })
    }

    /// The path that was last asked about.
    #[cfg(feature = "cli")]
    pub(crate) fn latest_path(&self) -> &[Cell] {
        &self.path
    }

    /// Passes each of `cells` to `visit`, with its policy as the next move after `path`.
    #[inline]
    pub(crate) fn policy(
        &mut self,
        path: &[Cell],
        flags: &Flags,
        cells: &CellSet,
        mut visit: impl FnMut(Cell, i32),
    ) {
        const SHIFT: u32 = (ONE * ONE / Accumulator::POLICY_ONE).ilog2();
        with_instructions!(self.instructions, |v| {
            let around = cells.widened();
            with_blocks!(self.evaluator.blocks, |blocks| {
                self.multiply_by_queries(v, blocks, path, flags, &around);
            });
            let products = &self.scratch.products;
            for cell in cells.iter() {
                let mut sum = 0i32;
                for (y, queries) in [[2, 1, 2], [1, 0, 1], [2, 1, 2]].into_iter().enumerate() {
                    for (x, query) in queries.into_iter().enumerate() {
                        sum = sum.wrapping_add(products[cell.index() + y * Cell::ROW + x][query]);
                    }
                }
                visit(cell, sum >> SHIFT);
            }
        });
    }

    /// Sets the dot products of `cells` with the queries. Those of a stone or a wall are zero.
    #[inline(always)]
    fn multiply_by_queries(
        &mut self,
        v: impl Blocks,
        blocks: usize,
        path: &[Cell],
        flags: &Flags,
        cells: &CellSet,
    ) {
        let (hidden, _) = self.output(v, blocks, path, flags);
        let (head, sides) = (self.head(flags), [self.mover(), !self.mover()]);
        let (Scratch { queries, products, .. }, vectors) = (&mut *self.scratch, &self.vectors[..]);
        let queries = &mut queries[..2 * ALL_QUERIES * blocks];
        head.queries(v, &hidden, queries);
        for cell in (*cells - self.empty).iter() {
            products[MARGIN + cell.index()] = [0; 4];
        }
        for cell in (*cells & self.empty).iter() {
            let own = blocks_of(vectors, self.latest[cell.index()].into(), blocks);
            let mut sums = [v.multiply_pairs(v.repeat([0; 2]), v.repeat([0; 2])); QUERIES];
            for (block, vector) in own.iter().enumerate() {
                for (view, side) in sides.into_iter().enumerate() {
                    let clipped = v.clip(v.load(&vector.0[side]), CELL_LIMIT);
                    for (query, sum) in sums.iter_mut().enumerate() {
                        let query = v.load(&queries[(2 * query + view) * blocks + block]);
                        *sum = v.add_sums(*sum, v.multiply_pairs(clipped, query));
                    }
                }
            }
            products[MARGIN + cell.index()] = v.totals(sums);
        }
        for (owner, query) in sides.into_iter().zip(queries.chunks_exact(2 * blocks).skip(QUERIES))
        {
            self.threats.multiply(v, owner, query, |cell, product| {
                let own = &mut products[MARGIN + cell.index()][0];
                *own = own.wrapping_add(product);
            });
        }
    }

    fn mover(&self) -> Side {
        if self.path.len().is_multiple_of(2) { self.root_mover } else { !self.root_mover }
    }

    #[inline]
    fn head(&self, flags: &Flags) -> &'a Head {
        self.evaluator.head(self.mover(), Bucket::of(flags, self.mover()))
    }

    /// Catches up with `path`, and returns the hidden layer and the value there.
    #[inline(always)]
    fn output(
        &mut self,
        v: impl Blocks,
        blocks: usize,
        path: &[Cell],
        flags: &Flags,
    ) -> (Block, i16) {
        let shared = self.path.iter().zip(path).take_while(|(ours, theirs)| ours == theirs).count();
        if shared < self.path.len().max(path.len()) {
            self.latest_output = None;
        }
        while self.path.len() > shared {
            self.lift(blocks);
        }
        for &cell in &path[shared..] {
            self.place(v, blocks, cell);
        }
        if let Some(known) = self.latest_output {
            return known;
        }
        let (mover, head) = (self.mover(), self.head(flags));
        let pooled = &mut self.scratch.pooled[..2 * POOLS * blocks];
        let sources =
            Sources { evaluator: self.evaluator, versions: &self.vectors, latest: &self.latest };
        self.threats.set(v, blocks, (flags, mover), sources, &mut pooled[2 * blocks..]);
        let hidden = head.hidden(v, &self.totals[path.len() * blocks..][..blocks], mover, pooled);
        *self.latest_output.insert((hidden, head.value(v, &hidden)))
    }

    #[inline(always)]
    fn place(&mut self, v: impl Blocks, blocks: usize, stone: Cell) {
        let first = self.steps[self.path.len()];
        if self.changes.len() < first + MOST_CHANGES {
            self.changes.resize(first + MOST_CHANGES, Change::default());
            self.vectors.resize((first + MOST_CHANGES) * blocks, Vector([[0; BLOCK]; 2]));
        }
        // All the look-ups come first, so that their waits for the cache overlap.
        let versions = first + self.note_changes(blocks, stone, first);
        let covered = usize::from(self.latest[stone.index()]) * blocks;
        for block in 0..blocks {
            let (mut total, views) =
                (self.totals[self.path.len() * blocks + block], &self.vectors[covered + block].0);
            let mut lost = [[0; BLOCK]; 2];
            for (lost, view) in lost.iter_mut().zip(views) {
                *lost = v.store(v.subtract(v.repeat([0; 2]), activation(v, v.load(view))));
            }
            add_to(&mut total, &lost);
            self.totals.push(total);
        }
        for start in (first..versions).step_by(CHANGES_AT_ONCE) {
            self.make_changes(v, blocks, start..versions.min(start + CHANGES_AT_ONCE));
        }
        self.steps.push(versions);
        self.path.push(stone);
    }

    /// Puts a stone down, and notes a change for each empty cell that sees it, from version `first`
    /// on. Returns how many there are.
    #[inline(always)]
    fn note_changes(&mut self, blocks: usize, stone: Cell, first: usize) -> usize {
        let (patterns, vectors) = (self.evaluator.patterns, &self.evaluator.vectors[..]);
        let mover = self.mover();
        self.lines.toggle(stone, Content::stone(mover));
        self.empty.remove(stone);
        let (changes, mut count) = (&mut self.changes[first..][..MOST_CHANGES], 0);
        Direction::each(
            #[inline(always)]
            |direction| {
                let line = self.lines.window(stone, direction);
                for offset in line.empties().and(&self.reach) {
                    let feature = Feature::pattern(patterns.id(line.shifted(offset)), direction);
                    for vector in blocks_of(vectors, feature.index(), blocks) {
                        vector.0.iter().for_each(sys::prefetch);
                    }
                    let (cell, slot) = (stone.step(direction, offset), direction as u16);
                    changes[count] = Change { cell, slot, feature, replaces: 0 };
                    count += 1;
                }
            },
        );
        for (slot, leap) in (Direction::ALL.len() as u16..).zip(Leap::ALL) {
            for cell in leap.cells_from(stone) {
                // Which cells are empty is unpredictable, so a note is kept or overwritten
                // without a branch.
                let feature = self.features[cell.index()][usize::from(slot)].with_knight(mover);
                changes[count] = Change { cell, slot, feature, replaces: 0 };
                count += usize::from(self.empty.contains(cell));
            }
        }
        count
    }

    /// Computes the vectors of some noted versions, and brings the last totals up to date with them.
    #[inline(always)]
    fn make_changes(&mut self, v: impl Blocks, blocks: usize, versions: Range<usize>) {
        let mut sums = [[v.repeat([0; 2]); 2]; Shape::MOST_BLOCKS];
        let (sums, features) = (&mut sums[..blocks], &mut *self.features);
        let (earlier, fresh) = self.vectors.split_at_mut(versions.start * blocks);
        let table = &self.evaluator.vectors[..];
        let changes = self.changes[versions.clone()].iter_mut().zip(fresh.chunks_exact_mut(blocks));
        for (version, (change, vectors)) in (versions.start as u16..).zip(changes) {
            let gained = blocks_of(table, change.feature.index(), blocks);
            swap(&mut features[change.cell.index()][usize::from(change.slot)], &mut change.feature);
            let lost = blocks_of(table, change.feature.index(), blocks);
            change.replaces = replace(&mut self.latest[change.cell.index()], version);
            let before = blocks_of(earlier, change.replaces.into(), blocks);
            for (block, sums) in sums.iter_mut().enumerate() {
                for (side, sum) in sums.iter_mut().enumerate() {
                    let (lost, gained) = (&lost[block].0[side], &gained[block].0[side]);
                    let old = v.load(&before[block].0[side]);
                    let new = v.add(old, v.subtract(v.load(gained), v.load(lost)));
                    *sum = v.add(*sum, v.subtract(activation(v, new), activation(v, old)));
                    vectors[block].0[side] = v.store(new);
                }
            }
        }
        let last = self.totals.len() - blocks;
        for (total, sums) in self.totals[last..].iter_mut().zip(sums) {
            add_to(total, &[v.store(sums[0]), v.store(sums[1])]);
        }
    }

    #[inline(always)]
    fn lift(&mut self, blocks: usize) {
        let (Some(stone), Some(versions)) = (self.path.pop(), self.steps.pop()) else { return };
        self.lines.toggle(stone, Content::stone(self.mover()));
        self.empty.insert(stone);
        let features = &mut *self.features;
        // A move changes a cell once at most, so the order does not matter.
        for change in &self.changes[self.steps[self.path.len()]..versions] {
            self.latest[change.cell.index()] = change.replaces;
            features[change.cell.index()][usize::from(change.slot)] = change.feature;
        }
        self.totals.truncate(self.steps.len() * blocks);
    }
}

/// The vector at an index. Written like this, it takes a single bounds check.
#[inline(always)]
fn blocks_of(vectors: &[Vector], index: usize, blocks: usize) -> &[Vector] {
    &vectors[index * blocks..(index + 1) * blocks]
}

/// What one view of a cell adds to the sum. The square lets one strong cell outweigh many weak ones.
#[inline(always)]
fn activation<V: Blocks>(v: V, view: V::Words) -> V::Words {
    v.square(v.clip(view, CELL_LIMIT))
}

#[inline(always)]
fn add_to(total: &mut Total, views: &[Block; 2]) {
    for (sum, &x) in total.as_flattened_mut().iter_mut().zip(views.as_flattened()) {
        *sum += i32::from(x);
    }
}
