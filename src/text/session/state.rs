//! The state of one game, and how commands and moves change it.

use super::loading::Library;
use super::reviewing::{Finding, Reviewing};
use super::{Context, Event, Session, Waiting, new_record};
use crate::game::{Outcome, Side};
use crate::gomoku::Rule;
use crate::gomoku::opening::Opening;
use crate::notation::printable;
use crate::player::external::check_rule;
use crate::player::{PlayerConfig, PlayerSpec, Terms};
use crate::record::{AnyTree, Ending, Reason, Record};
use crate::search::{Report, StopSignal};
use crate::text::coach::Hint;
use crate::text::command::{Command, GAME_HELP, Help};
use crate::text::games::BoardGame;
use crate::text::human::Decision;
use crate::text::report;
use crate::text::study::Subject;
use crate::text::turn::{Computer, Turn};
use crate::text::view::View;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// A computer loses on time only when it is clearly late.
const COMPUTER_TOLERANCE: Duration = Duration::from_secs(1);
const EXTERNAL_TURN: Duration = Duration::from_secs(1);

#[allow(clippy::struct_excessive_bools, reason = "they are independent")]
pub(super) struct State<G: BoardGame> {
    pub(super) record: Record<G>,
    /// The players' names by seat, as they are saved. Those shown are cut to fit, and never empty.
    pub(super) names: [String; 2],
    /// What was loaded, if the game was.
    pub(super) library: Option<Library<G>>,
    pub(super) context: Context,
    /// By seat, which a swap does not change. There is none where a person plays.
    computers: [Option<Computer<G>>; 2],
    pub(super) turn: Option<Turn<G>>,
    pub(super) reviewing: Option<Reviewing>,
    /// The game as it was last reviewed, and its tree with the remarks.
    reviewed: Option<(Record<G>, Box<AnyTree>)>,
    pub(super) paused: bool,
    /// What the person to move had used before a pause.
    pub(super) used_before_pause: Duration,
    /// The game as it stood before each undo, the latest last.
    undone: Vec<Record<G>>,
    /// How many moves the board shows, while stepping through the game.
    pub(super) shown: Option<usize>,
    pub(super) hint: Option<Hint>,
    pub(super) shows_threats: bool,
    pub(super) shows_numbers: bool,
    pub(super) names_levels: bool,
    /// The latest report, and the side that made it.
    pub(super) thought: Option<(Side, Report<G::Move>)>,
    /// The file that this game was last saved to, which may be replaced without asking.
    pub(super) saved_to: Option<PathBuf>,
    /// The storage faults already told, so that each is told once.
    pub(super) faults: Vec<String>,
    pub(super) events: Vec<Event>,
}

impl<G: BoardGame> State<G> {
    pub(super) fn new(mut record: Record<G>, mut context: Context) -> Result<Self, String> {
        record.position().describe_in(&mut context.setup);
        context.setup.opening_rule = record.ruled_opening().map(Opening::rule);
        let names = Side::BOTH.map(|seat| record.players[record.seat_of(seat)].clone());
        record.players = Side::BOTH.map(|side| context.setup.seats[record.seat_of(side)].name());
        let computer = |seat: &PlayerSpec| {
            let mut config = seat.config()?;
            if let Some(PlayerConfig::Program(launch)) = &mut config {
                launch.may_pass = context.setup.rule == Rule::Renju;
                let known = record.unfinished_opening().map_or(Ok(()), |it| check_rule(it.rule()));
                known.map_err(|cause| format!("{} cannot play: {cause}", seat.name()))?;
            }
            let player = config.map(|config| config.player(&StopSignal::default()));
            Ok::<_, String>(player.map(|player| Arc::new(Mutex::new(player))))
        };
        let state = Self {
            computers: [computer(&context.setup.seats[0])?, computer(&context.setup.seats[1])?],
            record,
            names,
            library: None,
            context,
            turn: None,
            reviewing: None,
            reviewed: None,
            paused: false,
            used_before_pause: Duration::ZERO,
            undone: Vec::new(),
            shown: None,
            hint: None,
            shows_threats: false,
            shows_numbers: false,
            names_levels: false,
            thought: None,
            saved_to: None,
            faults: Vec::new(),
            events: vec![Event::Changed],
        };
        state.ready_computers().map(|()| state)
    }

    fn ready_computers(&self) -> Result<(), String> {
        for seat in Side::BOTH {
            let Some(computer) = &self.computers[seat] else { continue };
            let seed = self.context.seed.wrapping_mul(2).wrapping_add(seat as u64);
            let mut computer = computer.lock().unwrap_or_else(PoisonError::into_inner);
            let ready = computer.new_game(&self.record.position_after(0), seed);
            ready.map_err(|fault| {
                format!("{} cannot play: {}", self.context.setup.seats[seat].name(), fault.detail)
            })?;
        }
        Ok(())
    }

    pub(super) fn say(&mut self, text: impl AsRef<str>) {
        self.events.push(Event::Said(printable(text.as_ref()).into()));
    }

    /// The colour whose holder must move, or take a step of the opening.
    pub(super) fn mover(&self) -> Side {
        self.record.side_to_act()
    }

    pub(super) fn is_person(&self, side: Side) -> bool {
        self.computers[self.record.seat_of(side)].is_none()
    }

    pub(super) fn is_over(&self) -> bool {
        self.record.ending().is_some()
    }

    fn start_turn(&mut self) {
        if self.turn.is_some() || self.paused || self.is_over() {
            return;
        }
        let seat = self.record.seat_of(self.mover());
        let (setup, computer) = (&self.context.setup, self.computers[seat].clone());
        let unused =
            |limit: Option<Duration>| limit.map(|time| time.saturating_sub(self.used_before_pause));
        let mut terms = Terms {
            turn_time: unused(setup.turn_time),
            game_time: unused(setup.game_time),
            tolerance: if computer.is_some() { COMPUTER_TOLERANCE } else { Duration::ZERO },
            ..Terms::default()
        };
        let is_external = matches!(setup.seats[seat], PlayerSpec::Command(_));
        if is_external && setup.turn_time.or(setup.game_time).is_none() {
            // Left to themselves, some engines think for minutes. This is advice, not a limit.
            (terms.turn_time, terms.tolerance) = (Some(EXTERNAL_TURN), Duration::from_secs(86_400));
        }
        self.turn = Some(Turn::start(self.record.clone(), computer, terms));
    }

    /// Waits for the turn to end, and takes its move or its forfeit.
    fn finish_turn(&mut self) {
        let Some(mut turn) = self.turn.take() else { return };
        let (side, moves_before) = (self.mover(), self.record.moves().len());
        let Some(record) = turn.work.finish() else { return };
        let before = std::mem::replace(&mut self.record, record);
        self.thought = turn.latest_report().map(|report| (side, report)).or(self.thought.take());
        if let Some(steps) = self.describe_steps_since(&before) {
            self.undone.clear();
            // What a computer chose must be read, and what a person did is on the board.
            self.events.push(if turn.is_a_persons() {
                Event::Moved(steps)
            } else {
                Event::Said(steps)
            });
        } else if self.record.moves().len() > moves_before {
            self.charge_time_before_pause();
            self.undone.clear();
            let (moved, played) =
                (self.describe_last_move(), self.record.position().moves().last());
            let is_a_pass = played.copied() == G::pass();
            self.events.push(if is_a_pass { Event::Said(moved) } else { Event::Moved(moved) });
        }
        self.changed();
    }

    fn charge_time_before_pause(&mut self) {
        if !self.used_before_pause.is_zero()
            && let Some((played, mut note)) = self.record.undo()
        {
            note.time = note.time.map(|time| time + self.used_before_pause);
            self.record.play(played, note).expect("it was just played");
        }
    }

    /// Follows any change to the record: tells of it, stores it, and starts the next turn.
    pub(super) fn changed(&mut self) {
        (self.turn, self.shown, self.hint, self.used_before_pause) =
            (None, None, None, Duration::ZERO);
        self.reviewing = None;
        self.events.push(Event::Changed);
        self.record.position().remark().into_iter().for_each(|remark| self.say(remark));
        self.tell_notes();
        if let Some(ending) = self.record.ending() {
            if self.has_person() {
                let retry = if self.beaten_person().is_some() {
                    ", or retry to try again from your mistake"
                } else {
                    ""
                };
                self.say(format!("Type review to see where the game was decided{retry}."));
            }
            self.events.push(Event::Ended(self.result_line(&ending)));
            self.add_to_scores(&ending);
        }
        self.keep();
        self.start_turn();
    }

    /// Refuses a move or a step unless it is a person's turn.
    pub(super) fn check_turn(&self) -> Result<(), String> {
        if self.is_over() {
            return Err("The game is over. Type new, undo or menu.".into());
        } else if self.shown.is_some() {
            return Err("You are looking at an earlier position. Type last to return.".into());
        } else if !self.is_person(self.mover()) {
            return Err(if self.paused {
                "The game is paused. Type resume."
            } else {
                "It is not your turn."
            }
            .into());
        }
        Ok(())
    }

    fn play(&mut self, chosen: G::Move) -> Result<(), String> {
        self.check_turn()?;
        if let Some(refusal) = self.record.position().refusal(chosen) {
            return Err(format!("Refused: {refusal}."));
        }
        self.submit(Decision::Move(chosen));
        Ok(())
    }

    pub(super) fn submit(&mut self, decision: Decision<G::Move>) {
        (self.paused, self.reviewing) = (false, None);
        self.start_turn();
        if let Some(turn) = &self.turn {
            turn.submit(decision);
        }
        self.finish_turn();
    }

    fn undo(&mut self) -> Result<(), String> {
        let mut earlier = self.record.clone();
        if self.is_over() && earlier.position().outcome().is_none() {
            // A resignation or a timeout is taken back on its own.
            earlier.withdraw_ending();
        } else {
            // It goes back to a person's turn, or by one move between two computers.
            let is_a_computers =
                |it: &Record<G>| self.computers[it.seat_of(it.side_to_act())].is_some();
            loop {
                if !earlier.take_back() {
                    return Err("There is nothing to undo.".into());
                } else if !is_a_computers(&earlier) || !self.has_person() {
                    break;
                }
            }
        }
        self.go_back_to(earlier);
        Ok(())
    }

    pub(super) fn go_back_to(&mut self, earlier: Record<G>) {
        self.turn = None;
        let mut later = std::mem::replace(&mut self.record, earlier);
        later.withdraw_ending();
        if later != self.record {
            self.undone.push(later);
        }
        (self.context.helped, self.thought) = (true, None);
        self.paused = !self.has_person();
        self.changed();
    }

    fn redo(&mut self) -> Result<(), String> {
        self.record = self.undone.pop().ok_or("There is nothing to redo.")?;
        self.changed();
        Ok(())
    }

    fn resign(&mut self) -> Result<(), String> {
        let loser = [self.mover(), !self.mover()].into_iter().find(|&side| self.is_person(side));
        let loser =
            loser.filter(|_| !self.is_over()).ok_or("There is no game of yours to resign.")?;
        self.record.declare(Ending::new(Outcome::Win(!loser), Reason::Resign));
        self.changed();
        Ok(())
    }

    fn give_hint(&mut self) -> Result<(), String> {
        let hint = self.opening_hint().or_else(|| self.shown_position().hint());
        let hint = hint.ok_or("The game is over.")?;
        self.context.helped |= !self.is_over();
        self.events.push(Event::Changed);
        self.say(format!("Hint: {}.", hint.text));
        self.hint = Some(hint);
        self.keep();
        Ok(())
    }

    fn start_review(&mut self) -> Result<(), String> {
        if !self.paused && !self.is_over() {
            return Err("The game is not over. To review it so far, type pause first.".into());
        }
        self.context.helped |= !self.is_over();
        let mut tree = self.whole_tree().map_err(|cause| cause.to_string())?;
        self.reviewing = Some(Reviewing::start(&self.record, |review| {
            // A tree that has no room for the better lines is still worth studying.
            let _ = tree.annotate(report::remarks(review));
            Finding::Report(report::review(review), Box::new(tree.into_any()))
        }));
        self.say("Reviewing the game.");
        self.keep();
        Ok(())
    }

    fn toggle_threats(&mut self) {
        self.shows_threats = !self.shows_threats;
        self.context.helped |= !self.is_over();
        self.events.push(Event::Changed);
        self.say(if self.shows_threats { "Threats are shown." } else { "Threats are hidden." });
        self.keep();
    }

    fn toggle_numbers(&mut self) {
        self.shows_numbers = !self.shows_numbers;
        self.events.push(Event::Changed);
    }

    fn step(&mut self, moves: isize) {
        let played = self.record.moves().len();
        let shown = self.shown.unwrap_or(played).saturating_add_signed(moves);
        (self.shown, self.hint) = (Some(shown).filter(|&shown| shown < played), None);
        self.events.push(Event::Changed);
        self.tell_notes();
    }

    fn set_paused(&mut self, paused: bool) {
        if paused && let Some(turn) = self.turn.take().filter(Turn::is_a_persons) {
            self.used_before_pause += turn.elapsed();
        }
        self.reviewing.take_if(|_| !paused);
        (self.paused, self.shown) = (paused, None);
        self.events.push(Event::Changed);
        self.start_turn();
    }

    /// Starts again. The game that is left behind stays among the unfinished ones.
    fn new_game(&mut self, changes_seats: bool) -> Result<(), String> {
        self.turn = None;
        if changes_seats {
            self.context.setup.seats.reverse();
            self.computers.reverse();
            self.names.reverse();
        }
        let old = &self.context;
        (self.record, self.library) = (new_record(&old.setup)?, None);
        self.context = Context::new(&old.home, old.setup.clone(), Some(old.seed.wrapping_add(1)));
        (self.undone, self.thought, self.saved_to, self.shows_threats) =
            (Vec::new(), None, None, false);
        let ready = self.ready_computers();
        self.paused = ready.is_err();
        self.changed();
        ready
    }

    pub(super) fn shown_position(&self) -> G {
        self.record.position_after(self.shown.unwrap_or(usize::MAX))
    }
}

impl<G: BoardGame> Session for State<G> {
    fn view(&self) -> View {
        self.describe()
    }

    fn name_levels(&mut self) {
        self.names_levels = true;
    }

    fn help(&self) -> Help {
        GAME_HELP
    }

    fn waiting(&self) -> Waiting {
        match () {
            () if self.reviewing.is_some() => Waiting::Computer,
            () if self.paused || self.is_over() => Waiting::Nothing,
            () if self.is_person(self.mover()) => Waiting::Person,
            () => Waiting::Computer,
        }
    }

    fn has_person(&self) -> bool {
        Side::BOTH.into_iter().any(|side| self.is_person(side))
    }

    fn move_form(&self) -> &'static str {
        G::MOVE_FORM
    }

    fn advance(&mut self) {
        if let Some(finding) = self.reviewing.as_mut().and_then(Reviewing::take_finding) {
            self.reviewing = None;
            match finding {
                Finding::Report(report, tree) => {
                    self.reviewed = Some((self.record.clone(), tree));
                    self.events.push(Event::Reviewed(report));
                }
                Finding::Mistake(mistake) => self.go_back_to_mistake(mistake),
            }
        }
        if let Some(report) = self.turn.as_ref().and_then(Turn::latest_report) {
            self.thought = Some((self.mover(), report));
        }
        if self.turn.as_ref().is_some_and(|turn| turn.work.is_done()) {
            self.finish_turn();
        }
        self.start_turn();
    }

    fn obey(&mut self, command: Command) {
        let is_opening = self.record.unfinished_opening().is_some();
        let done = match command {
            Command::Move(text) if is_opening => self.take_typed_step(&text),
            Command::MoveAt(spot) if is_opening => {
                self.take_typed_step(&G::move_at(spot).to_string())
            }
            Command::Move(text) => G::typed_move(&text).and_then(|chosen| self.play(chosen)),
            Command::MoveAt(spot) => self.play(G::move_at(spot)),
            Command::Hint => self.give_hint(),
            Command::Review => self.start_review(),
            Command::Undo => self.undo(),
            Command::Redo => self.redo(),
            Command::Resign => self.resign(),
            Command::New => self.new_game(false),
            Command::Rematch => self.new_game(true),
            Command::Retry => self.look_for_mistake(),
            Command::Solution | Command::Skip => Err("That is for puzzles. Type help.".into()),
            Command::Save { path, replace } => self.save(path, replace),
            Command::Threats => return self.toggle_threats(),
            Command::Numbers => return self.toggle_numbers(),
            Command::Step(moves) => return self.step(moves),
            Command::Pause => return self.set_paused(true),
            Command::Resume => return self.set_paused(false),
            Command::Moves
            | Command::Load(_)
            | Command::Study
            | Command::Help
            | Command::Menu
            | Command::Quit => {
                return;
            }
        };
        done.unwrap_or_else(|refusal| self.say(refusal));
    }

    fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    fn for_study(&mut self) -> Result<Subject, String> {
        self.context.helped |= !self.is_over();
        let tree = match self.reviewed.take().filter(|(record, _)| *record == self.record) {
            Some((_, tree)) => tree,
            None => Box::new(self.whole_tree().map_err(|cause| cause.to_string())?.into_any()),
        };
        Ok(Subject::Tree {
            tree,
            name: "game".into(),
            moves: self.shown.unwrap_or(self.record.moves().len()),
        })
    }

    fn leave(&mut self) -> bool {
        (self.turn, self.reviewing) = (None, None);
        self.keep()
    }
}
