//! The features of a position, found from its stones alone. Training uses this, so that it need not
//! store them. The search keeps the same features up to date in its [`super::Accumulator`].

use super::feature::{FEATURES_OF_A_CELL, Feature};
use crate::game::Side;
use crate::gomoku::flags::{
    Arm, Cell, CellFlags, CellSet, Content, ForcingCells, Knights, Leap, Lines, Neighbour, Patterns,
};
use crate::gomoku::{Direction, Rule, Size};
use crate::simd::Baseline;
use std::ops::Range;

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
    /// Each side's forcing cells, as indices of `cells`, each with its part of `added`.
    pub(crate) threats: [Vec<(usize, Range<usize>)>; 2],
    /// The contexts and the neighbours of the forcing cells.
    pub(crate) added: Vec<Feature>,
    forcing: ForcingCells,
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
        let (flags_at, mut forcing) =
            (|cell| CellFlags::on(&lines, cell, board.rule), CellSet::default());
        for cell in (seeing & empty).iter() {
            let features = Feature::of_cell(patterns, &lines, cell, knights[cell.index()]);
            let of_lines = features[..Direction::ALL.len()].iter();
            forcing.toggle_if(cell, of_lines.fold(false, |any, it| any | it.threatens(patterns)));
            self.cells.push((cell, features));
        }
        for cell in { forcing }.iter() {
            // In renju a threat may be a foul.
            forcing.toggle_if(cell, !flags_at(cell).ranks.iter().any(|rank| rank.is_forcing()));
        }
        self.forcing.set(Baseline, &forcing, flags_at);
        self.added.clear();
        for owner in Side::BOTH {
            self.threats[owner].clear();
            for forcing in self.forcing.of(owner) {
                let index =
                    self.cells.partition_point(|known| known.0.index() < forcing.cell.index());
                let first = self.added.len();
                self.added.extend(forcing.contexts().map(|it| Feature::context(patterns, it)));
                forcing.each_neighbour(Baseline, |it| {
                    if it != Neighbour::NONE {
                        self.added.push(Feature::neighbour(patterns, it));
                    }
                });
                self.threats[owner].push((index, first..self.added.len()));
            }
        }
    }
}
