//! A plain grid of stones, and the unbroken rows on it.

use super::point::Direction;
use super::{Point, Size};
use crate::game::Side;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Stones {
    size: Size,
    grid: Vec<Option<Side>>,
}

/// An unbroken row of one side's stones.
pub(super) struct Row {
    pub(super) length: usize,
    /// The points just beyond each end, where they are on the board.
    pub(super) beyond: [Option<Point>; 2],
    /// How many of the stones lie before the one that the row was traced from.
    pub(super) before: i8,
}

impl Stones {
    pub(super) fn new(size: Size) -> Self {
        Self { size, grid: vec![None; size.area()] }
    }

    pub(super) fn size(&self) -> Size {
        self.size
    }

    fn index(&self, point: Point) -> usize {
        usize::from(point.y) * usize::from(self.size.width()) + usize::from(point.x)
    }

    pub(super) fn get(&self, point: Point) -> Option<Side> {
        if self.size.contains(point) { self.grid[self.index(point)] } else { None }
    }

    pub(super) fn set(&mut self, point: Point, stone: Option<Side>) {
        let index = self.index(point);
        self.grid[index] = stone;
    }

    /// The row that a stone of `side` at `point` is, or would be, part of.
    pub(super) fn row(&self, point: Point, side: Side, direction: Direction) -> Row {
        let extent = |sign: i8| {
            let mut steps = 1;
            loop {
                match self.size.step(point, direction, sign * steps) {
                    Some(next) if self.get(next) == Some(side) => steps += 1,
                    beyond => return (steps - 1, beyond),
                }
            }
        };
        let ((before, first), (after, last)) = (extent(-1), extent(1));
        Row { length: (before + 1 + after) as usize, beyond: [first, last], before }
    }
}
