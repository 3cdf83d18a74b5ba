//! Cells of the padded board, and sets of them.
//!
//! Every board sits in the corner of a 32x32 grid that wraps around at its edges. The widest board
//! leaves six cells of wall between one edge and the opposite one, so that a window of five cells
//! each way needs no bounds check.

use crate::gomoku::Direction;
use crate::gomoku::Point;
use std::ops::{BitAnd, BitAndAssign, BitOrAssign, Sub};

const STRIDE: u16 = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cell(u16);

impl Cell {
    pub(crate) const COUNT: usize = 1024;
    /// How far apart the indices of two rows are.
    pub(crate) const ROW: usize = STRIDE as usize;

    /// The cell with this index, wrapped into the grid.
    pub(crate) fn from_index(index: usize) -> Self {
        Self((index % Self::COUNT) as u16)
    }

    /// The remainder changes nothing, but lets the compiler drop the bounds check on arrays.
    pub(crate) fn index(self) -> usize {
        usize::from(self.0) % Self::COUNT
    }

    pub(crate) fn x(self) -> u32 {
        u32::from(self.0 % STRIDE)
    }

    pub(crate) fn y(self) -> u32 {
        u32::from(self.0 / STRIDE % STRIDE)
    }

    pub(crate) fn step(self, direction: Direction, steps: i32) -> Self {
        let (dx, dy) = direction.delta();
        let stride = i32::from(dx) + i32::from(dy) * i32::from(STRIDE);
        Self::from_index((i32::from(self.0) + stride * steps) as usize)
    }

    /// The four cells that share a side with this one, and the four that share only a corner.
    #[inline]
    pub(crate) fn neighbours(self) -> [[Self; 4]; 2] {
        let both_ways =
            |a, b| [self.step(a, -1), self.step(a, 1), self.step(b, -1), self.step(b, 1)];
        [
            both_ways(Direction::Row, Direction::Column),
            both_ways(Direction::Diagonal, Direction::Antidiagonal),
        ]
    }

    /// Whether the cells lie on one line, close enough to be part of one five.
    pub(crate) fn shares_five_with(self, other: Self) -> bool {
        // The walls are wider than four cells, so the difference of the indices is unambiguous.
        const IN_LINE: [bool; Cell::COUNT] = {
            let (mut in_line, mut steps) = ([false; Cell::COUNT], 0);
            while steps < 4 * 5 {
                let distance = [1, 31, 32, 33][steps % 4] * (steps / 4);
                in_line[distance] = true;
                in_line[(Cell::COUNT - distance) % Cell::COUNT] = true;
                steps += 1;
            }
            in_line
        };
        IN_LINE[usize::from(self.0.wrapping_sub(other.0)) % Self::COUNT]
    }
}

impl From<Point> for Cell {
    fn from(point: Point) -> Self {
        Self(u16::from(point.y) * STRIDE + u16::from(point.x))
    }
}

impl From<Cell> for Point {
    fn from(cell: Cell) -> Self {
        Self::new(cell.x() as u8, cell.y() as u8)
    }
}

const WORDS: usize = Cell::COUNT / 64;

/// One bit for each cell, two rows to a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CellSet([u64; WORDS]);

impl CellSet {
    pub(crate) fn contains(&self, cell: Cell) -> bool {
        self.0[cell.index() / 64] >> (cell.index() % 64) & 1 != 0
    }

    pub(crate) fn insert(&mut self, cell: Cell) {
        self.0[cell.index() / 64] |= 1 << (cell.index() % 64);
    }

    pub(crate) fn remove(&mut self, cell: Cell) {
        self.0[cell.index() / 64] &= !(1 << (cell.index() % 64));
    }

    /// Flips the cell's membership if `flip` holds, without a branch.
    pub(crate) fn toggle_if(&mut self, cell: Cell, flip: bool) {
        self.0[cell.index() / 64] ^= u64::from(flip) << (cell.index() % 64);
    }

    /// Adds the cells that a stone makes candidate moves: two away all round, and three along its
    /// lines.
    pub(crate) fn insert_near(&mut self, centre: Cell) {
        const PICTURE: [u32; 7] =
            [0b100_1001, 0b011_1110, 0b011_1110, 0b111_1111, 0b011_1110, 0b011_1110, 0b100_1001];
        for (row, bits) in (0..).zip(PICTURE) {
            let y = (centre.y() + row).wrapping_sub(3) % 32;
            let bits = bits.rotate_left(centre.x().wrapping_sub(3));
            self.0[y as usize / 2] |= u64::from(bits) << (y % 2 * 32);
        }
    }

    /// One word that seldom stays the same when the set changes.
    pub(crate) fn digest(&self) -> u64 {
        (0..).zip(self.0).fold(0, |digest, (i, word)| digest ^ word.rotate_left(11 * i))
    }

    /// These cells and their [`neighbours`](Cell::neighbours).
    #[inline]
    pub(crate) fn widened(&self) -> Self {
        let before = |words: &[u64; WORDS], i: usize| words[(i + WORDS - 1) % WORDS];
        let after = |words: &[u64; WORDS], i: usize| words[(i + 1) % WORDS];
        let spread = |words: &[u64; WORDS], bits: u32| {
            std::array::from_fn(|i| {
                let up = words[i] << bits | before(words, i) >> (64 - bits);
                let down = words[i] >> bits | after(words, i) << (64 - bits);
                words[i] | up | down
            })
        };
        Self(spread(&spread(&self.0, 1), STRIDE.into()))
    }

    pub(crate) fn iter(&self) -> Cells<'_> {
        let occupied = self.0.iter().rev().fold(0, |mask, &word| mask << 1 | u32::from(word != 0));
        Cells { set: self, words_left: occupied, base: 0, bits: 0 }
    }

    fn combine(mut self, other: &Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        for (word, &other) in self.0.iter_mut().zip(&other.0) {
            *word = operation(*word, other);
        }
        self
    }
}

impl BitAnd for CellSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.combine(&other, |a, b| a & b)
    }
}

impl Sub for CellSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combine(&other, |a, b| a & !b)
    }
}

impl BitAndAssign for CellSet {
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl BitOrAssign for CellSet {
    fn bitor_assign(&mut self, other: Self) {
        *self = self.combine(&other, |a, b| a | b);
    }
}

impl Extend<Cell> for CellSet {
    fn extend<I: IntoIterator<Item = Cell>>(&mut self, cells: I) {
        cells.into_iter().for_each(|cell| self.insert(cell));
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::default();
        set.extend(cells);
        set
    }
}

/// The cells of a set, row by row. Empty words are skipped by a mask, not tested one by one.
pub(crate) struct Cells<'a> {
    set: &'a CellSet,
    words_left: u32,
    base: usize,
    bits: u64,
}

impl Iterator for Cells<'_> {
    type Item = Cell;

    fn next(&mut self) -> Option<Cell> {
        if self.bits == 0 {
            if self.words_left == 0 {
                return None;
            }
            let word = self.words_left.trailing_zeros() as usize % WORDS;
            self.words_left &= self.words_left - 1;
            (self.base, self.bits) = (word * 64, self.set.0[word]);
        }
        let cell = Cell::from_index(self.base + self.bits.trailing_zeros() as usize);
        self.bits &= self.bits - 1;
        Some(cell)
    }
}
