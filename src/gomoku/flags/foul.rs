//! Renju fouls from the flags. Overlines and double fours are a rank of their own; a double three
//! is only a suspect until each three is shown to have a legal way to a straight four.

use super::lines::{Content, Lines};
use super::rank::Classes;
use super::{Cell, Flags, LineClass, Rank};
use crate::game::Side;
use crate::gomoku::BLACK;

impl Flags {
    /// Whether the rule forbids `side` to play on this empty cell.
    #[inline]
    pub(crate) fn is_forbidden(&self, cell: Cell, side: Side) -> bool {
        self.rule().restricts(side)
            && (self.rank(cell, side) == Rank::Foul
                || self.is_suspect(cell, side) && self.is_real_double_three(cell))
    }

    /// Whether the cell looks like a forbidden double three. A stone far away can then decide
    /// whether it is one, by changing what is legal along one of the threes.
    pub(super) fn is_suspect(&self, cell: Cell, side: Side) -> bool {
        self.rule().restricts(side)
            && (Rank::DoubleThree..Rank::Five).contains(&self.rank(cell, side))
            && self.at(cell).classes[side].open_threes().count() > 1
    }

    #[inline(never)]
    fn is_real_double_three(&self, cell: Cell) -> bool {
        self.has_two_real_threes(&mut self.lines.clone(), cell, self.at(cell).classes[BLACK])
    }

    fn has_two_real_threes(&self, lines: &mut Lines, cell: Cell, classes: Classes) -> bool {
        if classes.open_threes().count() < 2 {
            return false;
        }
        lines.toggle(cell, Content::stone(BLACK));
        let real_threes = classes.open_threes().filter(|&direction| {
            let window = lines.window(cell, direction);
            let mut builders = self.classes.builders(window, BLACK, |c| c == LineClass::OpenFour);
            builders.any(|offset| self.is_plain_move(lines, cell.step(direction, offset)))
        });
        let double = real_threes.take(2).count() == 2;
        lines.toggle(cell, Content::stone(BLACK));
        double
    }

    /// Whether Black could play here without ending the game, by a foul or by a five.
    fn is_plain_move(&self, lines: &mut Lines, cell: Cell) -> bool {
        let classes = self.classes_on(lines, cell, BLACK);
        let rank = self.ranks[BLACK].get(classes);
        rank != Rank::Foul && rank != Rank::Five && !self.has_two_real_threes(lines, cell, classes)
    }
}
