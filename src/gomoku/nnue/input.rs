//! The features of a position, found from its stones alone. Training uses this, so that it need not
//! store them. The search keeps the same features up to date in its [`super::Accumulator`].

use super::evaluator::{knight_feature, pattern_feature};
use crate::game::Side;
use crate::gomoku::Direction;
use crate::gomoku::flags::{Arm, Cell, CellSet, Content, Knights, Leap, Lines, Patterns};
use crate::gomoku::{Rule, Size};

/// A cell has the pattern of each of its four lines, and its small and large knights.
pub(crate) const FEATURES_OF_A_CELL: usize = 6;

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
    pub(crate) cells: Vec<(Cell, [u32; FEATURES_OF_A_CELL])>,
    /// The empty cells near a stone.
    pub(crate) candidates: CellSet,
}

impl Input {
    /// Makes this the input for some stones, in the memory that it already has.
    #[inline]
    pub(crate) fn set(&mut self, board: &EmptyBoard, stones: impl Iterator<Item = (Cell, Side)>) {
        let (mut lines, mut empty) = (board.lines.clone(), board.cells);
        let (mut near, mut seeing) = (CellSet::default(), CellSet::default());
        let mut knights = [[Knights::default(); Cell::COUNT]; 2];
        for (stone, side) in stones {
            lines.toggle(stone, Content::stone(side));
            empty.remove(stone);
            near.insert_near(stone);
            for direction in Direction::ALL {
                seeing.extend([-Arm::LENGTH, Arm::LENGTH].map(|end| stone.step(direction, end)));
            }
            for (leap, knights) in Leap::BOTH.into_iter().zip(&mut knights) {
                for cell in leap.cells_from(stone) {
                    knights[cell.index()] = knights[cell.index()].with(side);
                    seeing.insert(cell);
                }
            }
        }
        seeing |= near;
        let patterns = Patterns::of(board.rule);
        self.candidates = near & empty;
        self.cells.clear();
        for cell in (seeing & empty).iter() {
            let [a, b, c, d] =
                Direction::ALL.map(|it| pattern_feature(patterns.id(lines.window(cell, it))));
            let [small, large] =
                [0, 1].map(|i| knight_feature(Leap::BOTH[i], knights[i][cell.index()]));
            self.cells.push((cell, [a, b, c, d, small, large].map(|feature| feature as u32)));
        }
    }
}
