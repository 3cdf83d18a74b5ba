//! One game in memory.

use super::{Ending, PartOf};
use crate::game::{Game, Side};
use crate::gomoku::opening::Opening;
use crate::search::Score;
use crate::{connect4, gomoku};
use std::time::Duration;

/// What is known about a move, besides where it went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// How long its player thought. Files keep whole milliseconds.
    pub time: Option<Duration>,
    /// Its worth to its player, as that player reported it.
    pub score: Option<Score>,
}

impl Note {
    /// A thinking time, with no score.
    pub fn timed(time: Duration) -> Self {
        Self { time: Some(time), score: None }
    }
}

/// A game, finished or not. Every move in it was accepted by the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record<G> {
    /// The players' names, indexed by [`Side`]. A name that is not known is empty.
    pub players: [String; 2],
    position: G,
    /// One for each of the position's moves.
    notes: Vec<Note>,
    opening: usize,
    /// How the first moves came about, if the game has an opening rule.
    pub(super) ruled: Option<Box<Opening>>,
    declared: Option<Ending>,
    pub(crate) part_of: PartOf,
}

impl<G: Game> Record<G> {
    /// A game that begins from `position`. The moves that led there are its opening.
    pub fn new(position: G) -> Self {
        let opening = position.moves().len();
        let notes = vec![Note::default(); opening];
        let (players, part_of) = Default::default();
        Self { players, position, notes, opening, ruled: None, declared: None, part_of }
    }

    /// The position after the last move.
    pub fn position(&self) -> &G {
        &self.position
    }

    /// The position after the first `moves` moves, the opening's among them.
    pub fn position_after(&self, moves: usize) -> G {
        let mut position = self.position.clone();
        while position.moves().len() > moves {
            position.undo();
        }
        position
    }

    /// Every move, the opening included, with the side that played it.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = (Side, G::Move, Note)> {
        let (next, count) = (self.position.side_to_move(), self.notes.len());
        let moves = self.position.moves().iter().zip(&self.notes).enumerate();
        moves.map(move |(index, (&played, &note))| {
            (if (count - index) % 2 == 0 { next } else { !next }, played, note)
        })
    }

    /// How many of the first moves were given, and not chosen by the players.
    pub fn opening_length(&self) -> usize {
        self.opening
    }

    /// The sum of one side's thinking times, with those of its player's steps in an opening rule.
    pub fn time_spent(&self, side: Side) -> Duration {
        let latest = usize::from(side == self.position.side_to_move());
        let times = self.notes.iter().rev().skip(latest).step_by(2).filter_map(|note| note.time);
        times.chain(self.opening_times(side)).fold(Duration::ZERO, Duration::saturating_add)
    }

    /// Adds a move, and withdraws any ending that was [`declare`](Self::declare)d.
    ///
    /// # Errors
    /// If the move cannot be played. The record is then unchanged.
    pub fn play(&mut self, next: G::Move, note: Note) -> Result<(), G::Error> {
        self.position.play(next)?;
        self.notes.push(note);
        // A move that is made outside the opening rule leaves it behind.
        self.ruled.take_if(|opening| opening.step().is_some());
        self.declared = None;
        Ok(())
    }

    /// Takes back the last move, and with it any ending.
    pub fn undo(&mut self) -> Option<(G::Move, Note)> {
        let undone = self.position.undo().zip(self.notes.pop())?;
        self.opening = self.opening.min(self.notes.len());
        while self.ruled.as_ref().is_some_and(|it| it.position().moves().len() > self.notes.len()) {
            self.undo_step();
        }
        self.declared = None;
        Some(undone)
    }

    /// Ends the game for a reason that the board does not show, such as a timeout.
    pub fn declare(&mut self, ending: Ending) {
        self.declared =
            Some(ending).filter(|e| Some(e) != Ending::on_board(&self.position).as_ref());
    }

    /// Counts every move so far as given.
    pub(crate) fn end_opening(&mut self) {
        self.opening = self.notes.len();
    }

    pub(crate) fn withdraw_ending(&mut self) {
        self.declared = None;
    }

    pub(crate) fn forget_times(&mut self) {
        self.notes.iter_mut().for_each(|note| note.time = None);
    }

    /// How the game ended: as declared, or else as the board shows.
    pub fn ending(&self) -> Option<Ending> {
        self.declared.clone().or_else(|| Ending::on_board(&self.position))
    }
}

/// A record of either game.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::From)]
pub enum AnyRecord {
    /// Gomoku, under any rule.
    Gomoku(Record<gomoku::Position>),
    /// Connect Four.
    Connect4(Record<connect4::Position>),
}

/// Runs generic code on the record inside an [`AnyRecord`], whichever game it is of.
macro_rules! with_record {
    ($any:expr, |$record:ident| $body:expr) => {
        match $any {
            $crate::record::AnyRecord::Gomoku($record) => $body,
            $crate::record::AnyRecord::Connect4($record) => $body,
        }
    };
}
pub(crate) use with_record;
