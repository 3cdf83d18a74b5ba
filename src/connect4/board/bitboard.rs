//! Bitboards: sets of cells, and sets of windows.

use std::fmt::Debug;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

/// The number of a cell's bit. Each column has one sentinel bit on top, so that adding the bottom
/// row to the stones gives the next free cells without a carry into the next column:
///
/// ```text
/// 6 13 20 27 34 41 48   sentinels
/// 5 12 19 26 33 40 47
/// ...
/// 0  7 14 21 28 35 42   bottom row
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cell(pub(super) u8);

impl Cell {
    pub(super) const COUNT: usize = 128;

    /// The remainder changes nothing, but lets the compiler drop the bounds check on arrays.
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0) % Self::COUNT
    }

    #[inline(always)]
    pub(crate) fn above(self) -> Self {
        Self(self.0 + 1)
    }
}

/// A set of cells: a `u64` where the board fits one, and a `u128` otherwise.
pub(crate) trait Bitboard:
    Copy
    + Debug
    + Default
    + Eq
    + Send
    + Sync
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const NONE: Self;

    fn of(cell: Cell) -> Self;
    fn count(self) -> i32;
    /// The lowest cell of a set that is not empty.
    fn first(self) -> Cell;
    fn without_first(self) -> Self;

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }

    #[inline(always)]
    fn several(self) -> bool {
        self.without_first().any()
    }

    #[inline(always)]
    fn contains(self, cell: Cell) -> bool {
        (self & Self::of(cell)).any()
    }

    #[inline(always)]
    fn cells(self) -> CellIter<Self> {
        CellIter(self)
    }
}

macro_rules! impl_bitboard {
    ($($word:ty),*) => {$(
        impl Bitboard for $word {
            const NONE: Self = 0;

            #[inline(always)]
            fn of(cell: Cell) -> Self {
                1 << cell.0
            }

            #[inline(always)]
            fn count(self) -> i32 {
                self.count_ones() as i32
            }

            #[inline(always)]
            fn first(self) -> Cell {
                Cell(self.trailing_zeros() as u8)
            }

            #[inline(always)]
            fn without_first(self) -> Self {
                self & self.wrapping_sub(1)
            }
        }
    )*};
}

impl_bitboard!(u64, u128);

pub(crate) struct CellIter<C>(C);

impl<C: Bitboard> Iterator for CellIter<C> {
    type Item = Cell;

    #[inline(always)]
    fn next(&mut self) -> Option<Cell> {
        let cells = self.0;
        self.0 = cells.without_first();
        if cells.any() { Some(cells.first()) } else { None }
    }
}

/// A set of windows, in two halves of `N` words. Each window of the second half is the mirror
/// image of the same bit in the first, so swapping the halves mirrors the set. A window that is its
/// own image is in both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(16))]
pub(crate) struct Windows<const N: usize>(pub(super) [[u64; N]; 2]);

impl<const N: usize> Windows<N> {
    pub(super) const NONE: Self = Self([[0; N]; 2]);

    #[inline(always)]
    pub(crate) fn any(self) -> bool {
        self.0.as_flattened().iter().fold(0, |all, word| all | word) != 0
    }

    #[inline(always)]
    pub(crate) fn count(self) -> i32 {
        self.0.as_flattened().iter().map(|word| word.count_ones() as i32).sum()
    }

    /// Calls `visit` with the half, word and bit of each window.
    #[inline(always)]
    pub(super) fn for_each(self, mut visit: impl FnMut(usize, usize, usize)) {
        for word in 0..N {
            // One loop over both halves is mispredicted less often than two.
            let mut bits = u128::from(self.0[0][word]) | u128::from(self.0[1][word]) << 64;
            while bits != 0 {
                let bit = bits.trailing_zeros() as usize;
                visit(bit / 64 % 2, word, bit % 64);
                bits &= bits - 1;
            }
        }
    }
}

macro_rules! impl_window_operator {
    ($($operator:ident $method:ident |$a:ident, $b:ident| $result:expr;)*) => {$(
        impl<const N: usize> $operator for Windows<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for half in 0..2 {
                    for word in 0..N {
                        let ($a, $b) = (self.0[half][word], other.0[half][word]);
                        self.0[half][word] = $result;
                    }
                }
                self
            }
        }
    )*};
}

impl_window_operator! {
    BitAnd bitand |a, b| a & b;
    BitOr bitor |a, b| a | b;
    BitXor bitxor |a, b| a ^ b;
    Sub sub |a, b| a & !b;
}
