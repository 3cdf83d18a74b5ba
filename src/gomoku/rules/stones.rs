//! A plain grid of stones, and the unbroken rows on it.

use super::point::{Direction, Point, Size};
use crate::game::Side;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Stones {
    size: Size,
    grid: Vec<Content>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Content {
    Empty,
    Stone(Side),
    /// A stone that is part of no line. Like the edge, it ends a row without shutting it.
    Dead,
}

/// An unbroken row of one side's stones.
pub(super) struct Row {
    pub(super) length: usize,
    /// The points just beyond each end, where they are on the board.
    pub(super) beyond: [Option<Point>; 2],
    /// How many of the stones lie before the one that the row was traced from.
    before: i8,
}

impl Stones {
    pub(super) fn new(size: Size) -> Self {
        Self { size, grid: vec![Content::Empty; size.area()] }
    }

    pub(super) fn size(&self) -> Size {
        self.size
    }

    fn index(&self, point: Point) -> usize {
        usize::from(point.y) * usize::from(self.size.width()) + usize::from(point.x)
    }

    pub(super) fn holds(&self, point: Point, content: Content) -> bool {
        self.size.contains(point) && self.grid[self.index(point)] == content
    }

    pub(super) fn get(&self, point: Point) -> Option<Side> {
        match self.size.contains(point).then(|| self.grid[self.index(point)]) {
            Some(Content::Stone(side)) => Some(side),
            _ => None,
        }
    }

    pub(super) fn set(&mut self, point: Point, content: Content) {
        let index = self.index(point);
        self.grid[index] = content;
    }

    /// The points of a [`row`](Self::row), in order.
    pub(super) fn row_points(&self, point: Point, side: Side, direction: Direction) -> Vec<Point> {
        let row = self.row(point, side, direction);
        let steps = (0..row.length as i8).map(|index| index - row.before);
        steps.filter_map(|steps| self.size.step(point, direction, steps)).collect()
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
