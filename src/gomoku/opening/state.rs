//! An opening in progress: the referee of an opening rule.
//!
//! Colours change hands, so players are known by their seats. The first seat begins as Black.

use super::symmetry::Symmetries;
use super::{Action, Branch, OpeningRule, Region, Step};
use crate::game::{Game, Side};
use crate::gomoku::{MoveError, Point, Position, WHITE};
use crate::notation::moves::strings;
use std::ops::RangeInclusive;
use std::time::Duration;

/// An action that was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Taken {
    pub(crate) seat: Side,
    pub(crate) action: Action,
    /// Of actions that were chosen together, the first has the time for all.
    pub(crate) time: Option<Duration>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    rule: OpeningRule,
    position: Position,
    /// Those still to come.
    steps: &'static [Step],
    history: Vec<Taken>,
}

impl Opening {
    /// Begins on a board like this one, but empty.
    pub(crate) fn new(rule: OpeningRule, board: &Position) -> Result<Self, String> {
        rule.check(board.size(), board.rule())?;
        let position = Position::new(board.size(), board.rule());
        Ok(Self { rule, position, steps: rule.steps(), history: Vec::new() })
    }

    pub(crate) fn rule(&self) -> OpeningRule {
        self.rule
    }

    /// The stones so far. Offers are not among them.
    pub(crate) fn position(&self) -> &Position {
        &self.position
    }

    pub(crate) fn history(&self) -> &[Taken] {
        &self.history
    }

    fn actions(&self) -> impl Iterator<Item = Action> {
        self.history.iter().map(|taken| taken.action)
    }

    /// What is to be done now, until the opening is over. A reply is an ordinary placement.
    pub(crate) fn step(&self) -> Option<Step> {
        let step = *self.steps.first()?;
        Some(if step == Step::Reply { Step::Place(WHITE, Region::Anywhere) } else { step })
    }

    pub(crate) fn is_swapped(&self) -> bool {
        self.actions().filter(|&action| action == Action::Swap).count() % 2 == 1
    }

    /// The seat that now holds a colour.
    pub(crate) fn seat_of(&self, colour: Side) -> Side {
        if self.is_swapped() { !colour } else { colour }
    }

    pub(crate) fn seat_to_act(&self) -> Option<Side> {
        self.step().map(|step| self.seat_of(step.colour()))
    }

    /// The fifth moves that have been offered, the one that was kept among them.
    pub(crate) fn offers(&self) -> Vec<Point> {
        let offer = |action| if let Action::Offer(point) = action { Some(point) } else { None };
        self.actions().filter_map(offer).collect()
    }

    /// How many fifth moves may yet have to be offered, if any may. Under Taraguchi-10 that is any
    /// number up to ten, in effect, since Black can pick one that is even instead.
    pub(crate) fn fifth_moves(&self) -> Option<RangeInclusive<usize>> {
        let declared = self.actions().find_map(|action| match action {
            Action::Declare(count) => Some(count),
            _ => None,
        });
        self.steps.iter().find_map(|step| match *step {
            Step::Declare(_, most) => Some(1..=most),
            Step::Offer(fixed) => fixed.or(declared).map(|count| count..=count),
            Step::SwapOr(_, Branch::OfferTen, _) => Some(1..=10),
            _ => None,
        })
    }

    /// How many stones the player has still to place in this turn.
    pub(crate) fn stones_due(&self) -> usize {
        self.rest_of_turn().filter(|step| matches!(step, Step::Place(..))).count()
    }

    /// Whether the opponent may swap once this turn's stones are placed and its number is declared.
    pub(crate) fn swap_follows(&self) -> bool {
        self.steps.get(self.rest_of_turn().count()).is_some_and(|step| step.is_swap())
    }

    fn rest_of_turn(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().take_while(|step| {
            matches!(step, Step::Place(..) | Step::Declare(..))
                && step.colour() == self.steps[0].colour()
        })
    }

    /// Every action that is allowed now.
    pub(crate) fn options(&self) -> Vec<Action> {
        let points = || self.position.empty_points();
        let mut actions = match self.step() {
            None | Some(Step::Reply) => Vec::new(),
            Some(Step::Place(..)) => points().map(Action::Place).collect(),
            Some(Step::Swap(_)) => vec![Action::Swap, Action::Stay],
            Some(Step::SwapOr(_, branch, _)) => {
                vec![Action::Swap, Action::Stay, Action::Branch(branch)]
            }
            Some(Step::Declare(_, most)) => (1..=most).map(Action::Declare).collect(),
            Some(Step::Offer(_)) => points().map(Action::Offer).collect(),
            Some(Step::Keep) => self.offers().into_iter().map(Action::Keep).collect(),
        };
        actions.retain(|&action| self.steps_after(action).is_ok());
        actions
    }

    /// The step in words, as an order to its player. It is empty once the opening is over.
    pub(crate) fn instruction(&self) -> String {
        let Some(step) = self.step() else { return String::new() };
        let colours = ["black", "white"];
        let (own, other) = (colours[step.colour()], colours[!step.colour()]);
        let fifths = self.fifth_moves().filter(|counts| counts.start() == counts.end());
        let fifths = fifths.map(|counts| *counts.end());
        match step {
            Step::Place(_, region) => {
                let (number, colour) =
                    (self.position.moves().len() + 1, self.position.side_to_move());
                let region = region.describe(self.position.size());
                format!("place stone {number}, {}, {region}", colours[colour])
            }
            Step::Swap(_) | Step::Reply => {
                let due = fifths.map(|count| format!("; black is to offer {count}"));
                format!("swap to take {other}, or stay {own}{}", due.unwrap_or_default())
            }
            Step::SwapOr(_, branch, _) => {
                let rest = match branch {
                    Branch::AddTwo => "stones and let the opponent choose",
                    Branch::OfferTen => "fifth moves as black",
                };
                format!("swap to take {other}, stay {own}, or {branch} {rest}")
            }
            Step::Declare(_, most) => {
                format!("declare how many fifth moves black must offer, 1 to {most}")
            }
            Step::Offer(_) => {
                let (number, all) = (self.offers().len() + 1, fifths.unwrap_or_default());
                format!("offer fifth move {number} of {all}; no two may be symmetric")
            }
            Step::Keep => {
                format!("keep one of the fifth moves: {}", strings(&self.offers()).join(", "))
            }
        }
    }

    /// Takes an action for the player whose step it is, or says why not.
    pub(crate) fn act(&mut self, action: Action, time: Option<Duration>) -> Result<(), String> {
        let seat = self.seat_to_act().ok_or("the opening is over")?;
        let steps = self.steps_after(action)?;
        if let Some(point) = action.stone() {
            self.position.play(point).map_err(|cause| cause.to_string())?;
        }
        self.steps = steps;
        self.history.push(Taken { seat, action, time });
        if self.steps.first() == Some(&Step::Reply) && self.seat_to_act() != Some(seat) {
            self.steps = &self.steps[1..];
        }
        Ok(())
    }

    /// The opening after some actions, which must all be one player's.
    pub(crate) fn after(
        &self,
        actions: &[Action],
        mut time: Option<Duration>,
    ) -> Result<Self, String> {
        let mut next = self.clone();
        for &action in actions {
            if next.seat_to_act() != self.seat_to_act() {
                return Err(format!("the turn is over before \"{action}\""));
            }
            next.act(action, time.take())?;
        }
        Ok(next)
    }

    /// Takes back the last action, and returns it.
    pub(crate) fn undo(&mut self) -> Option<Action> {
        let undone = self.history.pop()?;
        self.position = Position::new(self.position.size(), self.position.rule());
        self.steps = self.rule.steps();
        for Taken { action, time, .. } in std::mem::take(&mut self.history) {
            self.act(action, time).expect("it was allowed before");
        }
        Some(undone.action)
    }

    /// The steps that would follow an action, or why it is not allowed.
    fn steps_after(&self, action: Action) -> Result<&'static [Step], String> {
        let (size, steps) = (self.position.size(), self.steps);
        match (self.step().ok_or("the opening is over")?, action) {
            (Step::Place(_, region), Action::Place(point)) => {
                self.check_vacant(point)?;
                if !region.contains(size, point) {
                    let number = self.position.moves().len() + 1;
                    return Err(format!("stone {number} must be {}", region.describe(size)));
                }
            }
            (Step::Swap(_) | Step::SwapOr(..), Action::Swap | Action::Stay) => {}
            (Step::SwapOr(_, open, steps), Action::Branch(taken)) if taken == open => {
                return Ok(steps);
            }
            (Step::Declare(_, most), Action::Declare(count)) if (1..=most).contains(&count) => {}
            (Step::Offer(_), Action::Offer(point)) => {
                self.check_offer(point)?;
                if self.fifth_moves().is_some_and(|due| self.offers().len() + 1 < *due.end()) {
                    return Ok(steps);
                }
            }
            (Step::Keep, Action::Keep(point)) if self.offers().contains(&point) => {}
            _ => return Err(format!("the step now is to {}", self.instruction())),
        }
        Ok(&steps[1..])
    }

    fn check_vacant(&self, point: Point) -> Result<(), String> {
        match self.position.stone_at(point) {
            _ if !self.position.size().contains(point) => {
                Err(MoveError::OffBoard(point).to_string())
            }
            Some(_) => Err(MoveError::Occupied(point).to_string()),
            None => Ok(()),
        }
    }

    fn check_offer(&self, point: Point) -> Result<(), String> {
        self.check_vacant(point)?;
        let offers = self.offers();
        if offers.contains(&point) {
            return Err(format!("{point} is already offered"));
        }
        let twin =
            Symmetries::of_board(&self.position).images(point).find(|it| offers.contains(it));
        twin.map_or(Ok(()), |twin| {
            Err(format!("{point} is symmetric to {twin}, which is already offered"))
        })
    }
}
