//! The stones a knight's move from a cell, small or large: the nearest that none of its lines shows.

use super::Cell;
use super::lines::{Content, Lines};
use crate::game::Side;
use crate::gomoku::Direction;

/// The two knight's moves, as Go names them. Each goes one cell across, and this many along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Leap {
    Small = 2,
    Large = 3,
}

impl Leap {
    pub(crate) const ALL: [Self; 2] = [Self::Small, Self::Large];

    /// The cells this far from `cell`, walls included.
    #[inline]
    pub(crate) fn cells_from(self, cell: Cell) -> [Cell; 8] {
        let n = self as i32;
        [(-1, -n), (1, -n), (-n, -1), (n, -1), (-n, 1), (n, 1), (-1, n), (1, n)]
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

    pub(crate) fn of(lines: &Lines, cell: Cell, leap: Leap) -> Self {
        let owner = |other| {
            let content = lines.window(other, Direction::Row).at(0);
            Side::BOTH.into_iter().find(|&side| Content::stone(side) == content)
        };
        leap.cells_from(cell).into_iter().filter_map(owner).fold(Self::default(), Self::with)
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
