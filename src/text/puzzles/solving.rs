//! A session of puzzles: one after another, each move judged in the background.

use super::progress::{Progress, Rating};
use super::supply::{Found, Supply};
use crate::notation::printable;
use crate::puzzle::{Judge, Problem, Provable, Set, Verdict};
use crate::search::Score;
use crate::study::Line;
use crate::text::background::Background;
use crate::text::coach::{Hint, forced_result};
use crate::text::command::{Command, Help, PUZZLE_HELP};
use crate::text::session::{Event, Session, Waiting};
use crate::text::view::View;
use crate::text::{BoardGame, Home};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

/// How far the puzzle on the board has come.
pub(super) enum Stage<M> {
    /// There is none: not yet, or no more.
    Empty,
    Open,
    /// A move and its refutation are on show.
    Refuted(Line<M>),
    Solved,
    /// The solution is on show.
    GivenUp(Vec<M>),
}

/// The result of work in the background.
pub(super) enum Answer<G: Provable> {
    Next(Found<G>),
    Verdict(G::Move, Verdict<G::Move>),
    Hint(Option<Vec<G::Move>>),
    Solution(Option<Vec<G::Move>>),
}

pub(super) struct Solving<G: BoardGame + Provable> {
    home: Home,
    supply: Arc<Mutex<Supply<G>>>,
    /// The set and the rating in it, where the puzzles are rated.
    pub(super) rating: Option<(Set, Rating)>,
    pub(super) problem: Problem<G>,
    pub(super) origin: String,
    /// The problem, and the moves so far that keep the win.
    pub(super) position: G,
    pub(super) stage: Stage<G::Move>,
    /// Whether the rating has had its say on this problem: only the first try counts.
    is_settled: bool,
    /// What is being done, in words, and the work.
    pub(super) work: Option<(&'static str, Background<Answer<G>>)>,
    /// The commands that came during that work.
    typed_ahead: VecDeque<Command>,
    pub(super) hint: Option<Hint>,
    pub(super) shows_threats: bool,
    has_told_fault: bool,
    events: Vec<Event>,
}

impl<G: BoardGame + Provable> Solving<G> {
    /// `board` is shown until the first puzzle is found.
    pub(super) fn new(home: &Home, board: G, supply: Supply<G>) -> Self {
        let mut solving = Self {
            home: home.clone(),
            rating: supply.set().map(|set| (set, Rating::default())),
            supply: Arc::new(Mutex::new(supply)),
            problem: Problem { position: board.clone(), moves: 0, rating: 0 },
            origin: String::new(),
            position: board,
            stage: Stage::Empty,
            is_settled: true,
            work: None,
            typed_ahead: VecDeque::new(),
            hint: None,
            shows_threats: false,
            has_told_fault: false,
            events: Vec::new(),
        };
        solving.find_next();
        solving
    }

    fn say(&mut self, text: impl AsRef<str>) {
        self.events.push(Event::Said(printable(text.as_ref()).into()));
    }

    /// Puzzles go on without their file, and say so once.
    fn note_fault(&mut self, fault: &str) {
        if !std::mem::replace(&mut self.has_told_fault, true) {
            self.say(format!("{fault}. Your progress is not kept."));
        }
    }

    fn start(
        &mut self,
        status: &'static str,
        work: impl FnOnce(&mut Judge<G>, G) -> Answer<G> + Send + 'static,
    ) {
        let position = self.position.clone();
        self.work = Some((status, Background::start(|stop| work(&mut Judge::new(stop), position))));
    }

    fn find_next(&mut self) {
        let mut progress = self.home.read::<Progress>().inspect_err(|it| self.note_fault(it)).ok();
        if let (Some((set, rating)), Some(progress)) = (&mut self.rating, &mut progress)
            && !self.has_told_fault
        {
            *rating = *progress.rating(*set);
        }
        let points = self.rating.map_or(0, |(_, rating)| rating.points);
        let (supply, done) = (Arc::clone(&self.supply), progress.unwrap_or_default().done);
        self.start("Looking for a puzzle", move |judge, _| {
            Answer::Next(
                supply.lock().unwrap_or_else(PoisonError::into_inner).next(judge, points, &done),
            )
        });
    }

    /// Takes the first result of a puzzle, or with none, leaves it unrated. Returns words for a
    /// change of rating.
    fn settle(&mut self, is_solved: Option<bool>) -> String {
        if std::mem::replace(&mut self.is_settled, true) {
            return String::new();
        }
        let (id, grade) = (Problem::id(&self.problem.position), self.problem.rating);
        let rated = self.rating.zip(is_solved);
        let stored = self.home.update(|progress: &mut Progress| {
            progress.done.insert(id);
            if let Some(((set, _), is_solved)) = rated {
                *progress.rating(set) = progress.rating(set).after(grade, is_solved);
            }
        });
        stored.unwrap_or_else(|fault| self.note_fault(&fault));
        let Some(((set, old), is_solved)) = rated else { return String::new() };
        let new = old.after(grade, is_solved);
        self.rating = Some((set, new));
        format!(" Rating {} ({:+}).", new.points, new.points - old.points)
    }

    fn show(&mut self, stage: Stage<G::Move>) {
        (self.stage, self.hint) = (stage, None);
        self.events.push(Event::Changed);
    }

    fn take(&mut self, answer: Answer<G>) {
        match answer {
            Answer::Next(Found { problem, skipped }) => {
                if !skipped.is_empty() {
                    self.say(format!("No win was found in {:.200}.", skipped.join(", ")));
                }
                let Some((problem, origin)) = problem else { return self.show(Stage::Empty) };
                (self.position, self.problem, self.origin) =
                    (problem.position.clone(), problem, origin);
                (self.is_settled, self.shows_threats) = (false, false);
                self.show(Stage::Open);
            }
            Answer::Verdict(tried, verdict) => self.take_verdict(tried, verdict),
            Answer::Hint(Some(solution)) => {
                let (first, position) = (solution[0], &self.position);
                // A foul that Black cannot avoid counts as the five that Black could allow instead.
                let result = forced_result(Score::Win(solution.len() as u32 | 1));
                let text =
                    format!("Hint: {} {}{result}.", G::place_of(first), position.deed(first));
                self.hint = Some(Hint {
                    spots: vec![position.spot_of(first)],
                    labels: Vec::new(),
                    text: text.clone(),
                });
                self.settle(None);
                self.events.push(Event::Changed);
                self.say(text);
            }
            Answer::Solution(Some(solution)) => {
                let text =
                    format!("The win: {}.{}", Self::in_words(&solution), self.settle(Some(false)));
                self.show(Stage::GivenUp(solution));
                self.say(text);
            }
            Answer::Hint(None) | Answer::Solution(None) => {
                self.say(
                    "The win from here is too long to find again. Type undo, and try a faster one.",
                );
            }
        }
    }

    fn take_verdict(&mut self, tried: G::Move, verdict: Verdict<G::Move>) {
        let (place, defender) =
            (G::place_of(tried), G::KIND.colours()[!self.position.side_to_move()]);
        match verdict {
            Verdict::Wins { defence } => {
                for next in [tried].into_iter().chain(defence) {
                    self.position.play(next).expect("the judge has played it");
                }
                if let Some(defence) = defence.filter(|_| self.position.outcome().is_none()) {
                    self.show(Stage::Open);
                    self.say(format!(
                        "Yes, {place} wins. Now {defender} answers {}.",
                        G::place_of(defence)
                    ));
                } else {
                    let rating = self.settle(Some(true));
                    self.show(Stage::Solved);
                    self.say(format!("Solved.{rating}"));
                }
            }
            Verdict::Fails(line) => {
                let text = format!("No: {}.{}", self.refutation(&line), self.settle(Some(false)));
                self.show(Stage::Refuted(line));
                self.say(text);
            }
            Verdict::Unproven => {
                self.say(format!(
                    "That may win, but no proof of {place} was found. Find a surer move."
                ));
            }
        }
    }

    fn check_open(&self) -> Result<(), String> {
        match self.stage {
            Stage::Open | Stage::Refuted(_) => Ok(()),
            Stage::Empty => Err("There is no puzzle. Type menu or quit.".into()),
            _ => Err("This puzzle is over. Type next.".into()),
        }
    }

    fn try_move(&mut self, tried: G::Move) -> Result<(), String> {
        self.check_open()?;
        let refusal = G::stone(tried)
            .map_or(Some("a pass wins nothing".into()), |it| self.position.refusal(it));
        refusal.map_or(Ok(()), |refusal| Err(format!("Refused: {refusal}.")))?;
        (self.stage, self.hint) = (Stage::Open, None);
        self.start("Looking for a defence", move |judge, position| {
            Answer::Verdict(tried, judge.verdict(&position, tried))
        });
        Ok(())
    }

    fn solve(&mut self, answer: fn(Option<Vec<G::Move>>) -> Answer<G>) -> Result<(), String> {
        self.check_open()?;
        self.stage = Stage::Open;
        self.start("Looking for the win", move |judge, position| answer(judge.solution(&position)));
        Ok(())
    }

    /// Takes back the last try. After the end, that is the whole puzzle.
    fn take_back(&mut self) -> Result<(), String> {
        match self.stage {
            Stage::Refuted(_) => {}
            Stage::Solved | Stage::GivenUp(_) => self.position = self.problem.position.clone(),
            Stage::Open if self.position != self.problem.position => {
                self.position.undo();
                self.position.undo();
            }
            _ => return Err("There is nothing to undo.".into()),
        }
        self.show(Stage::Open);
        Ok(())
    }
}

impl<G: BoardGame + Provable> Session for Solving<G> {
    fn view(&self) -> View {
        self.describe()
    }

    fn help(&self) -> Help {
        PUZZLE_HELP
    }

    fn waiting(&self) -> Waiting {
        match self.stage {
            _ if self.work.is_some() => Waiting::Computer,
            Stage::Open => Waiting::Person,
            _ => Waiting::Nothing,
        }
    }

    fn has_person(&self) -> bool {
        true
    }

    fn move_form(&self) -> &'static str {
        G::MOVE_FORM
    }

    fn advance(&mut self) {
        let done = self.work.take_if(|(_, work)| work.is_done());
        if let Some(answer) = done.and_then(|(_, mut work)| work.finish()) {
            self.take(answer);
        }
        while self.work.is_none()
            && let Some(command) = self.typed_ahead.pop_front()
        {
            self.obey(command);
        }
    }

    fn obey(&mut self, command: Command) {
        if self.work.is_some() {
            return self.typed_ahead.push_back(command);
        }
        let is_refuted = matches!(self.stage, Stage::Refuted(_));
        let done = match command {
            // The board shows the refutation, so a click on it means no move yet.
            Command::MoveAt(_) if is_refuted => self.take_back(),
            Command::MoveAt(spot) => self.try_move(G::move_at(spot)),
            Command::Move(text) => G::typed_move(&text).and_then(|tried| self.try_move(tried)),
            Command::Hint => self.solve(Answer::Hint),
            Command::Solution | Command::Resign => self.solve(Answer::Solution),
            Command::Undo | Command::Retry => self.take_back(),
            Command::Threats => {
                self.shows_threats = !self.shows_threats;
                self.settle(None);
                return self.events.push(Event::Changed);
            }
            // The mouse wheel says "next" too, and must not throw an open puzzle away.
            Command::Step(1) if self.check_open().is_ok() => {
                Err("To leave this puzzle, type skip.".into())
            }
            Command::Step(1) | Command::Skip | Command::New => return self.find_next(),
            _ => Err("That is not for puzzles. Type help.".into()),
        };
        done.unwrap_or_else(|refusal| self.say(refusal));
    }

    fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    fn leave(&mut self) -> bool {
        self.work = None;
        false
    }
}
