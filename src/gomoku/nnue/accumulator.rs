//! The cells' vectors and their sum, kept current along a search.
//!
//! Many nodes are settled by the flags alone, so the accumulator does not follow each move. When
//! it is asked, it catches up with the path. A changed cell gets a new version, which leaves nothing
//! to compute when a move is taken back.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]

use super::Evaluator;
use super::evaluator::Vector;
use super::layout::{CELL_LIMIT, ONE, WIDTH};
use crate::game::Side;
use crate::gomoku::flags::{Cell, CellSet, Content, Flags, Knights, Lines, Offsets, PatternId};
use crate::gomoku::point::Direction;
use crate::simd::{Baseline, Block, Blocks, Widest, with_instructions};
use crate::sys;
use std::array::from_fn;

/// The most cells that one stone changes, its own aside.
const MOST_CHANGES: usize = 48;

/// What a version of a cell holds besides its vector.
#[derive(Clone, Copy)]
struct Version {
    patterns: [PatternId; 4],
    knights: Knights,
    cell: Cell,
    replaces: u16,
}

/// The root, or the state after one more move.
#[derive(Clone)]
struct Step {
    /// The sum of the empty cells' vectors, clipped and squared.
    total: [[i32; WIDTH]; 2],
    /// The hidden layer and the value, once they have been asked for.
    outlook: Option<(Block, i16)>,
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
    /// The sum of the vectors of the four patterns and the knights, for each version.
    vectors: Vec<Vector>,
    versions: Vec<Version>,
    /// Each empty cell's latest version.
    latest: [u16; Cell::COUNT],
    /// Working space for the policy: each cell's likeness to each query.
    likenesses: Box<[[i32; 4]; Cell::COUNT]>,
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
        let mut vectors = Vec::with_capacity(most_versions);
        let mut versions = Vec::with_capacity(most_versions);
        let (mut latest, mut total) = ([0; Cell::COUNT], [[0; WIDTH]; 2]);
        for cell in empty.iter() {
            let patterns = Direction::ALL.map(|d| evaluator.patterns.id(lines.window(cell, d)));
            let [a, b, c, d] = patterns.map(|pattern| &evaluator.vector(pattern).0);
            let knights = Knights::of(&lines, cell);
            let beside = &evaluator.knight_vector(knights).0;
            let view = |s: usize| from_fn(|i| a[s][i] + b[s][i] + c[s][i] + d[s][i] + beside[s][i]);
            let vector = Vector([view(0), view(1)]);
            add_to(&mut total, &vector.0.map(|view| worth(Baseline, view)));
            latest[cell.index()] = vectors.len() as u16;
            vectors.push(vector);
            versions.push(Version { patterns, knights, cell, replaces: 0 });
        }
        let mut steps = Vec::with_capacity(room + 1);
        steps.push(Step { total, outlook: None, versions: 0 });
        Self {
            evaluator,
            instructions: Widest::detect(),
            lines,
            empty: *empty,
            reach: flags.reach(),
            root_mover,
            path: Vec::with_capacity(room),
            steps,
            vectors,
            versions,
            latest,
            likenesses: Box::new([[0; 4]; Cell::COUNT]),
        }
    }

    /// The log-odds that the side to move after `path` wins.
    pub(crate) fn value(&mut self, path: &[Cell]) -> i32 {
        with_instructions!(self.instructions, |v| i32::from(self.outlook(v, path).1))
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
            self.compare_with_queries(v, path, &cells.widened());
            let likeness =
                |cell: Cell, query: usize| i64::from(self.likenesses[cell.index()][query]);
            for cell in cells.iter() {
                let ([sides, corners], mut sum) = (cell.neighbours(), likeness(cell, 0));
                for (side, corner) in sides.into_iter().zip(corners) {
                    sum += likeness(side, 1) + likeness(corner, 2);
                }
                visit(cell, (sum >> SHIFT) as i32);
            }
        });
    }

    /// Sets the likenesses of `cells`. Those of a stone or a wall are zero.
    #[inline(always)]
    fn compare_with_queries(&mut self, v: impl Blocks, path: &[Cell], cells: &CellSet) {
        let (hidden, _) = self.outlook(v, path);
        let queries = self.evaluator.heads[self.mover()].queries(v, &hidden);
        for cell in (*cells - self.empty).iter() {
            self.likenesses[cell.index()] = [0; 4];
        }
        for cell in (*cells & self.empty).iter() {
            let [black, white] = &self.vectors[usize::from(self.latest[cell.index()])].0;
            let (black, white) =
                (v.clip(v.load(black), CELL_LIMIT), v.clip(v.load(white), CELL_LIMIT));
            // A closure might not be inlined, and would then lack the wider instructions.
            macro_rules! likeness {
                ($query:literal) => {
                    v.add_sums(
                        v.multiply_pairs(black, v.load(&queries[2 * $query])),
                        v.multiply_pairs(white, v.load(&queries[2 * $query + 1])),
                    )
                };
            }
            self.likenesses[cell.index()] = v.totals([likeness!(0), likeness!(1), likeness!(2)]);
        }
    }

    fn mover(&self) -> Side {
        if self.path.len().is_multiple_of(2) { self.root_mover } else { !self.root_mover }
    }

    #[inline(always)]
    fn outlook(&mut self, v: impl Blocks, path: &[Cell]) -> (Block, i16) {
        let shared = self.path.iter().zip(path).take_while(|(ours, theirs)| ours == theirs).count();
        while self.path.len() > shared {
            self.lift();
        }
        for &cell in &path[shared..] {
            self.place(v, cell);
        }
        let head = &self.evaluator.heads[self.mover()];
        let step = &mut self.steps[path.len()];
        if let Some(known) = step.outlook {
            return known;
        }
        let hidden = head.hidden(v, &step.total);
        *step.outlook.insert((hidden, head.value(v, &hidden)))
    }

    #[inline(always)]
    fn place(&mut self, v: impl Blocks, stone: Cell) {
        let versions = self.versions.len();
        let mut change = [v.repeat([0; 2]); 2];
        for (change, view) in
            change.iter_mut().zip(&self.vectors[usize::from(self.latest[stone.index()])].0)
        {
            *change = v.subtract(*change, worth(v, v.load(view)));
        }
        // All the look-ups come first, so that their waits for the cache overlap.
        let mut swaps = [[self.evaluator.knight_vector(Knights::default()); 2]; MOST_CHANGES];
        self.add_versions(stone, &mut swaps);
        for (version, &[before, now]) in self.versions[versions..].iter().zip(&swaps) {
            let mut vector = self.vectors[usize::from(version.replaces)];
            for (side, change) in change.iter_mut().enumerate() {
                let old = v.load(&vector.0[side]);
                let new = v.add(old, v.subtract(v.load(&now.0[side]), v.load(&before.0[side])));
                *change = v.add(*change, v.subtract(worth(v, new), worth(v, old)));
                vector.0[side] = v.store(new);
            }
            self.vectors.push(vector);
        }
        let mut total = self.steps[self.path.len()].total;
        add_to(&mut total, &[v.store(change[0]), v.store(change[1])]);
        self.steps.push(Step { total, outlook: None, versions });
        self.path.push(stone);
    }

    /// Puts a stone down, and gives each cell that sees it a new version, as yet without a vector.
    /// For each, `swaps` gets the vector that the cell loses and the one that it gains.
    #[inline(always)]
    fn add_versions(&mut self, stone: Cell, swaps: &mut [[&'a Vector; 2]; MOST_CHANGES]) {
        let (evaluator, mover, first) = (self.evaluator, self.mover(), self.versions.len());
        self.lines.toggle(stone, Content::stone(mover));
        self.empty.remove(stone);
        Direction::each(
            #[inline(always)]
            |direction| {
                let line = self.lines.window(stone, direction);
                for offset in line.empties().and(&self.reach) {
                    let now = evaluator.patterns.id(line.shifted(offset));
                    evaluator.vector(now).0.iter().for_each(sys::prefetch);
                    let swap = &mut swaps[self.versions.len() - first];
                    let pattern =
                        &mut self.renew(stone.step(direction, offset)).patterns[direction as usize];
                    *swap = [evaluator.vector(*pattern), evaluator.vector(now)];
                    *pattern = now;
                }
            },
        );
        for cell in Knights::leaps(stone) {
            if self.empty.contains(cell) {
                let swap = &mut swaps[self.versions.len() - first];
                let knights = &mut self.renew(cell).knights;
                *swap = [
                    evaluator.knight_vector(*knights),
                    evaluator.knight_vector(knights.with(mover)),
                ];
                *knights = knights.with(mover);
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
    fn lift(&mut self) {
        let (Some(stone), Some(step)) = (self.path.pop(), self.steps.pop()) else { return };
        self.lines.toggle(stone, Content::stone(self.mover()));
        self.empty.insert(stone);
        // A move changes a cell once at most, so the order does not matter.
        for version in self.versions.drain(step.versions..) {
            self.latest[version.cell.index()] = version.replaces;
        }
        self.vectors.truncate(step.versions);
    }
}

/// What one view of a cell adds to the sum. The square lets one strong cell outweigh many weak ones.
#[inline(always)]
fn worth<V: Blocks>(v: V, view: V::Words) -> V::Words {
    v.square(v.clip(view, CELL_LIMIT))
}

#[inline(always)]
fn add_to(total: &mut [[i32; WIDTH]; 2], views: &[Block; 2]) {
    for (sum, &x) in total.as_flattened_mut().iter_mut().zip(views.as_flattened()) {
        *sum += i32::from(x);
    }
}
