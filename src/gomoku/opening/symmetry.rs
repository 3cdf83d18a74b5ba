//! Which fifth moves are the same move, turned or mirrored.
//!
//! Programs differ on this. Some turn the board about its centre, and some turn the stones about
//! theirs, which bars more. The referee goes by the first and the engine by the second, so that
//! neither falls out with anyone.

use crate::gomoku::{Point, Position};

/// An offset under the eight symmetries of a square. The first four keep the axes.
pub(super) fn turned((x, y): (i16, i16)) -> [(i16, i16); 8] {
    [(x, y), (-x, y), (x, -y), (-x, -y), (y, x), (-y, x), (y, -x), (-y, -x)]
}

/// The symmetries that map a position's stones onto themselves, colour for colour.
pub(super) struct Symmetries {
    /// Doubled, since it may lie between points.
    centre: (i16, i16),
    /// Indices into [`turned`].
    kept: Vec<usize>,
}

impl Symmetries {
    pub(super) fn of_board(position: &Position) -> Self {
        let (width, height) = (position.size().width(), position.size().height());
        let centre = (i16::from(width) - 1, i16::from(height) - 1);
        Self::about(centre, if width == height { 8 } else { 4 }, position)
    }

    pub(super) fn of_stones(position: &Position) -> Self {
        let middle = |along: fn(Point) -> u8| {
            let all = || position.stones().map(|(point, _)| i16::from(along(point)));
            all().min().unwrap_or(0) + all().max().unwrap_or(0)
        };
        Self::about((middle(|point| point.x), middle(|point| point.y)), 8, position)
    }

    fn about(centre: (i16, i16), count: usize, position: &Position) -> Self {
        let stones: Vec<_> = position.stones().collect();
        let keeps_stones = |&index: &usize| {
            stones.iter().all(|&(point, side)| {
                image(centre, index, point).and_then(|it| position.stone_at(it)) == Some(side)
            })
        };
        Self { centre, kept: (0..count).filter(keeps_stones).collect() }
    }

    /// The points that are the same move as this one, itself among them.
    pub(super) fn images(&self, point: Point) -> impl Iterator<Item = Point> {
        self.kept.iter().filter_map(move |&index| image(self.centre, index, point))
    }
}

fn image((cx, cy): (i16, i16), index: usize, point: Point) -> Option<Point> {
    let (x, y) = turned((2 * i16::from(point.x) - cx, 2 * i16::from(point.y) - cy))[index];
    let halved = |doubled: i16| u8::try_from(doubled / 2).ok().filter(|_| doubled % 2 == 0);
    Some(Point::new(halved(cx + x)?, halved(cy + y)?))
}
