//! What the flags prove without any search: short wins, and which moves a threat leaves.

use super::board::SearchBoard;
use super::value::Value;
use crate::gomoku::flags::{Blocks, Cell, CellSet, Rank};

/// The state of a position before any move is tried.
#[derive(Clone, Copy, Debug)]
pub(super) enum Verdict {
    /// The mover wins by playing here.
    Won(Value, Cell),
    /// The opponent's five cannot be stopped.
    Lost(Value),
    /// The opponent threatens five, and only these moves stop it.
    MustBlock(Blocks),
    /// Nothing is decided.
    Open,
}

/// A threat that leaves the mover only a few quiet moves, besides any fours.
pub(super) struct Threat {
    pub(super) defences: CellSet,
    /// The value of every other move.
    pub(super) if_ignored: Value,
}

impl SearchBoard {
    #[inline]
    pub(super) fn verdict(&self) -> Verdict {
        let (flags, us) = (self.flags(), self.mover());
        if flags.has(!us, Rank::Five) && !flags.has(us, Rank::Five) {
            let blocks = flags.blocks(!us);
            return match blocks.iter().next() {
                Some(_) => Verdict::MustBlock(blocks),
                None if self.is_in_time(2) => Verdict::Lost(Value::loss_at(self.ply() + 2)),
                None => Verdict::Open,
            };
        }
        match self.static_win().filter(|&(plies, _)| self.is_in_time(plies)) {
            Some((plies, cell)) => Verdict::Won(Value::win_at(self.ply() + plies), cell),
            None => Verdict::Open,
        }
    }

    /// The plies to a sure five and the first move, given that the opponent has no five to play.
    #[inline]
    fn static_win(&self) -> Option<(usize, Cell)> {
        let (flags, us) = (self.flags(), self.mover());
        let find = |rank, plies, sure: &dyn Fn(Cell) -> bool| {
            let cell = flags.has(us, rank).then(|| flags.ranked(us, rank).find(|&cell| sure(cell)));
            Some((plies, cell??))
        };
        // A double three is too slow against any four. One of Black's fouls counts as a four here,
        // since the attacking stone may cut one of its lines and leave it legal.
        let unanswerable =
            |_| !flags.rule().restricts(us) && !flags.has_four(!us) && !flags.has(!us, Rank::Foul);
        find(Rank::Five, 1, &|_| true)
            .or_else(|| find(Rank::WinningFour, 3, &|cell| !flags.is_forbidden(cell, us)))
            .or_else(|| find(Rank::FourThree, 5, &|cell| flags.is_sure_four_three(cell, us)))
            .or_else(|| find(Rank::DoubleThree, 5, &unanswerable))
    }

    /// Whether the opponent has an open three, or two fours to make at once.
    pub(super) fn faces_open_three(&self) -> bool {
        self.flags().has(!self.mover(), Rank::WinningFour)
    }

    /// The moves worth trying: under a threat its defences and any fours, and otherwise all near a stone.
    pub(super) fn moves_under(&self, threat: Option<&Threat>) -> CellSet {
        let Some(threat) = threat else { return self.candidates() };
        let mut cells = threat.defences;
        if self.flags().has_four(self.mover()) {
            cells.extend(self.flags().fours(self.mover()));
        }
        cells
    }

    /// The opponent's fastest threat, in a position whose verdict is open.
    pub(super) fn threat(&self) -> Option<Threat> {
        let (flags, them) = (self.flags(), !self.mover());
        let (defences, plies) = if self.faces_open_three() {
            (flags.defences_to_winning_four(them)?, 4)
        } else if flags.has(them, Rank::FourThree) {
            (flags.defences_to_four_three(them)?, 6)
        } else {
            return None;
        };
        let if_ignored = Value::loss_at(self.ply() + plies);
        self.is_in_time(plies).then_some(Threat { defences, if_ignored })
    }
}
