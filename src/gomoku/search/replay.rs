//! Steps through recorded moves, to tell training which moves the search would choose among.

use super::board::SearchBoard;
use super::tactics::Verdict;
use super::value::MAX_PLY;
use crate::gomoku::flags::{Cell, CellSet};
use crate::gomoku::{Point, Position};

/// The moves that the search would try in a position that the flags leave open.
pub(crate) enum Choices {
    /// Every empty cell near a stone.
    Candidates,
    /// The defences to a threat, and the mover's fours.
    UnderThreat(CellSet),
}

pub(crate) struct Replay(SearchBoard);

impl Replay {
    /// How many moves can be [played](Self::play), and how many more a branch can have.
    pub(crate) const ROOM: usize = MAX_PLY / 2 - 1;

    pub(crate) fn new(position: &Position) -> Self {
        Self(SearchBoard::new(position))
    }

    /// Plays a move that the rules have accepted.
    pub(crate) fn play(&mut self, point: Point) {
        self.0.play(point.into());
    }

    /// `None` if the flags decide the move, so that the network is never asked.
    pub(crate) fn choices(&self) -> Option<Choices> {
        let Verdict::Open = self.0.verdict() else { return None };
        Some(match self.0.threat() {
            None => Choices::Candidates,
            threat => Choices::UnderThreat(self.0.moves_under(threat.as_ref())),
        })
    }

    /// The choices at the end of a branch, or `None` if no search could have labelled it.
    pub(crate) fn choices_after(&mut self, branch: &[Cell]) -> Option<Choices> {
        let start = self.0.ply();
        let is_playable = branch.len() <= Self::ROOM
            && branch.iter().all(|&cell| {
                let goes_on = matches!(self.0.verdict(), Verdict::Open | Verdict::MustBlock(_));
                (goes_on && self.0.empty().contains(cell)).then(|| self.0.play(cell)).is_some()
            });
        let choices = is_playable.then(|| self.choices()).flatten();
        while self.0.ply() > start {
            self.0.undo();
        }
        choices
    }
}
