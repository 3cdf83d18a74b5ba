//! Puts the state of a game into words.

use super::state::State;
use super::{Session, Waiting};
use crate::game::{Outcome, Side};
use crate::notation::printable;
use crate::record::{Ending, Reason};
use crate::text::games::{BoardGame, evaluation};
use crate::text::grid::Content;
use crate::text::turn::Turn;
use crate::text::view::{SideView, View, minutes};
use std::time::Duration;

fn seconds(time: Option<Duration>) -> String {
    time.map_or_else(|| "-".into(), |time| format!("{:.1}s", time.as_secs_f64()))
}

impl<G: BoardGame> State<G> {
    pub(super) fn describe(&self) -> View {
        let position = self.shown_position();
        let mut grid = position.grid(self.shows_threats);
        if self.shows_numbers {
            grid.number_stones(position.played_spots());
        }
        if let Some(spot) = self.hint {
            grid.at_mut(spot).content = Content::Hint;
        }
        let colours = G::KIND.colours();
        let moves = (1..).zip(self.record.moves()).map(|(number, (side, played, note))| {
            let (colour, played, time) = (colours[side], played.to_string(), seconds(note.time));
            format!("{number:>3}. {colour:<5} {played:<3} {time:>7}")
        });
        let thought = self.thought.as_ref().map(|(side, report)| {
            let score = evaluation(report.score, [colours[*side], colours[!*side]]);
            format!("depth {}: {score}", report.depth)
        });
        View {
            title: position.title(),
            grid,
            sides: Side::BOTH.map(|side| SideView {
                colour: colours[side],
                name: self.record.players[side].clone(),
                stones: position.stones_text(side),
                clock: self.clock(side),
            }),
            to_move: (!self.is_over()).then(|| self.mover()),
            moves: moves.collect(),
            shown: position.moves().len(),
            status: self.status(),
            thought,
        }
    }

    /// The time used, or where there is a limit, the time left.
    fn clock(&self, side: Side) -> String {
        let on_move = side == self.mover() && !self.is_over();
        let running =
            self.used_before_pause + self.turn.as_ref().map_or(Duration::ZERO, Turn::elapsed);
        let running = if on_move { running } else { Duration::ZERO };
        let (used, setup) = (self.record.time_spent(side) + running, &self.context.setup);
        let left = |limit: Duration, used| {
            minutes(limit.saturating_sub(used) + Duration::from_millis(999))
        };
        let whole = setup
            .game_time
            .map_or_else(|| minutes(used), |limit| format!("{} left", left(limit, used)));
        match setup.turn_time.filter(|_| on_move) {
            Some(limit) => format!("{whole}, move in {}", left(limit, running)),
            None => whole,
        }
    }

    /// Such as "black (Ann)".
    fn player(&self, side: Side) -> String {
        format!("{} ({})", G::KIND.colours()[side], self.record.players[side])
    }

    fn status(&self) -> String {
        if let Some(reviewing) = &self.reviewing {
            return reviewing.status();
        }
        let mover = self.player(self.mover());
        match (self.shown, self.record.ending(), self.waiting()) {
            (Some(shown), ..) => format!("After move {shown} of {}", self.record.moves().len()),
            (_, Some(ending), _) => self.explain(&ending),
            (.., Waiting::Nothing) => format!("Paused, {mover} to move; type resume"),
            (.., Waiting::Person) => format!("{mover} to move"),
            (.., Waiting::Computer) => format!("{mover} is thinking"),
        }
    }

    fn explain(&self, ending: &Ending) -> String {
        let Outcome::Win(winner) = ending.outcome else { return "The game is a draw".into() };
        let loser = G::KIND.colours()[!winner];
        let how = match ending.reason {
            Reason::Line | Reason::Unstated => String::new(),
            Reason::Resign => format!(": {loser} resigned"),
            Reason::Adjudicated => " by adjudication".into(),
            Reason::Timeout => format!(": {loser} ran out of time"),
            Reason::Foul => format!(": {loser} played a forbidden point"),
            reason => format!(": {loser} forfeits ({reason}: {})", printable(&ending.detail)),
        };
        format!("{} wins{how}", self.player(winner))
    }

    pub(super) fn describe_last_move(&self) -> String {
        let describe = |(side, played, note): (Side, G::Move, crate::record::Note)| {
            format!("{} plays {played} in {}", self.player(side), seconds(note.time))
        };
        self.record.moves().last().map(describe).unwrap_or_default()
    }

    /// The line that scripts look for. Where both have one name, the colour tells them apart.
    pub(super) fn result_line(&self, ending: &Ending) -> String {
        let names = &self.record.players;
        match ending.outcome {
            Outcome::Draw => "Result: draw".into(),
            Outcome::Win(side) if names[0] == names[1] => {
                format!("Result: {} wins", G::KIND.colours()[side])
            }
            Outcome::Win(side) => format!("Result: {} wins", names[side]),
        }
    }
}
