//! The stones a knight's move from a cell: the nearest that none of its lines shows.

use super::Cell;
use super::lines::{Content, Lines};
use crate::game::Side;
use crate::gomoku::Direction;

/// How many such stones each side has, as two digits in base nine. Black's is the lower.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Knights(u8);

impl Knights {
    pub(crate) const COUNT: usize = 81;
    const LEAPS: [(i32, i32); 8] =
        [(-1, -2), (1, -2), (-2, -1), (2, -1), (-2, 1), (2, 1), (-1, 2), (1, 2)];

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    /// The cells a knight's move from `cell`, walls included.
    #[inline]
    pub(crate) fn leaps(cell: Cell) -> [Cell; 8] {
        Self::LEAPS.map(|(x, y)| cell.step(Direction::Row, x).step(Direction::Column, y))
    }

    pub(crate) fn of(lines: &Lines, cell: Cell) -> Self {
        let owner = |leap| {
            let content = lines.window(leap, Direction::Row).at(0);
            Side::BOTH.into_iter().find(|&side| Content::stone(side) == content)
        };
        Self::leaps(cell).into_iter().filter_map(owner).fold(Self::default(), Self::with)
    }

    /// With one more stone of `side`.
    pub(crate) fn with(self, side: Side) -> Self {
        Self(self.0 + [1, 9][side])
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
