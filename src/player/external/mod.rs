//! An engine's process as a [`Player`].

mod launch;
mod opening;
mod output;
pub(crate) mod session;
mod traffic;
mod transcript;

pub(crate) use launch::Launch;
pub(crate) use opening::check_rule;
pub(crate) use traffic::{Tap, Traffic};

use self::session::{Heard, Session, Timeout};
use super::{Choice, Forfeit, Observer, Player, Swap2};
use crate::gomoku::opening::{Action, Opening};
use crate::protocol::wire::{InfoKey, Keyword, Reply, UNLIMITED_MS, Wire, info, report, trimmed};
use crate::record::Reason;
use crate::search::{Limits, StopSignal};
use std::time::Duration;

/// The least time to wait for `RESTART`, before the process is replaced.
const RESTART_TIMEOUT: Duration = Duration::from_secs(1);

/// What the engine has on its board.
enum KnownBoard<M> {
    Empty,
    /// The start of a game under an opening rule, which `BOARD` may replace without a `RESTART`.
    Negotiated,
    Moves(Vec<M>),
}

/// Any engine that speaks the game's protocol. Its process starts when it is first needed, serves
/// game after game, and is replaced after a fault. It is never asked `ABOUT`, which some ignore.
pub(crate) struct ExternalEngine<G: Wire> {
    launch: Launch,
    /// Ends any wait for the process to start, which [`Limits`] do not cover.
    abandon: StopSignal,
    session: Option<Session>,
    /// The command that began the session, and so its board size.
    start_command: String,
    board: KnownBoard<G::Move>,
    /// The turn time, memory, nodes and depth that the engine was last told in this game.
    settings: Option<[Option<u64>; 4]>,
    can_restart: bool,
    /// Commands that get no answer, and go before the next request.
    due: String,
    /// The transcript of a session that failed.
    last_words: Vec<String>,
}

impl<G: Wire> ExternalEngine<G> {
    pub(crate) fn new(launch: Launch, abandon: StopSignal) -> Self {
        Self {
            can_restart: !launch.fresh,
            launch,
            abandon,
            session: None,
            start_command: String::new(),
            board: KnownBoard::Empty,
            settings: None,
            due: String::new(),
            last_words: Vec::new(),
        }
    }

    /// Gets the engine to an empty board like that of `position`.
    fn clear(&mut self, position: &G, stop: &StopSignal) -> Result<(), Forfeit> {
        let start_command = position.start_command();
        let is_used =
            !matches!(std::mem::replace(&mut self.board, KnownBoard::Empty), KnownBoard::Empty);
        self.settings = None;
        if let Some(mut session) = self.session.take() {
            if start_command == self.start_command && (!is_used || self.restart(&mut session, stop))
            {
                self.session = Some(session);
                return Ok(());
            }
            session.end();
        }
        self.last_words.clear();
        self.session = Some(Session::start(&self.launch)?);
        let timeout = Timeout::start_up(self.launch.start_up, self.launch.tolerance, stop);
        // Some engines take seconds to allocate their table. Told early, they do it off the clock.
        let memory =
            self.launch.info_lines(&[(InfoKey::MaxMemory, self.launch.memory.or(Some(0)))]);
        let request = memory + &start_command;
        self.start_command = start_command;
        self.ask(&request, &timeout, Heard::ok)
    }

    /// Whether the engine takes `RESTART`. One that does not is at no fault, and is not asked again.
    fn restart(&mut self, session: &mut Session, stop: &StopSignal) -> bool {
        let limit = self.launch.tolerance.max(RESTART_TIMEOUT);
        let timeout = Timeout::start_up(limit, Duration::ZERO, stop);
        session.transcript.forget();
        self.can_restart =
            self.can_restart && session.ask(&Keyword::Restart.alone(), &timeout, Heard::ok).is_ok();
        self.can_restart
    }

    /// Asks the session. After a failure nobody knows what the engine will say next, so it is killed.
    fn ask<T>(
        &mut self,
        request: &str,
        timeout: &Timeout,
        mut hear: impl FnMut(&str) -> Heard<T>,
    ) -> Result<T, Forfeit> {
        let hear = |line: &str| match trimmed(line) {
            "" => Heard::Nothing,
            line => hear(line),
        };
        let session = self.session.as_mut().expect("the board was cleared first");
        session.ask(request, timeout, hear).inspect_err(|_| {
            self.last_words =
                self.session.take().map(|session| session.transcript.lines()).unwrap_or_default();
        })
    }

    /// The `INFO` lines that go before a request: the settings if they are new, and the clock.
    fn preamble(&mut self, position: &G, limits: &Limits) -> String {
        let millis = |time: Duration| time.as_millis().min(UNLIMITED_MS as u128) as u64;
        let (turn, left) = (limits.turn_time.map(millis), limits.time_left.map(millis));
        let settings = [turn, limits.memory, limits.nodes, limits.depth.map(u64::from)];
        let mut lines = String::new();
        if self.settings.replace(settings) != Some(settings) {
            let increment = Some(millis(limits.increment)).filter(|&increment| increment > 0);
            lines = self.launch.info_lines(&[
                (InfoKey::MaxMemory, limits.memory.or(Some(0))),
                (InfoKey::TimeoutMatch, left.or(Some(0))),
                // With only a game clock, an engine must not keep its own default for the turn.
                (InfoKey::TimeoutTurn, turn.or(left)),
                (InfoKey::TimeIncrement, increment),
                (InfoKey::GameType, Some(1)),
                (InfoKey::Rule, position.rule_code().map(u64::from)),
                (InfoKey::MaxNode, limits.nodes),
                (InfoKey::MaxDepth, limits.depth.map(u64::from)),
            ]);
        }
        lines
            + &std::mem::take(&mut self.due)
            + &info(InfoKey::TimeLeft, left.unwrap_or(UNLIMITED_MS as u64))
    }

    fn timeout<'a>(&self, limits: &'a Limits) -> Timeout<'a> {
        let limit = [limits.turn_time, limits.time_left].into_iter().flatten().min();
        // The complaint may be about an INFO key, so the engine keeps all the time it has.
        let after_error = if limit.is_some() { Duration::MAX } else { self.launch.start_up };
        let timeout = Timeout::new(limit, self.launch.tolerance, after_error, &limits.stop);
        Timeout {
            started: limits.started.unwrap_or(timeout.started),
            memory: limits.memory,
            hang_limit: self.launch.hang_limit,
            ..timeout
        }
    }
}

impl<G: Wire> Player<G> for ExternalEngine<G> {
    fn new_game(&mut self, start: &G, _: u64) -> Result<(), Forfeit> {
        self.clear(start, &self.abandon.clone())
    }

    fn choose(
        &mut self,
        position: &G,
        limits: &Limits,
        observe: Observer<G::Move>,
    ) -> Result<Choice<G::Move>, Forfeit> {
        let moves = position.moves();
        let follows = |known: &[G::Move]| moves.split_last().is_some_and(|(_, rest)| rest == known);
        let request = match &self.board {
            KnownBoard::Moves(known) if self.session.is_some() && follows(known) => {
                Keyword::Turn.with(G::wire(moves[known.len()]))
            }
            KnownBoard::Negotiated if self.session.is_some() => position.board_request(),
            KnownBoard::Empty if self.session.is_some() => position.first_request(),
            _ => self.clear(position, &limits.stop).map(|()| position.first_request())?,
        };
        let request = self.preamble(position, limits) + &request;
        let (mut score, pass) = (None, G::pass().filter(|_| self.launch.may_pass));
        let chosen = self.ask(&request, &self.timeout(limits), |line| {
            if let Some(text) = Reply::Message.text_in(line) {
                let (reported, report) = report::read::<G>(text);
                score = reported.or(score);
                report.inspect(|report| observe(report));
                Heard::Nothing
            } else if let Some(suggested) = Reply::Suggest.text_in(line) {
                Heard::Prompt(Keyword::Play.with(suggested))
            } else if let Some(pass) = pass.filter(|&pass| line.replace(' ', "") == G::wire(pass)) {
                Heard::Answer(Ok(pass))
            } else {
                G::read_move(line)
                    .map_or(Heard::Nothing, |chosen| Heard::Answer(chosen.map_err(illegal)))
            }
        })?;
        self.board = KnownBoard::Moves([moves, &[chosen]].concat());
        Ok(Choice { chosen, score })
    }

    fn swap2(&mut self, position: &G, limits: &Limits) -> Result<Swap2<G::Move>, Forfeit> {
        let stones = position.moves().iter().map(|&stone| G::wire(stone));
        let request =
            self.begin_negotiating(position, limits)? + &Keyword::Swap2Board.block(stones);
        // Rapfi drops stones that lack the field that `BOARD` gives them, and so begins afresh.
        let mut with_fields = (!position.moves().is_empty())
            .then(|| Keyword::Swap2Board.block(position.board_lines()));
        self.ask(&request, &self.timeout(limits), |line| {
            let stones: Option<Result<Vec<_>, _>> =
                line.split_whitespace().map(G::read_move).collect();
            let begins_afresh = matches!(&stones, Some(Ok(stones)) if stones.len() == 3);
            if let Some(request) = with_fields.take_if(|_| begins_afresh) {
                return Heard::Prompt(request);
            }
            match stones {
                Some(stones) => Heard::Answer(stones.map(Swap2::Place).map_err(illegal)),
                None if Reply::Swap.text_in(line) == Some("") => Heard::Answer(Ok(Swap2::Swap)),
                None => Heard::Nothing,
            }
        })
    }

    fn opening_turn(
        &mut self,
        opening: &Opening,
        position: &G,
        limits: &Limits,
    ) -> Result<Vec<Action>, Forfeit> {
        self.take_steps(opening, position, limits)
    }

    fn transcript(&self) -> Vec<String> {
        self.session.as_ref().map_or_else(|| self.last_words.clone(), |it| it.transcript.lines())
    }
}

impl<G: Wire> Drop for ExternalEngine<G> {
    fn drop(&mut self) {
        if let Some(session) = self.session.take() {
            session.end();
        }
    }
}

fn illegal(cause: String) -> Forfeit {
    Forfeit::new(Reason::Illegal, cause)
}
