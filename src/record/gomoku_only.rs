//! Lets code for either game reach what only Gomoku has: opening rules, and renju's pass.

use crate::game::Game;
use crate::gomoku::Point;
use crate::{connect4, gomoku};

/// One of the two games. The trait cannot be named from outside the crate.
pub trait MaybeGomoku: Game {
    fn as_gomoku(&self) -> Option<&gomoku::Position>;

    fn from_point(point: Point) -> Option<Self::Move>;

    fn to_point(next: Self::Move) -> Option<Point>;

    fn pass() -> Option<Self::Move> {
        Self::from_point(Point::PASS)
    }

    /// The move, unless it is a pass.
    fn stone(next: Self::Move) -> Option<Self::Move> {
        Some(next).filter(|_| Some(next) != Self::pass())
    }
}

impl MaybeGomoku for gomoku::Position {
    fn as_gomoku(&self) -> Option<&Self> {
        Some(self)
    }

    fn from_point(point: Point) -> Option<Point> {
        Some(point)
    }

    fn to_point(next: Point) -> Option<Point> {
        Some(next)
    }
}

impl MaybeGomoku for connect4::Position {
    fn as_gomoku(&self) -> Option<&gomoku::Position> {
        None
    }

    fn from_point(_: Point) -> Option<connect4::Column> {
        None
    }

    fn to_point(_: connect4::Column) -> Option<Point> {
        None
    }
}
