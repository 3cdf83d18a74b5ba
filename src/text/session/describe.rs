//! Puts the state of a game into words.

use super::state::State;
use super::{Session, Waiting};
use crate::game::{Outcome, Side};
use crate::gomoku::Rule;
use crate::gomoku::opening::Opening;
use crate::notation::printable;
use crate::record::{Ending, Reason};
use crate::text::games::{BoardGame, evaluation};
use crate::text::turn::Turn;
use crate::text::view::{Banner, Mood, SideView, View, minutes};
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
        self.mark_step(&mut grid);
        self.hint.iter().for_each(|hint| hint.mark(&mut grid));
        let colours = G::KIND.colours();
        let moves = (1..).zip(self.record.moves()).map(|(number, (side, played, note))| {
            let (colour, played, time) = (colours[side], played.to_string(), seconds(note.time));
            let time =
                self.steps_at(number).map_or(format!("{time:>7}"), |steps| format!(" {steps}"));
            format!("{number:>3}. {colour:<5} {played:<3} {time}").trim_end().to_owned()
        });
        let thought = self.thought.as_ref().map(|(side, report)| {
            let score = evaluation(report.score, [colours[*side], colours[!*side]]);
            format!("depth {}: {score}", report.depth)
        });
        View {
            title: position.title(),
            opening: self.opening_title(&position),
            grid,
            sides: Side::BOTH.map(|side| SideView {
                colour: colours[side],
                name: self.name(side),
                stones: position.stones_text(side),
                clock: self.clock(side),
            }),
            to_move: (!self.is_over()).then(|| self.mover()),
            moves: moves.collect(),
            shown: position.moves().len(),
            status: self.status(),
            thought,
            banner: self
                .record
                .ending()
                .filter(|_| self.shown.is_none())
                .map(|it| self.banner(&it)),
            choices: self.choices(),
            buttons: self.buttons(),
        }
    }

    fn banner(&self, ending: &Ending) -> Banner {
        let (text, mood) = match (ending.outcome, Side::BOTH.map(|side| self.is_person(side))) {
            (Outcome::Draw, _) => ("draw".into(), Mood::Neutral),
            (Outcome::Win(side), [first, second]) if first == second => {
                (format!("{} wins", G::KIND.colours()[side]), Mood::Neutral)
            }
            (Outcome::Win(side), people) if people[side] => ("you win".into(), Mood::Won),
            _ => ("you lose".into(), Mood::Lost),
        };
        Banner { text, mood }
    }

    fn choices(&self) -> Vec<String> {
        if self.shown.is_some() || self.reviewing.is_some() {
            Vec::new()
        } else if self.is_over() {
            let retry = self.beaten_person().map(|_| "try again from my mistake");
            ["rematch", "review"].into_iter().chain(retry).map(String::from).collect()
        } else {
            self.step_choices()
        }
    }

    fn buttons(&self) -> Vec<&'static str> {
        let is_renju = self.record.position().gomoku_rule() == Some(Rule::Renju);
        let may_pass = is_renju && self.record.unfinished_opening().is_none();
        let is_of_use = |word: &&str| match *word {
            "hint" => !self.is_over(),
            "pass" => !self.is_over() && self.has_person() && may_pass,
            "resign" => !self.is_over() && self.has_person(),
            "resume" => !self.is_over() && self.paused,
            _ => true,
        };
        let all = [
            "hint", "threats", "numbers", "undo", "redo", "back", "next", "resume", "pass",
            "resign", "new", "study", "menu", "help",
        ];
        all.into_iter().filter(is_of_use).collect()
    }

    pub(super) fn name(&self, side: Side) -> String {
        let seat = &self.context.setup.seats[self.record.seat_of(side)];
        if self.names_levels { seat.screen_name() } else { self.record.players[side].clone() }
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
        format!("{} ({})", G::KIND.colours()[side], self.name(side))
    }

    fn status(&self) -> String {
        if let Some(reviewing) = &self.reviewing {
            return reviewing.status();
        }
        let mover = self.player(self.mover());
        let task = self.record.unfinished_opening().map_or("move".into(), Opening::instruction);
        match (self.shown, self.record.ending(), self.waiting()) {
            (Some(shown), ..) => format!("After move {shown} of {}", self.record.moves().len()),
            (_, Some(ending), _) => self.explain(&ending),
            (.., Waiting::Nothing) => format!("Paused, {mover} to {task}; type resume"),
            (.., Waiting::Person) => format!("{mover} to {task}"),
            (.., Waiting::Computer) if task != "move" => format!("{mover} is thinking, to {task}"),
            (.., Waiting::Computer) => format!("{mover} is thinking"),
        }
    }

    fn explain(&self, ending: &Ending) -> String {
        let Outcome::Win(winner) = ending.outcome else {
            let has_passed =
                G::pass().is_some_and(|it| self.record.position().moves().last() == Some(&it));
            return format!("The game is a draw{}", if has_passed { ": both passed" } else { "" });
        };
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
            if Some(played) == G::pass() {
                return format!("{} passes.", self.player(side));
            }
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
