//! The features of a position, found from its stones alone. Training uses this, so that it need not
//! store them. The search keeps the same features up to date in its [`super::Accumulator`].

use super::feature::{FEATURES_OF_A_CELL, Feature};
use crate::game::Side;
use crate::gomoku::flags::{Arm, Cell, CellSet, Content, Knights, Leap, Lines, Patterns};
use crate::gomoku::{Direction, Rule, Size};

/// What every position on one board, under one rule, is built from.
pub(crate) struct EmptyBoard {
    pub(crate) size: Size,
    pub(crate) rule: Rule,
    lines: Lines,
    cells: CellSet,
}

impl EmptyBoard {
    pub(crate) fn new(size: Size, rule: Rule) -> Self {
        Self {
            size,
            rule,
            lines: Lines::walled(size),
            cells: size.points().map(Cell::from).collect(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Input {
    /// Each empty cell that sees a stone, with its features. The other cells add nothing.
    pub(crate) cells: Vec<(Cell, [Feature; FEATURES_OF_A_CELL])>,
    /// The empty cells near a stone.
    pub(crate) candidates: CellSet,
}

impl Input {
    /// Makes this the input for some stones, in the memory that it already has.
    #[inline]
    pub(crate) fn set(&mut self, board: &EmptyBoard, stones: impl Iterator<Item = (Cell, Side)>) {
        let (mut lines, mut empty) = (board.lines.clone(), board.cells);
        let (mut near, mut seeing) = (CellSet::default(), CellSet::default());
        for (stone, side) in stones {
            lines.toggle(stone, Content::stone(side));
            empty.remove(stone);
            near.insert_near(stone);
            for direction in Direction::ALL {
                seeing.extend([-Arm::LENGTH, Arm::LENGTH].map(|end| stone.step(direction, end)));
            }
            for leap in Leap::ALL {
                seeing.extend(leap.cells_from(stone));
            }
        }
        seeing |= near;
        let knights = Knights::around(lines.stones());
        let patterns = Patterns::of(board.rule);
        self.candidates = near & empty;
        self.cells.clear();
        for cell in (seeing & empty).iter() {
            self.cells
                .push((cell, Feature::of_cell(patterns, &lines, cell, knights[cell.index()])));
        }
    }
}
