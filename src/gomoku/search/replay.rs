//! Steps through recorded moves, to tell training which moves the search would choose among.

use super::board::SearchBoard;
use super::tactics::Verdict;
use super::value::MAX_PLY;
use crate::gomoku::flags::{Cell, CellSet};
use crate::gomoku::nnue::Bucket;
use crate::gomoku::{Point, Position};

/// What the search would ask of the network, in a position that the flags leave open.
pub(crate) struct Choices {
    pub(crate) bucket: Bucket,
    /// The defences to a threat, and the mover's fours. With no threat, every empty cell near a
    /// stone is a choice.
    pub(crate) under_threat: Option<CellSet>,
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
        Some(Choices {
            bucket: Bucket::of(self.0.flags(), self.0.mover()),
            under_threat: self.0.threat().map(|threat| self.0.moves_under(Some(&threat))),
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
