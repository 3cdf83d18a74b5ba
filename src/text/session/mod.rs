//! One game being played or looked through. This is the state behind both front ends.

mod describe;
mod keeping;
mod loading;
mod opening;
mod retry;
mod reviewing;
mod state;

pub(crate) use loading::Request;

use self::state::State;
use super::command::{Command, Help};
use super::games::BoardGame;
use super::home::{Kept, Unfinished};
use super::study::Subject;
use super::view::View;
use super::{Home, Puzzles, Setup};
use crate::game::GameKind;
use crate::player::PlayerSpec;
use crate::record::{AnyRecord, PartOf, Record, with_record};
use crate::{connect4, gomoku};
use std::path::PathBuf;

/// How a session begins.
pub(crate) enum Start {
    /// A new game, with a seed if it is to be repeatable.
    New(Setup, Option<u64>),
    /// The unfinished game that was played last.
    Continue,
    /// What was typed after `load`.
    Load(PathBuf),
    /// A game that the command line names.
    Open(Box<Request>),
    Puzzles(Puzzles),
}

/// Something that the front end should tell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Event {
    /// The board changed.
    Changed,
    /// A move was made. The text says by whom and where.
    Moved(String),
    Said(String),
    /// The game ended. The text is the line for scripts.
    Ended(String),
    /// A review is done. The text has many lines.
    Reviewed(String),
}

/// What the session is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Waiting {
    Person,
    /// A move, or a review.
    Computer,
    /// The game is over or paused.
    Nothing,
}

/// A game of either kind.
pub(super) trait Session {
    fn view(&self) -> View;

    /// From now on it calls the levels by their names. Scripts need `level:N`.
    fn name_levels(&mut self) {}

    fn help(&self) -> Help;

    fn waiting(&self) -> Waiting;

    fn has_person(&self) -> bool;

    /// How a move is typed.
    fn move_form(&self) -> &'static str;

    /// Takes the move of a player that has finished, and starts the next turn.
    fn advance(&mut self);

    /// Carries out a command about this game. The others are the front end's.
    fn obey(&mut self, command: Command);

    fn take_events(&mut self) -> Vec<Event>;

    /// The game for the study board, at the position that is shown.
    fn for_study(&mut self) -> Result<Subject, String> {
        Err("only a game can be studied".into())
    }

    /// Stops play, and returns whether the game was kept for later.
    fn leave(&mut self) -> bool;
}

/// What a game carries besides its record.
#[derive(Clone, Debug)]
struct Context {
    home: Home,
    setup: Setup,
    id: u32,
    seed: u64,
    /// Whether a hint or an undo was used.
    helped: bool,
    /// Whether the scores already have this game, or should never get it.
    scored: bool,
}

impl Context {
    fn new(home: &Home, setup: Setup, seed: Option<u64>) -> Self {
        let seed = seed.unwrap_or_else(rand::random);
        Self { home: home.clone(), setup, id: rand::random(), seed, helped: false, scored: false }
    }
}

impl Start {
    pub(super) fn begin(self, home: &Home) -> Result<Box<dyn Session>, String> {
        match self {
            Self::New(setup, seed) => {
                let record = match setup.kind {
                    GameKind::Gomoku => new_record::<gomoku::Position>(&setup)?.into(),
                    GameKind::Connect4 => new_record::<connect4::Position>(&setup)?.into(),
                };
                open(record, Context::new(home, setup, seed))
            }
            Self::Continue => {
                let games = home.read::<Unfinished>()?.games;
                let kept = games.into_iter().next().ok_or("There is no unfinished game")?;
                let Kept { id, setup, seed, helped, scored, record, part_of } = kept;
                let damaged = |fault| format!("The unfinished game is damaged: {fault}");
                let fresh = Context::new(home, setup, Some(seed));
                let mut record = record.record().map_err(damaged)?;
                with_record!(&mut record, |record| record.part_of =
                    PartOf(part_of.map(PathBuf::from)));
                open(record, Context { id, helped, scored, ..fresh })
            }
            Self::Load(words) => Request::typed(words)?.open(home),
            Self::Open(request) => request.open(home),
            Self::Puzzles(puzzles) => puzzles.begin(home),
        }
    }
}

fn new_record<G: BoardGame>(setup: &Setup) -> Result<Record<G>, String> {
    let mut record = Record::new(G::empty_board(setup));
    record.players = setup.seats.each_ref().map(PlayerSpec::name);
    let rule = setup.opening_rule.filter(|_| G::KIND == GameKind::Gomoku);
    rule.map_or(Ok(()), |rule| record.begin_opening(rule)).map(|()| record)
}

fn open(record: AnyRecord, context: Context) -> Result<Box<dyn Session>, String> {
    Ok(with_record!(record, |record| Box::new(State::new(record, context)?)))
}
