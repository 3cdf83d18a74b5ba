//! The commands that take thought: a move, analysis, balancing and swap2.

use super::board::StoneList;
use super::display::Display;
use super::{Gomoku, Task};
use crate::game::{Game, Outcome};
use crate::gomoku::opening::balance::{Target, balance};
use crate::gomoku::opening::swap2;
use crate::gomoku::{Point, Position, Scope, Size};
use crate::protocol::dialect::{Decision, FULL_BOARD, Refusal, game_over};
use crate::protocol::wire::{Reply, Wire};
use crate::search::{Limits, Report};

impl Gomoku {
    /// Plays the one or two stones that the task asks for.
    pub(super) fn play(
        &mut self,
        task: Task,
        limits: &Limits,
        say: &mut dyn FnMut(&str),
    ) -> Result<Decision, Refusal> {
        let mut board = self.board()?;
        let position = board.position(self.rule_flags());
        let (stones, message) = if let Some(report) = self.search(task, &position, limits, say) {
            let count = if let Task::Balance { stones, .. } = task { stones } else { 1 };
            (report.line().into_iter().take(count).collect(), self.describe(report, board.size()))
        } else {
            let us = position.side_to_move();
            let point = position.open_points(us).chain(position.open_points(!us)).next();
            (
                vec![point.ok_or(FULL_BOARD)?],
                game_over(position.outcome() == Some(Outcome::Win(us))),
            )
        };
        self.add_stones(&mut board, &stones)?;
        self.board = Some(board);
        self.has_just_moved = matches!(task, Task::Move);
        Ok(Decision { message, replies: vec![Position::write_moves(&stones)] })
    }

    fn search(
        &mut self,
        task: Task,
        position: &Position,
        limits: &Limits,
        say: &mut dyn FnMut(&str),
    ) -> Option<Report<Point>> {
        let mut excluded = &self.blocked[..];
        if !excluded.is_empty()
            && position.outcome().is_none()
            && position.open_points(position.side_to_move()).all(|point| excluded.contains(&point))
        {
            // The GUI waits for a move, whatever else it is told.
            say("MESSAGE every legal point is blocked, so the blocks are ignored for this move");
            excluded = &[];
        }
        // The user's blocks come first, and an analysis shows what the search itself finds.
        #[cfg(feature = "records")]
        let ruled_out =
            matches!((task, excluded), (Task::Move, [])).then(|| self.database.ruled_out(position));
        #[cfg(feature = "records")]
        let excluded = ruled_out.as_deref().unwrap_or(excluded);
        let mut detail = self.detail.unwrap_or_default();
        // It would take an `INFO` line for a move.
        let is_old_gui = detail.is_of_old_gui();
        detail.lines |= matches!(task, Task::Lines(_)) && !is_old_gui;
        // Only the GUI itself sends both. Its log would show the lines with letters not its own.
        detail.progress = !(self.detail.is_some() && self.has_shown_info);
        let mut display = Display::new(detail, say);
        let found = match task {
            Task::Balance { stones, chance } => {
                let target = Target { stones, chance, excluded };
                balance(&mut self.engine, position, target, limits, &mut self.rng)
                    .into_iter()
                    .collect()
            }
            Task::Move if excluded.is_empty() => {
                let show = |report: &_| display.show(std::slice::from_ref(report));
                self.engine.search_observed(position, limits, show).into_iter().collect()
            }
            _ => {
                let lines = if let Task::Lines(lines) = task { lines } else { 1 };
                let scope = Scope { lines, excluded };
                self.engine.search_lines(position, limits, scope, |lines| display.show(lines))
            }
        };
        display.show(&found);
        #[cfg(feature = "records")]
        if !matches!(task, Task::Balance { .. }) {
            self.database.store(position, &found, excluded);
        }
        if is_old_gui && matches!(task, Task::Lines(_)) {
            for (rank, line) in (1..).zip(&found) {
                let line = self.describe(line.clone(), position.size());
                say(&Reply::Message.with(format_args!("line {rank}: {line}")));
            }
        }
        found.into_iter().next()
    }

    pub(super) fn negotiate(&mut self, task: Task, limits: &Limits) -> Result<Decision, Refusal> {
        let mut board = self.board()?;
        let (position, placed) = (board.position(self.rule_flags()), board.stone_count());
        let answer = swap2::answer(&mut self.engine, &position, limits, &mut self.rng);
        let swap2::Answer { stones, report } = answer.ok_or("the game is already over")?;
        let question = if placed == 3 { "MESSAGE SWAP2 SWAP1" } else { "MESSAGE SWAP2 SWAP2" };
        let replies = match (task, &stones[..]) {
            (Task::Swap2, []) => vec![Reply::Swap.to_string()],
            (Task::Swap2, _) => vec![Position::write_moves(&stones)],
            (_, []) => vec![format!("{question} YES")],
            (_, [_]) => vec![format!("{question} NO")],
            _ => (placed + 1..)
                .zip(&stones)
                .map(|(number, Point { x, y })| format!("MESSAGE SWAP2 MOVE{number} {x} {y}"))
                .collect(),
        };
        match (task, stones.len()) {
            (_, 0) => board.swap_colours(),
            // Yixin-Board is told only the colour, and asks for the move afterwards.
            (Task::YixinSwap2, 1) => {}
            (_, 1) => self.add_stones(&mut board, &stones)?,
            _ => {
                self.add_stones(&mut board, &stones)?;
                board.leave_colours_open();
            }
        }
        let message = self.describe(report, board.size());
        self.board = Some(board);
        Ok(Decision { message, replies })
    }

    fn add_stones(&self, board: &mut StoneList, stones: &[Point]) -> Result<(), Refusal> {
        stones.iter().try_for_each(|&stone| board.play(stone, self.rule_flags()))
    }

    /// Yixin-Board sends the row first and labels rows from the bottom, so its names differ.
    fn describe(&self, report: Report<Point>, size: Size) -> String {
        let label = |point: Point| Point::new(point.y, size.width() - 1 - point.x);
        if self.is_yixin_board() { report.map_moves(label) } else { report }.to_string()
    }
}
