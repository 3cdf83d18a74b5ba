//! Points, board sizes and directions, and the `h8` notation.

use crate::notation;
use nom::character::complete::{satisfy, u8 as number};
use nom::combinator::verify;
use nom::{IResult, Parser};
use std::fmt;
use std::str::FromStr;

/// A point, counted from zero. In text, `a1` is `(0, 0)` and `h8` is `(7, 7)`.
///
/// ```
/// use flagstone::gomoku::Point;
/// assert_eq!("J10".parse(), Ok(Point::new(9, 9)));
/// assert_eq!(Point::new(0, 14).to_string(), "a15");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point {
    /// The column: the letter in text.
    pub x: u8,
    /// The row: one less than the number in text.
    pub y: u8,
}

impl Point {
    /// Stands for a pass among the moves of renju. It lies on no board.
    pub(crate) const PASS: Self = Self::new(251, 253);

    /// The point in column `x` and row `y`.
    pub const fn new(x: u8, y: u8) -> Self {
        Self { x, y }
    }

    /// The steps of a chess king from one point to the other.
    pub(crate) fn distance(self, other: Self) -> u8 {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y))
    }

    /// Reads a list such as `h8i9j8`, in either case, with or without spaces or commas.
    ///
    /// # Errors
    /// At the first thing that is not a point.
    pub fn parse_list(text: &str) -> Result<Vec<Self>, NotationError> {
        notation::moves::list(text, point).map(|point| point.map_err(NotationError::at)).collect()
    }
}

fn point(text: &str) -> IResult<&str, Point> {
    let column = satisfy(|c| c.is_ascii_alphabetic()).map(|c| c.to_ascii_lowercase() as u8 - b'a');
    let row = verify(number, |row| (1..=Size::MAX_SIDE).contains(row));
    (column, row).map(|(x, row)| Point::new(x, row - 1)).parse(text)
}

impl FromStr for Point {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        match point(text.trim()) {
            Ok(("", point)) => Ok(point),
            _ => Err(NotationError::at(text)),
        }
    }
}

impl fmt::Display for Point {
    /// A point too far right to have a letter is shown as `x,y`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::PASS {
            f.write_str("pass")
        } else if self.x < Size::MAX_SIDE {
            write!(f, "{}{}", char::from(b'a' + self.x), u16::from(self.y) + 1)
        } else {
            write!(f, "{},{}", self.x, self.y)
        }
    }
}

/// Text that is not a point.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a point such as h8, found {excerpt:?}")]
pub struct NotationError {
    excerpt: String,
}

impl NotationError {
    fn at(text: &str) -> Self {
        Self { excerpt: text.chars().take(8).collect() }
    }
}

/// The width and height of a board. The default is 15x15.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{width}x{height}")]
pub struct Size {
    width: u8,
    height: u8,
}

impl Size {
    /// The fewest points along a side.
    pub const MIN_SIDE: u8 = 5;
    /// The most points along a side: one for each letter.
    pub const MAX_SIDE: u8 = 26;

    /// A board of `width` columns and `height` rows.
    ///
    /// # Errors
    /// If either is outside 5 to 26.
    pub fn new(width: u32, height: u32) -> Result<Self, SizeError> {
        let sides = u32::from(Self::MIN_SIDE)..=u32::from(Self::MAX_SIDE);
        if sides.contains(&width) && sides.contains(&height) {
            Ok(Self { width: width as u8, height: height as u8 })
        } else {
            Err(SizeError(Some((width, height))))
        }
    }

    /// The number of columns.
    pub fn width(self) -> u8 {
        self.width
    }

    /// The number of rows.
    pub fn height(self) -> u8 {
        self.height
    }

    /// The number of points.
    pub fn area(self) -> usize {
        usize::from(self.width) * usize::from(self.height)
    }

    /// The middle point, or on an even side, the one after the middle.
    pub(crate) fn centre(self) -> Point {
        Point::new(self.width / 2, self.height / 2)
    }

    /// Whether the point is on the board.
    pub fn contains(self, point: Point) -> bool {
        point.x < self.width && point.y < self.height
    }

    /// Every point, row by row.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Point::new(x, y)))
    }

    /// The point `steps` along a direction (backwards if negative), if that is on the board.
    pub(crate) fn step(self, from: Point, direction: Direction, steps: i8) -> Option<Point> {
        let (dx, dy) = direction.delta();
        let x = from.x.checked_add_signed(dx * steps)?;
        let y = from.y.checked_add_signed(dy * steps)?;
        Some(Point::new(x, y)).filter(|&point| self.contains(point))
    }
}

impl Default for Size {
    fn default() -> Self {
        Self { width: 15, height: 15 }
    }
}

impl FromStr for Size {
    type Err = SizeError;

    /// Reads `15`, or `15x19`: the width, then the height.
    fn from_str(text: &str) -> Result<Self, SizeError> {
        let (width, height) = notation::size(text).map_err(|_| SizeError(None))?;
        Self::new(width, height)
    }
}

/// A board size that is out of range, or text that is not a size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.map_or("expected a size such as 15 or 15x19".into(), |(width, height)| format!(
    "size {width}x{height} is out of range: each side must be {} to {}", Size::MIN_SIDE, Size::MAX_SIDE
)))]
pub struct SizeError(Option<(u32, u32)>);

/// One of the four lines through a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Row,
    Column,
    Diagonal,
    Antidiagonal,
}

impl Direction {
    /// Visits all four with no loop, so that each one's shifts and steps become constants.
    #[allow(clippy::inline_always, reason = "only inlined code is specialised")]
    #[inline(always)]
    pub(crate) fn each(mut visit: impl FnMut(Self)) {
        visit(Self::Row);
        visit(Self::Column);
        visit(Self::Diagonal);
        visit(Self::Antidiagonal);
    }

    pub(crate) const ALL: [Self; 4] = [Self::Row, Self::Column, Self::Diagonal, Self::Antidiagonal];

    /// The change in `x` and `y` for one step forwards.
    pub(crate) const fn delta(self) -> (i8, i8) {
        match self {
            Self::Row => (1, 0),
            Self::Column => (0, 1),
            Self::Diagonal => (1, 1),
            Self::Antidiagonal => (1, -1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_point_reads_back() {
        for point in Size::new(26, 26).unwrap().points() {
            assert_eq!(point.to_string().parse(), Ok(point));
        }
    }

    #[test]
    fn lists_allow_case_spaces_and_commas() {
        let expected = vec![Point::new(7, 7), Point::new(8, 9), Point::new(0, 0)];
        assert_eq!(Point::parse_list("h8i10a1"), Ok(expected.clone()));
        assert_eq!(Point::parse_list(" H8, I10\ta1\r\n"), Ok(expected));
    }

    #[test]
    fn bad_notation_is_quoted() {
        for text in ["", "h", "8", "h0", "h27", "h999", "h8x", "é8"] {
            assert!(text.parse::<Point>().is_err(), "{text}");
        }
        let error = Point::parse_list("h8 i0").unwrap_err();
        assert_eq!(error.to_string(), "expected a point such as h8, found \"i0\"");
    }
}
