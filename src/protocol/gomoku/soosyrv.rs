//! Yixin-Board's commands for Soosyrv-8. Each brings all the stones, so nothing is kept between them.

use super::board::each_line;
use super::{Gomoku, Response, Task};
use crate::game::Game;
use crate::gomoku::opening::{Action, Opening, OpeningRule, strategy};
use crate::gomoku::{Point, Position, Rule};
use crate::protocol::dialect::{Decision, Refusal, exactly};
use crate::protocol::wire::{Keyword, soosyrv};
use crate::search::Limits;

/// A command, with its opening brought to the step that it asks for.
#[derive(Clone, Debug)]
pub(super) struct Question {
    keyword: Keyword,
    opening: Opening,
    /// The GUI does not check a person's offers for symmetry, so they are taken as they come.
    offers: Vec<Point>,
}

impl Gomoku {
    /// If the command takes a count, that is the first of the `lines`.
    pub(super) fn ask_for_soosyrv_step(
        &mut self,
        keyword: Keyword,
        lines: &[Vec<i64>],
    ) -> Result<Response, Refusal> {
        let board = self.board()?;
        let (count, lines) = match lines.split_first().filter(|_| keyword.takes_a_count()) {
            Some((count, lines)) => {
                (exactly::<1>(count, format_args!("{keyword} n"))?[0] as usize, lines)
            }
            None => (1, lines),
        };
        let mut stones = Vec::new();
        each_line(lines, |numbers| {
            board.point(exactly(numbers, "x,y")?).map(|it| stones.push(it))
        })?;
        // The swaps so far make no difference to the position, so they count as declined.
        let (needed, rest): (usize, &[Action]) = match keyword {
            Keyword::YxSoosorvStep1 => (0, &[]),
            Keyword::YxSoosorvStep2 => (3, &[]),
            Keyword::YxSoosorvStep3 => (3, &[Action::Stay]),
            Keyword::YxSoosorvStep5 => (4, &[Action::Declare(count), Action::Stay]),
            _ => (4, &[Action::Declare(count)]),
        };
        let keeps = keyword == Keyword::YxSoosorvStep6;
        if stones.len() < needed || (stones.len() > needed) != keeps {
            let more = if keeps { " and the offers" } else { "" };
            return Err(format!("takes {needed} stones{more}, not {}", stones.len()));
        }
        let offers = stones.split_off(needed);
        if (0..offers.len())
            .any(|it| stones.contains(&offers[it]) || offers[..it].contains(&offers[it]))
        {
            return Err("offers a point that is taken".into());
        }
        let mut actions: Vec<_> = stones.into_iter().map(Action::Place).collect();
        if needed == 4 {
            actions.insert(3, Action::Stay);
        }
        let mut opening =
            Opening::new(OpeningRule::Soosyrv8, &Position::new(board.size(), Rule::Renju))?;
        actions.iter().chain(rest).try_for_each(|&action| opening.act(action, None))?;
        self.question = Some(Question { keyword, opening, offers });
        Ok(Response::Think(Task::Soosyrv))
    }

    pub(super) fn answer_soosyrv(&mut self, limits: &Limits) -> Result<Decision, Refusal> {
        let Question { keyword, opening, offers } =
            &self.question.take().ok_or("nothing was asked")?;
        let plan = if offers.is_empty() {
            strategy::plan(&mut self.engine, opening, limits, &mut self.rng)
        } else {
            strategy::keep(&mut self.engine, opening.position(), offers, limits, &mut self.rng)
        };
        self.has_just_moved = false;
        let stones = opening.position().moves().len();
        let chance = plan.chance.map(|it| format!(": black's chance is {:.0}%", 100.0 * it));
        let message = format!("soosyrv-8 after {stones} stones{}", chance.unwrap_or_default());
        Ok(Decision { message, replies: soosyrv::replies(*keyword, &plan.actions) })
    }
}
