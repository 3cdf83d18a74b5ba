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
use crate::gomoku::flags::{Cell, CellSet, Content, Flags, Lines, Offsets, PatternId};
use crate::gomoku::point::Direction;
use crate::simd::{Block, Blocks, Widest, with_instructions};
use crate::sys;

/// The most cells that one stone changes, its own aside.
const MOST_CHANGES: usize = 40;

/// What a version of a cell holds besides its vector.
#[derive(Clone, Copy)]
struct Version {
    patterns: [PatternId; 4],
    cell: Cell,
    replaces: u16,
}

/// The root, or the state after one more move.
#[derive(Clone)]
struct Step {
    /// The sum of the empty cells' clipped vectors.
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
    reach: Offsets,
    root_mover: Side,
    path: Vec<Cell>,
    steps: Vec<Step>,
    /// The sum of the four patterns' vectors, for each version.
    vectors: Vec<Vector>,
    versions: Vec<Version>,
    /// Each empty cell's latest version.
    latest: [u16; Cell::COUNT],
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
            let view = |s: usize| std::array::from_fn(|i| a[s][i] + b[s][i] + c[s][i] + d[s][i]);
            let vector = Vector([view(0), view(1)]);
            for (sum, x) in total.as_flattened_mut().iter_mut().zip(vector.0.as_flattened()) {
                *sum += i32::from(*x.clamp(&0, &CELL_LIMIT));
            }
            latest[cell.index()] = vectors.len() as u16;
            vectors.push(vector);
            versions.push(Version { patterns, cell, replaces: 0 });
        }
        let mut steps = Vec::with_capacity(room + 1);
        steps.push(Step { total, outlook: None, versions: 0 });
        Self {
            evaluator,
            instructions: Widest::detect(),
            lines,
            reach: flags.reach(),
            root_mover,
            path: Vec::with_capacity(room),
            steps,
            vectors,
            versions,
            latest,
        }
    }

    /// The log-odds that the side to move after `path` wins.
    pub(crate) fn value(&mut self, path: &[Cell]) -> i32 {
        with_instructions!(self.instructions, |v| i32::from(self.outlook(v, path).1))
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
            let (hidden, _) = self.outlook(v, path);
            let query = self.evaluator.heads[self.mover()].query(v, &hidden);
            let query = [v.load(&query[0]), v.load(&query[1])];
            for cell in cells.iter() {
                let vector = &self.vectors[usize::from(self.latest[cell.index()])].0;
                let black = v.multiply_pairs(v.clip(v.load(&vector[0]), CELL_LIMIT), query[0]);
                let white = v.multiply_pairs(v.clip(v.load(&vector[1]), CELL_LIMIT), query[1]);
                visit(cell, v.total(v.add_sums(black, white)) >> SHIFT);
            }
        });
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
        let (evaluator, versions) = (self.evaluator, self.versions.len());
        self.lines.toggle(stone, Content::stone(self.mover()));
        let mut change = [v.repeat([0; 2]); 2];
        for (change, view) in
            change.iter_mut().zip(&self.vectors[usize::from(self.latest[stone.index()])].0)
        {
            *change = v.subtract(*change, v.clip(v.load(view), CELL_LIMIT));
        }
        // All the look-ups come first, so that their waits for the cache overlap.
        let (mut swaps, mut count) = ([[PatternId::default(); 2]; MOST_CHANGES], 0);
        Direction::each(
            #[inline(always)]
            |direction| {
                let line = self.lines.window(stone, direction);
                for offset in line.empties().and(&self.reach) {
                    let cell = stone.step(direction, offset);
                    let replaces = self.latest[cell.index()];
                    let mut patterns = self.versions[usize::from(replaces)].patterns;
                    let now = evaluator.patterns.id(line.shifted(offset));
                    evaluator.vector(now).0.iter().for_each(sys::prefetch);
                    swaps[count] = [std::mem::replace(&mut patterns[direction as usize], now), now];
                    self.latest[cell.index()] = (versions + count) as u16;
                    self.versions.push(Version { patterns, cell, replaces });
                    count += 1;
                }
            },
        );
        for (version, &[before, now]) in self.versions[versions..].iter().zip(&swaps) {
            let (before, now) = (evaluator.vector(before), evaluator.vector(now));
            let mut vector = self.vectors[usize::from(version.replaces)];
            for (side, change) in change.iter_mut().enumerate() {
                let old = v.load(&vector.0[side]);
                let new = v.add(old, v.subtract(v.load(&now.0[side]), v.load(&before.0[side])));
                *change =
                    v.add(*change, v.subtract(v.clip(new, CELL_LIMIT), v.clip(old, CELL_LIMIT)));
                vector.0[side] = v.store(new);
            }
            self.vectors.push(vector);
        }
        let mut total = self.steps[self.path.len()].total;
        let change = [v.store(change[0]), v.store(change[1])];
        for (sum, &x) in total.as_flattened_mut().iter_mut().zip(change.as_flattened()) {
            *sum += i32::from(x);
        }
        self.steps.push(Step { total, outlook: None, versions });
        self.path.push(stone);
    }

    #[inline(always)]
    fn lift(&mut self) {
        let (Some(stone), Some(step)) = (self.path.pop(), self.steps.pop()) else { return };
        self.lines.toggle(stone, Content::stone(self.mover()));
        // A move changes a cell once at most, so the order does not matter.
        for version in self.versions.drain(step.versions..) {
            self.latest[version.cell.index()] = version.replaces;
        }
        self.vectors.truncate(step.versions);
    }
}
