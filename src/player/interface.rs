//! What a player is asked, and what it may answer.

use crate::game::{Game, Outcome, Side};
use crate::gomoku::opening::{Action, Opening};
use crate::record::{Ending, Reason};
use crate::search::{Limits, Report, Score};
use std::fmt;

/// Sees a player's reports while it thinks.
pub type Observer<'a, M> = &'a mut dyn FnMut(&Report<M>);

/// Anything that chooses moves: a search, a process or a person.
///
/// A player is given the whole position each time, so moves can be taken back between its turns.
pub trait Player<G: Game> {
    /// Gets ready for a game from `start`, off the clock. A player that uses chance takes it from
    /// `seed`, so that the game can be repeated.
    ///
    /// # Errors
    /// If it cannot play this game.
    fn new_game(&mut self, start: &G, seed: u64) -> Result<(), Forfeit> {
        let _ = (start, seed);
        Ok(())
    }

    /// Chooses a move in a game that is not over. Once another thread raises `limits.stop`, it
    /// should return soon: with its best move so far, or with an error, which then costs nothing.
    ///
    /// # Errors
    /// If it gives up the game, or has broken down.
    fn choose(
        &mut self,
        position: &G,
        limits: &Limits,
        observe: Observer<G::Move>,
    ) -> Result<Choice<G::Move>, Forfeit>;

    /// Takes its part in a swap2 opening, with none, three or five stones on the board. By default
    /// it places the three stones that it would choose, and swaps if it rates its move below zero.
    ///
    /// # Errors
    /// As for [`choose`](Self::choose).
    fn swap2(&mut self, position: &G, limits: &Limits) -> Result<Swap2<G::Move>, Forfeit> {
        if !position.moves().is_empty() {
            let Choice { chosen, score } = self.choose(position, limits, &mut |_| {})?;
            let is_worse = matches!(score, Some(Score::Estimate(..0) | Score::Loss(_)));
            return Ok(if is_worse { Swap2::Swap } else { Swap2::Place(vec![chosen]) });
        }
        let turn_time = limits.turn_time.map(|time| time / 3);
        let share = Limits { turn_time, started: None, ..limits.clone() };
        let mut position = position.clone();
        for _ in 0..3 {
            let choice = self.choose(&position, &share, &mut |_| {})?;
            position.play(choice.chosen).map_err(|cause| Forfeit::new(Reason::Illegal, cause))?;
        }
        Ok(Swap2::Place(position.moves().to_vec()))
    }

    /// Takes one or more steps of its turn under any opening rule. `position` has the opening's
    /// stones. Only the crate's own players can.
    #[doc(hidden)]
    fn opening_turn(
        &mut self,
        opening: &Opening,
        position: &G,
        limits: &Limits,
    ) -> Result<Vec<Action>, Forfeit> {
        let _ = (position, limits);
        Err(Forfeit::new(Reason::Protocol, format!("it does not know {}", opening.rule())))
    }

    /// What was said to and by the player in this game, to explain a fault.
    fn transcript(&self) -> Vec<String> {
        Vec::new()
    }
}

/// A player's move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice<M> {
    /// The move.
    pub chosen: M,
    /// Its worth to the player, if the player has a view.
    pub score: Option<Score>,
}

impl<M> Choice<M> {
    /// A move with no score.
    pub fn new(chosen: M) -> Self {
        Self { chosen, score: None }
    }

    /// An engine's answer, which is `None` in a finished game.
    pub(super) fn searched(report: Option<Report<M>>) -> Result<Self, Forfeit> {
        report.map(Self::from).ok_or_else(Forfeit::game_over)
    }
}

impl<M> From<Report<M>> for Choice<M> {
    fn from(report: Report<M>) -> Self {
        Self { chosen: report.best_move, score: Some(report.score) }
    }
}

/// An answer in a swap2 opening.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Swap2<M> {
    /// Takes Black, so that the opponent moves next.
    Swap,
    /// Places stones: three to begin with, one to take White, or two to pass the choice back.
    Place(Vec<M>),
}

/// Why a player loses a game without a move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}: {detail}")]
#[non_exhaustive]
pub struct Forfeit {
    /// The kind of loss.
    pub reason: Reason,
    /// What happened, in words.
    pub detail: String,
}

impl Forfeit {
    /// A forfeit, explained by `detail`.
    pub fn new(reason: Reason, detail: impl fmt::Display) -> Self {
        Self { reason, detail: detail.to_string() }
    }

    /// The end of the game in which `loser` forfeits.
    pub fn by(self, loser: Side) -> Ending {
        Ending { outcome: Outcome::Win(!loser), reason: self.reason, detail: self.detail }
    }

    pub(super) fn illegal(played: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self::new(Reason::Illegal, format!("played {played}: {cause}"))
    }

    pub(super) fn game_over() -> Self {
        Self::new(Reason::Illegal, "there is no move in a game that is over")
    }
}
