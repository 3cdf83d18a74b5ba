//! The NNUE's incremental update: the cells' vectors and their sum, kept current along a search.
//!
//! Many nodes are settled by the flags alone, so the accumulator does not follow each move. When
//! it is asked, it catches up with the path. A changed cell gets a new version, which leaves nothing
//! to compute when a move is taken back.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]

use super::evaluator::{Vector, knight_feature, pattern_feature};
use super::head::Total;
use super::layout::{BLOCK, CELL_LIMIT, ONE, QUERIES, Shape};
use super::{Evaluator, Network};
use crate::game::Side;
use crate::gomoku::Direction;
use crate::gomoku::flags::{
    Cell, CellSet, Content, Flags, Knights, Leap, Lines, Offsets, PatternId,
};
use crate::simd::{Baseline, Block, Blocks, Widest, with_instructions};
use crate::sys;

/// The most cells that one stone changes, its own aside.
const MOST_CHANGES: usize = 56;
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

/// What a version of a cell holds besides its vector.
#[derive(Clone, Copy)]
struct Version {
    patterns: [PatternId; 4],
    /// The small and the large.
    knights: [Knights; 2],
    cell: Cell,
    replaces: u16,
}

/// The root, or the state after one more move.
#[derive(Clone)]
struct Step {
    /// The hidden layer and the value, once they have been asked for.
    output: Option<(Block, i16)>,
    /// How many versions there were before the move.
    versions: usize,
}

pub(crate) struct Accumulator<'a> {
    evaluator: &'a Evaluator,
    pub(super) instructions: Widest,
    lines: Lines,
    empty: CellSet,
    reach: Offsets,
    root_mover: Side,
    path: Vec<Cell>,
    steps: Vec<Step>,
    /// For each step, the sum of the empty cells' vectors, clipped and squared, block by block.
    totals: Vec<Total>,
    /// For each version, the sum of the vectors of the four patterns and the knights, block by block.
    vectors: Vec<Vector>,
    versions: Vec<Version>,
    /// Each empty cell's latest version.
    latest: [u16; Cell::COUNT],
    /// Working space for the policy: each cell's dot product with each query.
    products: Box<[[i32; 4]; MARGIN + Cell::COUNT + MARGIN]>,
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
        let mut versions = Vec::with_capacity(most_versions);
        let mut totals = Vec::with_capacity((room + 1) * blocks);
        totals.resize(blocks, [[0; BLOCK]; 2]);
        let mut latest = [0; Cell::COUNT];
        for cell in empty.iter() {
            let patterns = Direction::ALL.map(|d| evaluator.patterns.id(lines.window(cell, d)));
            let knights = Leap::BOTH.map(|leap| Knights::of(&lines, cell, leap));
            for (block, total) in totals.iter_mut().enumerate() {
                let vector = |feature: usize| &evaluator.vectors[feature * blocks + block].0;
                let mut views = [[0; BLOCK]; 2];
                let knights = [0, 1].map(|i| knight_feature(Leap::BOTH[i], knights[i]));
                for feature in patterns.map(pattern_feature).into_iter().chain(knights) {
                    let words = vector(feature).as_flattened();
                    views.as_flattened_mut().iter_mut().zip(words).for_each(|(sum, x)| *sum += x);
                }
                add_to(total, &views.map(|view| activation(Baseline, view)));
                vectors.push(Vector(views));
            }
            latest[cell.index()] = versions.len() as u16;
            versions.push(Version { patterns, knights, cell, replaces: 0 });
        }
        let mut steps = Vec::with_capacity(room + 1);
        steps.push(Step { output: None, versions: 0 });
        Self {
            evaluator,
            instructions: Widest::detect(),
            lines,
            empty: *empty,
            reach: flags.reach(),
            root_mover,
            path: Vec::with_capacity(room),
            steps,
            totals,
            vectors,
            versions,
            latest,
            products: Box::new([[0; 4]; _]),
        }
    }

    /// The log-odds that the side to move after `path` wins.
    pub(crate) fn value(&mut self, path: &[Cell]) -> i32 {
        with_instructions!(self.instructions, |v| {
            with_blocks!(self.evaluator.blocks, |blocks| i32::from(self.output(v, blocks, path).1))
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
        cells: &CellSet,
        mut visit: impl FnMut(Cell, i32),
    ) {
        const SHIFT: u32 = (ONE * ONE / Accumulator::POLICY_ONE).ilog2();
        with_instructions!(self.instructions, |v| {
            let around = cells.widened();
            with_blocks!(self.evaluator.blocks, |blocks| {
                self.multiply_by_queries(v, blocks, path, &around);
            });
            for cell in cells.iter() {
                let mut sum = 0;
                for (y, queries) in [[2, 1, 2], [1, 0, 1], [2, 1, 2]].into_iter().enumerate() {
                    for (x, query) in queries.into_iter().enumerate() {
                        sum += i64::from(self.products[cell.index() + y * Cell::ROW + x][query]);
                    }
                }
                visit(cell, (sum >> SHIFT) as i32);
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
        cells: &CellSet,
    ) {
        let (hidden, _) = self.output(v, blocks, path);
        let mut queries = [[[0; BLOCK]; 2 * QUERIES]; Shape::MOST_BLOCKS];
        let queries = &mut queries[..blocks];
        self.evaluator.heads[self.mover()].queries(v, &hidden, queries.as_flattened_mut());
        for cell in (*cells - self.empty).iter() {
            self.products[MARGIN + cell.index()] = [0; 4];
        }
        for cell in (*cells & self.empty).iter() {
            let first = usize::from(self.latest[cell.index()]) * blocks;
            let mut sums = [v.multiply_pairs(v.repeat([0; 2]), v.repeat([0; 2])); QUERIES];
            for (vector, queries) in self.vectors[first..][..blocks].iter().zip(&*queries) {
                for (side, view) in vector.0.iter().enumerate() {
                    let view = v.clip(v.load(view), CELL_LIMIT);
                    for (query, sum) in sums.iter_mut().enumerate() {
                        let products = v.multiply_pairs(view, v.load(&queries[2 * query + side]));
                        *sum = v.add_sums(*sum, products);
                    }
                }
            }
            self.products[MARGIN + cell.index()] = v.totals(sums);
        }
    }

    fn mover(&self) -> Side {
        if self.path.len().is_multiple_of(2) { self.root_mover } else { !self.root_mover }
    }

    #[inline(always)]
    fn output(&mut self, v: impl Blocks, blocks: usize, path: &[Cell]) -> (Block, i16) {
        let shared = self.path.iter().zip(path).take_while(|(ours, theirs)| ours == theirs).count();
        while self.path.len() > shared {
            self.lift(blocks);
        }
        for &cell in &path[shared..] {
            self.place(v, blocks, cell);
        }
        let head = &self.evaluator.heads[self.mover()];
        let step = &mut self.steps[path.len()];
        if let Some(known) = step.output {
            return known;
        }
        let hidden = head.hidden(v, &self.totals[path.len() * blocks..][..blocks]);
        *step.output.insert((hidden, head.value(v, &hidden)))
    }

    #[inline(always)]
    fn place(&mut self, v: impl Blocks, blocks: usize, stone: Cell) {
        let versions = self.versions.len();
        // All the look-ups come first, so that their waits for the cache overlap.
        let mut swaps = [[0; 2]; MOST_CHANGES];
        self.add_versions(blocks, stone, &mut swaps);
        let mut changes = [[v.repeat([0; 2]); 2]; Shape::MOST_BLOCKS];
        let changes = &mut changes[..blocks];
        let covered = &self.vectors[usize::from(self.latest[stone.index()]) * blocks..];
        for (change, vector) in changes.iter_mut().zip(covered) {
            for (change, view) in change.iter_mut().zip(&vector.0) {
                *change = v.subtract(*change, activation(v, v.load(view)));
            }
        }
        let features = &self.evaluator.vectors[..];
        for (version, &[lost, gained]) in self.versions[versions..].iter().zip(&swaps) {
            let (lost, gained) = (&features[lost..][..blocks], &features[gained..][..blocks]);
            for (block, change) in changes.iter_mut().enumerate() {
                let mut vector = self.vectors[usize::from(version.replaces) * blocks + block];
                for (side, change) in change.iter_mut().enumerate() {
                    let (lost, gained) = (&lost[block].0[side], &gained[block].0[side]);
                    let old = v.load(&vector.0[side]);
                    let new = v.add(old, v.subtract(v.load(gained), v.load(lost)));
                    *change = v.add(*change, v.subtract(activation(v, new), activation(v, old)));
                    vector.0[side] = v.store(new);
                }
                self.vectors.push(vector);
            }
        }
        for (block, change) in changes.iter().enumerate() {
            let mut total = self.totals[self.path.len() * blocks + block];
            add_to(&mut total, &[v.store(change[0]), v.store(change[1])]);
            self.totals.push(total);
        }
        self.steps.push(Step { output: None, versions });
        self.path.push(stone);
    }

    /// Puts a stone down, and gives each cell that sees it a new version, as yet without a vector.
    /// For each, `swaps` gets the places of the vector that the cell loses and the one that it gains.
    #[inline(always)]
    fn add_versions(&mut self, blocks: usize, stone: Cell, swaps: &mut [[usize; 2]; MOST_CHANGES]) {
        let (evaluator, mover, first) = (self.evaluator, self.mover(), self.versions.len());
        self.lines.toggle(stone, Content::stone(mover));
        self.empty.remove(stone);
        Direction::each(
            #[inline(always)]
            |direction| {
                let line = self.lines.window(stone, direction);
                for offset in line.empties().and(&self.reach) {
                    let now = evaluator.patterns.id(line.shifted(offset));
                    let gained = pattern_feature(now) * blocks;
                    for vector in &evaluator.vectors[gained..][..blocks] {
                        vector.0.iter().for_each(sys::prefetch);
                    }
                    let swap = &mut swaps[self.versions.len() - first];
                    let pattern =
                        &mut self.renew(stone.step(direction, offset)).patterns[direction as usize];
                    *swap = [pattern_feature(*pattern) * blocks, gained];
                    *pattern = now;
                }
            },
        );
        for (index, leap) in Leap::BOTH.into_iter().enumerate() {
            for cell in leap.cells_from(stone) {
                if self.empty.contains(cell) {
                    let swap = &mut swaps[self.versions.len() - first];
                    let knights = &mut self.renew(cell).knights[index];
                    let now = knights.with(mover);
                    *swap = [*knights, now].map(|it| knight_feature(leap, it) * blocks);
                    *knights = now;
                }
            }
        }
    }

    /// A new version of a cell, which begins as a copy of its latest.
    #[inline(always)]
    fn renew(&mut self, cell: Cell) -> &mut Version {
        let number = self.versions.len();
        let replaces = std::mem::replace(&mut self.latest[cell.index()], number as u16);
        self.versions.push(Version { replaces, ..self.versions[usize::from(replaces)] });
        &mut self.versions[number]
    }

    #[inline(always)]
    fn lift(&mut self, blocks: usize) {
        let (Some(stone), Some(step)) = (self.path.pop(), self.steps.pop()) else { return };
        self.lines.toggle(stone, Content::stone(self.mover()));
        self.empty.insert(stone);
        // A move changes a cell once at most, so the order does not matter.
        for version in self.versions.drain(step.versions..) {
            self.latest[version.cell.index()] = version.replaces;
        }
        self.vectors.truncate(step.versions * blocks);
        self.totals.truncate(self.steps.len() * blocks);
    }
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
