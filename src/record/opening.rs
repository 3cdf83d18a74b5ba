//! A record's way through an opening rule. Its stones count as given moves, and its players are
//! always those who now hold the colours.

use super::{MaybeGomoku, Record};
use crate::game::{Game, Side};
use crate::gomoku::opening::{Action, Opening, OpeningRule, Step, Taken};
use crate::record::Note;
use std::time::Duration;

impl<G: Game> Record<G> {
    /// The opening, finished or not, if the game has an opening rule.
    pub(crate) fn ruled_opening(&self) -> Option<&Opening> {
        self.ruled.as_deref()
    }

    pub(crate) fn unfinished_opening(&self) -> Option<&Opening> {
        self.ruled_opening().filter(|opening| opening.step().is_some())
    }

    /// The seat that holds a colour, and equally the colour that a seat holds.
    pub(crate) fn seat_of(&self, colour: Side) -> Side {
        self.ruled_opening().map_or(colour, |opening| opening.seat_of(colour))
    }

    /// The colour whose holder must move, or take a step of the opening.
    pub(crate) fn side_to_act(&self) -> Side {
        let step = self.ruled_opening().and_then(Opening::step);
        step.map_or(self.position().side_to_move(), Step::colour)
    }

    /// The times of the turns that the holder of a colour took in the opening.
    pub(crate) fn opening_times(&self, colour: Side) -> impl Iterator<Item = Duration> {
        let (seat, history) = (self.seat_of(colour), self.ruled_opening().map(Opening::history));
        let own = move |taken: &Taken| taken.time.filter(|_| taken.seat == seat);
        history.unwrap_or_default().iter().filter_map(own)
    }

    /// Takes back the last move or step, and returns whether there was one.
    pub(crate) fn take_back(&mut self) -> bool {
        let last =
            self.ruled_opening().filter(|it| it.position().moves().len() == self.moves().len());
        match last.and_then(|opening| opening.history().last()) {
            Some(taken) if taken.action.stone().is_none() => {
                self.withdraw_ending();
                self.undo_step();
                true
            }
            _ => self.undo().is_some(),
        }
    }

    /// Takes back the opening's last action, but not its stone.
    pub(super) fn undo_step(&mut self) {
        if self.ruled.as_mut().and_then(|opening| opening.undo()) == Some(Action::Swap) {
            self.players.reverse();
        }
    }
}

impl<G: MaybeGomoku> Record<G> {
    /// Puts a game that has no stones under an opening rule.
    pub(crate) fn begin_opening(&mut self, rule: OpeningRule) -> Result<(), String> {
        let board = self.position().as_gomoku().ok_or("opening rules are for Gomoku only")?;
        self.adopt_opening(Opening::new(rule, board)?)
    }

    /// Says how the game's first moves came about. The players are left as they are.
    pub(crate) fn adopt_opening(&mut self, opening: Opening) -> Result<(), String> {
        let stones =
            if opening.step().is_some() { usize::MAX } else { opening.position().moves().len() };
        if self.position_after(stones).as_gomoku() != Some(opening.position()) {
            return Err("the steps of the opening do not lead to these moves".into());
        }
        self.ruled = Some(Box::new(opening));
        Ok(())
    }

    /// Takes all of one player's actions, or none and says why.
    pub(crate) fn take_steps(&mut self, actions: &[Action], time: Duration) -> Result<(), String> {
        let before = self.ruled_opening().ok_or("the game has no opening rule")?;
        let after = before.after(actions, Some(time))?;
        if after.is_swapped() != before.is_swapped() {
            self.players.reverse();
        }
        for stone in actions.iter().filter_map(|action| G::from_point(action.stone()?)) {
            self.play(stone, Note::default()).expect("the opening has the same board");
        }
        self.end_opening();
        self.ruled = Some(Box::new(after));
        Ok(())
    }

    /// The game as far as the engine's tools can follow it, which is up to its first pass.
    pub(crate) fn before_any_pass(&self) -> Self {
        let mut record = self.clone();
        while record.moves().any(|(_, played, _)| G::stone(played).is_none()) {
            record.undo();
        }
        record
    }
}
