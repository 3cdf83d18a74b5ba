//! Defence sets: the only moves that can answer a threat.
//!
//! A set with too many moves is merely slow, but one with too few invents wins. So each set holds
//! every move for which the threat cannot be shown to go through, and depends on the position
//! alone, never on the order of the moves.

use super::lines::Window;
use super::{Cell, CellSet, Flags, LineClass, Rank};
use crate::game::Side;
use crate::gomoku::Direction;

/// The moves that stop a five: its own cell, and in caro perhaps the end that would shut it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Blocks([Option<Cell>; 2]);

impl Blocks {
    pub(crate) fn iter(self) -> impl Iterator<Item = Cell> {
        self.0.into_iter().flatten()
    }

    fn keep(self, keep: impl Fn(Cell) -> bool) -> Self {
        Self(self.0.map(|block| block.filter(|&cell| keep(cell))))
    }
}

impl Flags {
    /// The legal moves that stop every five of `attacker`, who must have one.
    pub(crate) fn blocks(&self, attacker: Side) -> Blocks {
        let mut fives =
            self.ranked(attacker, Rank::Five).map(|five| self.blocks_of(five, attacker));
        let first = fives.next().unwrap_or_default();
        let common = fives.fold(first, |common, next| common.keep(|a| next.iter().any(|b| a == b)));
        common.keep(|cell| !self.is_forbidden(cell, !attacker))
    }

    fn blocks_of(&self, five: Cell, attacker: Side) -> Blocks {
        let mut shutting_end = None;
        if self.rule().is_caro() {
            let mut lines = self.at(five).classes[attacker].at_least(LineClass::Five);
            if let (Some(line), None) = (lines.next(), lines.next()) {
                shutting_end = self.spoilers(five, line, attacker).next();
            }
        }
        Blocks([Some(five), shutting_end])
    }

    /// The cells where a defender's stone lowers the class of `cell` along one line.
    fn spoilers(&self, cell: Cell, line: Direction, attacker: Side) -> impl Iterator<Item = Cell> {
        self.along(cell, line, move |window| self.classes.spoilers(window, attacker))
    }

    /// The cell itself, and whatever lowers a line on which it has at least the class `least`.
    fn answers_to(&self, cell: Cell, attacker: Side, least: LineClass) -> CellSet {
        let lines = self.at(cell).classes[attacker].at_least(least);
        lines.flat_map(|line| self.spoilers(cell, line, attacker)).chain([cell]).collect()
    }

    /// The quiet moves that may stop `attacker` from making an open or double four, or `None` if
    /// that is no sure threat. Any other move but a four loses in four plies.
    pub(crate) fn defences_to_winning_four(&self, attacker: Side) -> Option<CellSet> {
        let threats = self.ranked(attacker, Rank::WinningFour);
        threats
            .filter(|&cell| !self.is_suspect(cell, attacker))
            .map(|cell| self.answers_to(cell, attacker, LineClass::Four))
            .reduce(|common, next| common & next)
    }

    /// Whether the four-three on `cell` wins by force: no block of the four makes a four itself.
    ///
    /// Black's four-threes in renju are never sure, since the open four may turn out forbidden.
    pub(crate) fn is_sure_four_three(&self, cell: Cell, attacker: Side) -> bool {
        let counters = |block: Cell| {
            let classes = self.at(block).classes[!attacker];
            classes.at_least(LineClass::Four).any(|line| classes.along(line) != LineClass::Overline)
        };
        !self.rule().restricts(attacker) && !self.blocks_after(cell, attacker).any(counters)
    }

    /// The block of the four that `attacker` would make on `cell`, unless a foul may rule it out. A
    /// stone of the attacker makes no suspect of a cell that was none.
    pub(crate) fn legal_block_after(&self, cell: Cell, attacker: Side) -> Option<Cell> {
        let line = self.at(cell).classes[attacker].at_least(LineClass::Four).next()?;
        let makes_five = |class| class == LineClass::Five;
        let fives = |window| self.classes.builders(window, attacker, makes_five);
        let block = self.along(cell, line, fives).next()?;
        let may_foul =
            self.rank(block, !attacker) == Rank::Foul || self.is_suspect(block, !attacker);
        (!may_foul).then_some(block)
    }

    /// The cells that could block the four that `attacker` would make on `cell`.
    fn blocks_after(&self, cell: Cell, attacker: Side) -> impl Iterator<Item = Cell> {
        let lines = self.at(cell).classes[attacker].at_least(LineClass::Four);
        lines.flat_map(move |line| self.spoilers(cell, line, attacker))
    }

    /// The quiet moves that may stop the sure four-threes of `attacker`, or `None` if there is no
    /// such threat. Any other move but a four loses in six plies.
    pub(crate) fn defences_to_four_three(&self, attacker: Side) -> Option<CellSet> {
        let defences = |cell| {
            let mut defences = self.answers_to(cell, attacker, LineClass::OpenThree);
            // In caro, a stone on one end of the coming five makes the other end a second block.
            if self.rule().is_caro() {
                for line in self.at(cell).classes[attacker].at_least(LineClass::Four) {
                    defences.extend(self.along(cell, line, Window::empties));
                }
            }
            // A quiet move also defends if it turns the forced block into a four.
            for block in self.blocks_after(cell, attacker) {
                for line in self.at(block).classes[!attacker].at_least(LineClass::Three) {
                    defences.extend(self.along(block, line, |window| {
                        self.classes.builders(window, !attacker, |class| class >= LineClass::Four)
                    }));
                }
            }
            defences
        };
        let threats = self.ranked(attacker, Rank::FourThree);
        threats
            .filter(|&cell| self.is_sure_four_three(cell, attacker))
            .map(defences)
            .reduce(|common, next| common & next)
    }
}
