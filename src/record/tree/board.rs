//! What a tree needs to know about a game, beyond its rules.

use super::{AnyTree, Property, Symmetry, Tree};
use crate::game::{Game, Side};
use crate::gomoku::{BLACK, Point, Rule};
use crate::notation::expected;
use crate::record::{AnyRecord, MaybeGomoku, Record};
use crate::{connect4, gomoku};
use std::hash::Hash;

/// One of the two games. The trait cannot be named from outside the crate.
pub trait Board: Game<Move: Hash> + MaybeGomoku + PartialEq {
    /// Whether stones fall, so that the order of the moves decides where they lie.
    const HAS_GRAVITY: bool;

    fn any(record: Record<Self>, tree: Tree<Self>) -> (AnyRecord, AnyTree);

    /// The width and the height.
    fn sides(&self) -> (u32, u32);

    fn gomoku_rule(&self) -> Option<Rule>;

    /// The column and the row that a move names, from zero. With gravity the row is 0.
    fn cell(at: Self::Move) -> (u8, u8);

    /// Reads one move, which must be on this board.
    fn place(&self, text: &str) -> Result<Self::Move, String>;

    /// This position, which has no moves, as an empty board and the notes that set it up.
    fn as_set_up(&self) -> (Self, Vec<Property<Self::Move>>);

    /// A board like this one with just these stones.
    fn set_up(&self, stones: Vec<(Self::Move, Side)>, mover: Side) -> Result<Self, String>;

    /// The same stones with the other side to move.
    fn after_pass(&self) -> Result<Self, String>;

    /// The image of this empty board, if the game has such a symmetry.
    fn transformed(&self, symmetry: Symmetry) -> Option<Self>;

    fn image(&self, at: Self::Move, symmetry: Symmetry) -> Self::Move;
}

impl Board for gomoku::Position {
    const HAS_GRAVITY: bool = false;

    fn any(record: Record<Self>, tree: Tree<Self>) -> (AnyRecord, AnyTree) {
        (record.into(), tree.into())
    }

    fn sides(&self) -> (u32, u32) {
        (self.size().width().into(), self.size().height().into())
    }

    fn gomoku_rule(&self) -> Option<Rule> {
        Some(self.rule())
    }

    fn cell(at: Point) -> (u8, u8) {
        (at.x, at.y)
    }

    fn place(&self, text: &str) -> Result<Point, String> {
        match text.parse::<Point>().map_err(|cause| cause.to_string())? {
            point if self.size().contains(point) => Ok(point),
            point => Err(format!("{point} is off the {} board", self.size())),
        }
    }

    fn as_set_up(&self) -> (Self, Vec<Property<Point>>) {
        let stones = self.stones().map(|(point, side)| Property::SetUp(point, Some(side)));
        let mut notes: Vec<_> = stones.collect();
        if !notes.is_empty() || self.side_to_move() != BLACK {
            notes.push(Property::ToMove(self.side_to_move()));
        }
        (Self::new(self.size(), self.rule()), notes)
    }

    fn set_up(&self, stones: Vec<(Point, Side)>, mover: Side) -> Result<Self, String> {
        Self::with_stones(self.size(), self.rule(), stones, mover).map_err(|e| e.to_string())
    }

    fn after_pass(&self) -> Result<Self, String> {
        if self.outcome().is_some() {
            return Err(gomoku::MoveError::GameOver.to_string());
        }
        self.set_up(self.stones().collect(), !self.side_to_move())
    }

    fn transformed(&self, symmetry: Symmetry) -> Option<Self> {
        let (width, height) = self.sides();
        let (width, height) = if symmetry.transposes { (height, width) } else { (width, height) };
        Some(Self::new(gomoku::Size::new(width, height).ok()?, self.rule()))
    }

    fn image(&self, at: Point, symmetry: Symmetry) -> Point {
        symmetry.point(at, self.size())
    }
}

impl Board for connect4::Position {
    const HAS_GRAVITY: bool = true;

    fn any(record: Record<Self>, tree: Tree<Self>) -> (AnyRecord, AnyTree) {
        (record.into(), tree.into())
    }

    fn sides(&self) -> (u32, u32) {
        (self.size().width().into(), self.size().height().into())
    }

    fn gomoku_rule(&self) -> Option<Rule> {
        None
    }

    fn cell(at: connect4::Column) -> (u8, u8) {
        (at.0, 0)
    }

    fn place(&self, text: &str) -> Result<connect4::Column, String> {
        let width = self.size().width();
        let column = text.parse().ok().filter(|column: &connect4::Column| column.0 < width);
        column.ok_or_else(|| expected(&format!("a column from 1 to {width}"), text))
    }

    fn as_set_up(&self) -> (Self, Vec<Property<connect4::Column>>) {
        (self.clone(), Vec::new())
    }

    fn set_up(&self, stones: Vec<(connect4::Column, Side)>, mover: Side) -> Result<Self, String> {
        if stones.is_empty() && mover == connect4::GREEN {
            return Ok(Self::new(self.size()));
        }
        Err("Connect Four begins on an empty board, with green to move".into())
    }

    fn after_pass(&self) -> Result<Self, String> {
        Err("Connect Four has no pass".into())
    }

    fn transformed(&self, symmetry: Symmetry) -> Option<Self> {
        (!symmetry.transposes && !symmetry.reverses_y).then(|| self.clone())
    }

    fn image(&self, at: connect4::Column, symmetry: Symmetry) -> connect4::Column {
        if symmetry.reverses_x { connect4::Column(self.size().width() - 1 - at.0) } else { at }
    }
}
