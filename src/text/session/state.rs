//! The state of one game, and how commands and moves change it.

use super::loading::Library;
use super::reviewing::Reviewing;
use super::{Context, Event, Session, Waiting};
use crate::game::{Outcome, Side};
use crate::notation::printable;
use crate::player::{PlayerSpec, Terms};
use crate::record::{Ending, Note, Reason, Record};
use crate::search::{Report, StopSignal};
use crate::text::command::Command;
use crate::text::games::BoardGame;
use crate::text::grid::Spot;
use crate::text::turn::{Computer, Turn};
use crate::text::view::View;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// A computer loses on time only when it is clearly late.
const COMPUTER_TOLERANCE: Duration = Duration::from_secs(1);
const EXTERNAL_TURN: Duration = Duration::from_secs(1);

pub(super) struct State<G: BoardGame> {
    pub(super) record: Record<G>,
    /// The players' names as they are saved. Those shown are cut to fit, and never empty.
    pub(super) names: [String; 2],
    /// What was loaded, if the game was.
    pub(super) library: Option<Library<G>>,
    pub(super) context: Context,
    /// There is none where a person plays.
    computers: [Option<Computer<G>>; 2],
    pub(super) turn: Option<Turn<G>>,
    pub(super) reviewing: Option<Reviewing>,
    pub(super) paused: bool,
    /// What the person to move had used before a pause.
    pub(super) used_before_pause: Duration,
    /// The moves taken back, the latest first to be played again, and whether each was given.
    undone: Vec<(G::Move, Note, bool)>,
    /// How many moves the board shows, while stepping through the game.
    pub(super) shown: Option<usize>,
    pub(super) hint: Option<Spot>,
    pub(super) shows_threats: bool,
    pub(super) shows_numbers: bool,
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
        let shown = context.setup.seats.each_ref().map(PlayerSpec::name);
        let names = std::mem::replace(&mut record.players, shown);
        let computer = |seat: &PlayerSpec| {
            let player = seat.config()?.map(|config| config.player(&StopSignal::default()));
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
            paused: false,
            used_before_pause: Duration::ZERO,
            undone: Vec::new(),
            shown: None,
            hint: None,
            shows_threats: false,
            shows_numbers: false,
            thought: None,
            saved_to: None,
            faults: Vec::new(),
            events: vec![Event::Changed],
        };
        state.ready_computers().map(|()| state)
    }

    fn ready_computers(&self) -> Result<(), String> {
        for side in Side::BOTH {
            let Some(computer) = &self.computers[side] else { continue };
            let seed = self.context.seed.wrapping_mul(2).wrapping_add(side as u64);
            let mut computer = computer.lock().unwrap_or_else(PoisonError::into_inner);
            let ready = computer.new_game(&self.record.position_after(0), seed);
            ready.map_err(|fault| {
                format!("{} cannot play: {}", self.record.players[side], fault.detail)
            })?;
        }
        Ok(())
    }

    pub(super) fn say(&mut self, text: impl AsRef<str>) {
        self.events.push(Event::Said(printable(text.as_ref()).into()));
    }

    pub(super) fn mover(&self) -> Side {
        self.record.position().side_to_move()
    }

    fn is_person(&self, side: Side) -> bool {
        self.computers[side].is_none()
    }

    pub(super) fn is_over(&self) -> bool {
        self.record.ending().is_some()
    }

    fn start_turn(&mut self) {
        if self.turn.is_some() || self.paused || self.is_over() {
            return;
        }
        let (setup, computer) = (&self.context.setup, self.computers[self.mover()].clone());
        let unused =
            |limit: Option<Duration>| limit.map(|time| time.saturating_sub(self.used_before_pause));
        let mut terms = Terms {
            turn_time: unused(setup.turn_time),
            game_time: unused(setup.game_time),
            tolerance: if computer.is_some() { COMPUTER_TOLERANCE } else { Duration::ZERO },
            ..Terms::default()
        };
        let is_external = matches!(setup.seats[self.mover()], PlayerSpec::Command(_));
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
        self.record = record;
        self.thought = turn.latest_report().map(|report| (side, report)).or(self.thought.take());
        if self.record.moves().len() > moves_before {
            self.charge_time_before_pause();
            self.undone.clear();
            self.events.push(Event::Moved(self.describe_last_move()));
        }
        self.changed();
    }

    fn charge_time_before_pause(&mut self) {
        if !self.used_before_pause.is_zero()
            && let Some((played, mut note)) = self.record.undo()
        {
            note.time = note.time.map(|time| time + self.used_before_pause);
            self.replay(played, note);
        }
    }

    fn replay(&mut self, played: G::Move, note: Note) {
        let replayed = self.record.play(played, note);
        debug_assert!(replayed.is_ok(), "a move that was taken back can be played again");
    }

    /// Follows any change to the record: tells of it, stores it, and starts the next turn.
    fn changed(&mut self) {
        (self.turn, self.shown, self.hint, self.used_before_pause) =
            (None, None, None, Duration::ZERO);
        self.reviewing = None;
        self.events.push(Event::Changed);
        self.record.position().remark().into_iter().for_each(|remark| self.say(remark));
        self.tell_notes();
        if let Some(ending) = self.record.ending() {
            if self.has_person() {
                self.say("Type review to see where the game was decided.");
            }
            self.events.push(Event::Ended(self.result_line(&ending)));
            self.add_to_scores(&ending);
        }
        self.keep();
        self.start_turn();
    }

    fn play(&mut self, chosen: G::Move) -> Result<(), String> {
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
        } else if let Some(refusal) = self.record.position().refusal(chosen) {
            return Err(format!("Refused: {refusal}."));
        }
        self.paused = false;
        self.start_turn();
        self.turn.iter().for_each(|turn| turn.submit(chosen));
        self.finish_turn();
        Ok(())
    }

    /// Whether undo and redo stop here: at a person's turn, or anywhere between two computers.
    fn is_resting_point(&self) -> bool {
        self.is_person(self.mover()) || !self.has_person()
    }

    fn undo(&mut self) -> Result<(), String> {
        // A resignation or a timeout is taken back on its own.
        let was_declared = self.is_over() && self.record.position().outcome().is_none();
        let can_go_back =
            self.record.moves().any(|(side, ..)| self.is_person(side) || !self.has_person());
        if was_declared {
            self.record.withdraw_ending();
        } else if can_go_back {
            self.turn = None;
            let given = self.record.opening_length();
            while let Some((played, note)) = self.record.undo() {
                self.undone.push((played, note, self.record.moves().len() < given));
                if self.is_resting_point() {
                    break;
                }
            }
        } else {
            return Err("There is nothing to undo.".into());
        }
        (self.context.helped, self.thought) = (true, None);
        self.paused = !self.has_person();
        self.changed();
        Ok(())
    }

    fn redo(&mut self) -> Result<(), String> {
        if self.undone.is_empty() {
            return Err("There is nothing to redo.".into());
        }
        self.turn = None;
        while let Some((played, note, was_given)) = self.undone.pop() {
            self.replay(played, note);
            if was_given {
                self.record.end_opening();
            }
            if self.is_resting_point() {
                break;
            }
        }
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
        let hint = self.shown_position().hint().ok_or("The game is over.")?;
        self.context.helped |= !self.is_over();
        self.hint = Some(hint.spot);
        self.events.push(Event::Changed);
        self.say(format!("Hint: {}.", hint.text));
        self.keep();
        Ok(())
    }

    fn start_review(&mut self) -> Result<(), String> {
        if !self.paused && !self.is_over() {
            return Err("The game is not over. To review it so far, type pause first.".into());
        }
        self.context.helped |= !self.is_over();
        self.reviewing = Some(Reviewing::start(self.record.clone()));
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
    fn new_game(&mut self) -> Result<(), String> {
        self.turn = None;
        let (players, old) = (self.record.players.clone(), &self.context);
        self.record = Record::new(G::empty_board(&old.setup));
        (self.record.players, self.library) = (players, None);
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
        if let Some(report) = self.reviewing.as_mut().and_then(Reviewing::take_report) {
            self.reviewing = None;
            self.events.push(Event::Reviewed(report));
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
        let done = match command {
            Command::Move(text) => G::parse_move(&text)
                .ok_or_else(|| {
                    format!("{text:?} is neither {} nor a command. Type help.", G::MOVE_FORM)
                })
                .and_then(|chosen| self.play(chosen)),
            Command::MoveAt(spot) => self.play(G::move_at(spot)),
            Command::Hint => self.give_hint(),
            Command::Review => self.start_review(),
            Command::Undo => self.undo(),
            Command::Redo => self.redo(),
            Command::Resign => self.resign(),
            Command::New => self.new_game(),
            Command::Save { path, replace } => self.save(path, replace),
            Command::Threats => return self.toggle_threats(),
            Command::Numbers => return self.toggle_numbers(),
            Command::Step(moves) => return self.step(moves),
            Command::Pause => return self.set_paused(true),
            Command::Resume => return self.set_paused(false),
            Command::Moves | Command::Load(_) | Command::Help | Command::Menu | Command::Quit => {
                return;
            }
        };
        done.unwrap_or_else(|refusal| self.say(refusal));
    }

    fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    fn leave(&mut self) -> bool {
        (self.turn, self.reviewing) = (None, None);
        self.keep()
    }
}
