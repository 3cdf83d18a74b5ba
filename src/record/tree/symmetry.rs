//! Turning and mirroring a board, and a tree with it.

use super::{Board, Property, Tree};
use crate::gomoku::{Point, Size};

/// One of the eight symmetries of a square. The axes are exchanged first, and then reversed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Symmetry {
    pub(super) transposes: bool,
    pub(super) reverses_x: bool,
    pub(super) reverses_y: bool,
}

impl Symmetry {
    /// Exchanges left and right.
    pub(crate) const MIRROR: Self = Self { transposes: false, reverses_x: true, reverses_y: false };

    /// All eight, beginning with the one that changes nothing.
    pub(crate) fn all() -> [Self; 8] {
        std::array::from_fn(|bits| Self {
            transposes: bits & 4 != 0,
            reverses_x: bits & 1 != 0,
            reverses_y: bits & 2 != 0,
        })
    }

    /// Clockwise, on a board that is shown with row 1 at the bottom.
    pub(crate) fn rotation(quarter_turns: u16) -> Self {
        Self {
            transposes: quarter_turns % 2 == 1,
            reverses_x: matches!(quarter_turns % 4, 2 | 3),
            reverses_y: matches!(quarter_turns % 4, 1 | 2),
        }
    }

    /// The one that undoes this.
    pub(crate) fn inverse(self) -> Self {
        let Self { transposes, reverses_x, reverses_y } = self;
        if transposes {
            Self { transposes, reverses_x: reverses_y, reverses_y: reverses_x }
        } else {
            self
        }
    }

    /// The image of a point on a board of this size.
    pub(crate) fn point(self, at: Point, size: Size) -> Point {
        let (x, y) = ((at.x, size.width()), (at.y, size.height()));
        let (x, y) = if self.transposes { (y, x) } else { (x, y) };
        let along = |(at, side): (u8, u8), reverses| if reverses { side - 1 - at } else { at };
        Point::new(along(x, self.reverses_x), along(y, self.reverses_y))
    }
}

impl<G: Board> Tree<G> {
    /// Moves every stone, label and mark to its image.
    pub(crate) fn transform(&mut self, symmetry: Symmetry) -> Result<(), String> {
        let image = self.board.transformed(symmetry).ok_or("Connect Four can only be mirrored")?;
        let place = |at| self.board.image(at, symmetry);
        for slot in &mut self.slots {
            if let Some(ply) = &mut slot.node.ply {
                ply.played = ply.played.map(place);
            }
            for property in &mut slot.node.properties {
                *property = std::mem::replace(property, Property::Hotspot).map(place);
            }
        }
        self.board = image;
        Ok(())
    }
}
