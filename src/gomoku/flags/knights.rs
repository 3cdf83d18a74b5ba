//! The stones a knight's move from a cell, short or long: those nearby that none of its lines shows.

use super::Cell;
use crate::game::Side;
use crate::gomoku::Direction;

/// A knight's move of any length, as the leapers of fairy chess have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Leap {
    across: i32,
    along: i32,
}

impl Leap {
    /// The knight, the camel and the zebra. With a cell's four lines they cover the 7x7 square
    /// around it.
    pub(crate) const ALL: [Self; 3] =
        [Self { across: 1, along: 2 }, Self { across: 1, along: 3 }, Self { across: 2, along: 3 }];

    /// The cells this far from `cell`, walls included.
    #[inline]
    pub(crate) fn cells_from(self, cell: Cell) -> [Cell; 8] {
        let Self { across: m, along: n } = self;
        [(-m, -n), (m, -n), (-n, -m), (n, -m), (-n, m), (n, m), (-m, n), (m, n)]
            .map(|(x, y)| cell.step(Direction::Row, x).step(Direction::Column, y))
    }
}

/// How many stones each side has at one [`Leap`], as two digits in base nine. Black's is the lower.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Knights(u8);

impl Knights {
    pub(crate) const COUNT: usize = 81;

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    /// For each cell, the `stones` at each leap from it.
    #[inline]
    pub(crate) fn around(
        stones: impl Iterator<Item = (Cell, Side)>,
    ) -> [[Self; Leap::ALL.len()]; Cell::COUNT] {
        let mut counts = [[Self::default(); Leap::ALL.len()]; Cell::COUNT];
        for (stone, side) in stones {
            for (index, leap) in Leap::ALL.into_iter().enumerate() {
                for cell in leap.cells_from(stone) {
                    let count = &mut counts[cell.index()][index];
                    *count = count.with(side);
                }
            }
        }
        counts
    }

    /// With one more stone of `side`.
    pub(crate) fn with(self, side: Side) -> Self {
        Self(self.0 + [1, 9][side])
    }

    #[cfg(feature = "cli")]
    pub(crate) fn count(self, side: Side) -> u8 {
        self.seen_by(side).0 % 9
    }

    pub(crate) fn has_stone(self) -> bool {
        self.0 != 0
    }

    /// As `side` sees them, which is with its own stones black.
    pub(crate) fn seen_by(self, side: Side) -> Self {
        if side == Side::First { self } else { Self(self.0 % 9 * 9 + self.0 / 9) }
    }

    pub(crate) fn index(self) -> usize {
        usize::from(self.0)
    }
}
