//! One engine process under examination, with the game that it ought to have on its board.

use super::manager::{Clock, Fault, Manager};
use super::positions::Positions;
use super::reading::{self, Aspect};
use crate::game::after;
use crate::player::external::Launch;
use crate::player::external::session::{Heard, Session, Timeout};
use crate::player::{Forfeit, Playable};
use crate::protocol::wire::{InfoKey, Keyword, Reply, info};
use crate::record::Reason;
use crate::search::StopSignal;
use std::fmt::Display;
use std::time::Duration;

/// The engine, and the terms on which it is checked.
pub(crate) struct CheckSetup {
    pub(crate) launch: Launch,
    /// What only other managers would do or mind is left out.
    pub(crate) managers: Vec<Manager>,
    /// The time for an ordinary move.
    pub(crate) turn: Duration,
    pub(crate) memory: u64,
    /// Added to every deadline, and not told to the engine.
    pub(crate) slack: Duration,
}

/// The match clock of most Gomocup leagues, which no check comes near to using up.
pub(super) const AMPLE_MS: i64 = 180_000;

/// What the next move request says of the time.
#[derive(Clone, Copy)]
pub(super) struct Clocks {
    pub(super) turn: Duration,
    /// Below zero once the engine has eaten into the tolerance.
    pub(super) left_ms: i64,
}

pub(super) struct Probe<'a, G: Playable> {
    pub(super) setup: &'a CheckSetup,
    pub(super) positions: &'a Positions<G>,
    pub(super) position: G,
    pub(super) clocks: Clocks,
    /// Applied to all that is sent.
    pub(super) spelling: fn(&str) -> String,
    /// Whether to wait for the `OK` to `START`.
    pub(super) awaits_ok: bool,
    /// The time between a move and the next command. Some engines are not listening yet when their
    /// move goes out, and without it they would fail checks at random.
    pub(super) pause: Duration,
    /// The managers whose habit is being replayed.
    managers: &'a [Manager],
    pub(super) session: Session,
    /// Lines that go out with the next request, as they do from a manager that waits for nothing.
    queued: String,
    /// How many of the `OK`s still to come were not waited for.
    oks_due: usize,
    /// Whether the reply to an `ABOUT` that was not waited for is still to come.
    is_about_due: bool,
    /// Faults of the output, at most one for each aspect and manager.
    remarks: Vec<(Aspect, Fault)>,
}

impl<'a, G: Playable> Probe<'a, G> {
    pub(super) fn launch(
        setup: &'a CheckSetup,
        positions: &'a Positions<G>,
        managers: &'a [Manager],
    ) -> Result<Self, Forfeit> {
        Ok(Self {
            setup,
            positions,
            position: positions.empty.clone(),
            clocks: Clocks { turn: setup.turn, left_ms: AMPLE_MS },
            spelling: str::to_string,
            awaits_ok: true,
            pause: Duration::from_millis(20),
            managers,
            session: Session::start(&setup.launch)?,
            queued: String::new(),
            oks_due: 0,
            is_about_due: false,
            remarks: Vec::new(),
        })
    }

    pub(super) fn relaunch(&mut self) -> Result<(), Fault> {
        self.note_streams();
        self.session =
            Session::start(&self.setup.launch).map_err(|cause| self.fault(cause.detail))?;
        Ok(())
    }

    /// A fault that every manager would mind.
    pub(super) fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault::new(cause, self.managers)
    }

    /// Queues lines that get no reply.
    pub(super) fn tell(&mut self, lines: &str) {
        self.queued += lines;
    }

    pub(super) fn info(&mut self, key: impl Display, value: impl Display) {
        self.tell(&info(key, value));
    }

    pub(super) fn flush(&mut self) -> Result<(), Fault> {
        let lines = (self.spelling)(&std::mem::take(&mut self.queued));
        self.session.send(&lines).map_err(|forfeit| self.fault(forfeit.detail))
    }

    /// Sends a request, and waits for a line that `read` takes for the answer, for `limit` and as
    /// long again as any manager would. Also returns how long that took.
    pub(super) fn ask<T>(
        &mut self,
        request: &str,
        limit: Duration,
        mut read: impl FnMut(&str, &mut Option<Fault>) -> Heard<T>,
    ) -> Result<(T, Duration), Forfeit> {
        let is_start = request == self.positions.empty.start_command();
        let tolerance = Manager::MOST_TOLERANCE + self.setup.slack;
        // Before a move, a complaint may be about an INFO key.
        let after_error = if is_start { tolerance } else { Duration::MAX };
        let never = StopSignal::default();
        let timeout = Timeout::new(Some(limit), tolerance, after_error, &never);
        self.tell(request);
        let lines = (self.spelling)(&std::mem::take(&mut self.queued));
        let answer = self.session.ask(&lines, &timeout, |line| {
            let mut note = |aspect, fault| remark(&mut self.remarks, aspect, fault);
            if self.oks_due > 0 && Reply::is_ok(line) {
                self.oks_due -= 1;
                return Heard::Nothing;
            }
            if self.is_about_due && line.contains('=') && !Reply::is_message(line) {
                self.is_about_due = false;
                return Heard::Nothing;
            }
            let mut flaw = None;
            let heard = read(line, &mut flaw);
            note(Aspect::Replies, flaw);
            if matches!(heard, Heard::Nothing) {
                note(Aspect::Chatter, reading::chatter_fault(line, is_start));
            }
            heard
        });
        let waited = timeout.started.elapsed();
        answer.map(|answer| (answer, waited)).map_err(|forfeit| {
            if forfeit.reason != Reason::Timeout {
                return forfeit;
            }
            let command = (self.spelling)(request.split([' ', '\n']).next().unwrap_or_default());
            let (command, waited) = (command.trim_end(), waited.as_millis());
            Forfeit::new(Reason::Timeout, format!("no answer to {command} in {waited} ms"))
        })
    }

    /// Sends a command, and returns whether it got `OK` and not a refusal, and after how long.
    pub(super) fn confirm(
        &mut self,
        command: &str,
        limit: Duration,
    ) -> Result<(bool, Duration), Forfeit> {
        // Before the OK to START, a complaint may be about something else.
        let may_refuse = command != self.positions.empty.start_command();
        self.ask(command, limit, |line, flaw| {
            if Reply::is_ok(line) {
                *flaw = reading::ok_fault(line);
                Heard::Answer(Ok(true))
            } else if may_refuse && Reply::is_refusal(line) {
                Heard::Answer(Ok(false))
            } else {
                Heard::Nothing
            }
        })
    }

    /// Whether the engine carries out a command that it is free to refuse.
    pub(super) fn obeys(&mut self, command: &str) -> Result<bool, Fault> {
        let answer = self.confirm(command, Duration::ZERO);
        answer.map(|(is_ok, _)| is_ok).map_err(|forfeit| self.fault(forfeit.detail))
    }

    /// `START`, on a board that is then empty.
    pub(super) fn start(&mut self) -> Result<(), Fault> {
        self.position = self.positions.empty.clone();
        let command = self.positions.empty.start_command();
        if self.awaits_ok {
            let limit = self.setup.launch.start_up;
            self.confirm(&command, limit).map_err(|forfeit| self.fault(forfeit.detail))?;
        } else {
            self.tell(&command);
            self.oks_due += 1;
        }
        Ok(())
    }

    pub(super) fn about_without_waiting(&mut self) {
        self.tell(&Keyword::About.alone());
        self.is_about_due = true;
    }

    /// The `INFO` lines that every manager sends before a game.
    pub(super) fn settings(&mut self) {
        self.info(InfoKey::TimeoutTurn, self.clocks.turn.as_millis());
        self.info(InfoKey::TimeoutMatch, self.clocks.left_ms);
        self.info(InfoKey::MaxMemory, self.setup.memory);
        self.info(InfoKey::GameType, 1);
        if let Some(code) = self.positions.empty.rule_code() {
            self.info(InfoKey::Rule, code);
        }
    }

    pub(super) fn new_game(&mut self) -> Result<(), Fault> {
        self.start().map(|()| self.settings())
    }

    /// Sends a request for a move in `position`, which must be legal and come within about `limit`.
    pub(super) fn expect_move(&mut self, request: &str, limit: Duration) -> Result<Move<G>, Fault> {
        let answer = self.ask(request, limit, |line, flaw| {
            if let Some(suggested) = Reply::Suggest.text_in(line) {
                // Only Piskvork answers it.
                let others =
                    [Manager::Judge, Manager::CGomokuCli, Manager::Qpiskvork, Manager::Pygomo];
                *flaw = Some(Fault::new("it said SUGGEST for a move", &others));
                return Heard::Prompt(Keyword::Play.with(suggested));
            }
            let Some((chosen, fault)) = reading::read_move::<G>(line) else {
                return Heard::Nothing;
            };
            *flaw = fault;
            Heard::Answer(
                chosen.map_err(|cause| Forfeit::new(Reason::Illegal, format!("it {cause}"))),
            )
        });
        let (chosen, time) = answer.map_err(|forfeit| self.fault(forfeit.detail))?;
        if self.position.play(chosen).is_err() {
            let cause = format!("it played {}, which is taken or off the board", G::wire(chosen));
            return Err(self.fault(cause));
        }
        std::thread::sleep(self.pause);
        let clocks = self.clocks;
        self.clocks.left_ms -= time.as_millis() as i64;
        Ok(Move { chosen, time, clocks })
    }

    /// Sends the clock, and then a request for a move in `position`.
    fn request_move(&mut self, request: &str) -> Result<Move<G>, Fault> {
        self.info(InfoKey::TimeLeft, self.clocks.left_ms);
        let left = Duration::from_millis(self.clocks.left_ms.max(0) as u64);
        self.expect_move(request, self.clocks.turn.min(left))
    }

    pub(super) fn begin(&mut self) -> Result<Move<G>, Fault> {
        self.request_move(&Keyword::Begin.alone())
    }

    pub(super) fn board(&mut self, position: G) -> Result<Move<G>, Fault> {
        self.position = position;
        self.request_move(&self.position.board_request())
    }

    /// A new game, and its first move after the opening.
    pub(super) fn open(&mut self) -> Result<Move<G>, Fault> {
        self.new_game()?;
        self.board(self.positions.opening.clone())
    }

    /// Plays for the opponent, and asks for the reply. The move is the first of `wishes` that lets
    /// the game go on, or else a sensible one. `None` if the game is over, or every move ends it.
    pub(super) fn turn(&mut self, wishes: &[G::Move]) -> Result<Option<Move<G>>, Fault> {
        if self.position.outcome().is_some() {
            return Ok(None);
        }
        for next in [wishes, &self.position.greediest(), &self.position.options()].concat() {
            if let Some(position) = after(&self.position, next).filter(|it| it.outcome().is_none())
            {
                self.position = position;
                return self.request_move(&Keyword::Turn.with(G::wire(next))).map(Some);
            }
        }
        Ok(None)
    }

    /// Holds a move against both clocks, as each manager would.
    pub(super) fn in_time(&self, &Move { time, clocks, .. }: &Move<G>) -> Result<(), Fault> {
        let turn_ms = clocks.turn.as_millis() as i64;
        let charged_ms = time.as_millis() as i64 - self.setup.slack.as_millis() as i64;
        let limits = [
            (Clock::Turn, InfoKey::TimeoutTurn, turn_ms),
            (Clock::Match, InfoKey::TimeLeft, clocks.left_ms),
        ];
        for (clock, key, limit_ms) in limits {
            let lateness = Duration::from_millis((charged_ms - limit_ms).max(0) as u64);
            let cause = format!("a move took {} ms, with {key} {limit_ms}", time.as_millis());
            let fault = Fault::new(cause, &Manager::outwaited(clock, lateness));
            fault.among(self.managers).map_or(Ok(()), Err)?;
        }
        Ok(())
    }

    fn note_streams(&mut self) {
        let Session { transcript, output, .. } = &self.session;
        remark(&mut self.remarks, Aspect::Stderr, reading::stderr_fault(&transcript.errors()));
        remark(&mut self.remarks, Aspect::LineEnds, reading::framing_fault(output.framing()));
    }

    /// Kills the engine. Returns the exchange, and what the managers would mind in its output.
    pub(super) fn finish(mut self) -> (Vec<String>, Vec<(Aspect, Fault)>) {
        self.note_streams();
        let minded = |(aspect, fault): (_, Fault)| Some((aspect, fault.among(self.managers)?));
        (self.session.transcript.lines(), self.remarks.into_iter().filter_map(minded).collect())
    }
}

/// A legal move, how long it took, and the clocks before it.
pub(super) struct Move<G: Playable> {
    pub(super) chosen: G::Move,
    time: Duration,
    clocks: Clocks,
}

/// Keeps a fault only if it concerns a further manager, so that a flood takes no memory.
fn remark(remarks: &mut Vec<(Aspect, Fault)>, aspect: Aspect, fault: Option<Fault>) {
    let is_known = |manager| {
        remarks.iter().any(|(own, earlier)| *own == aspect && earlier.minded_by.contains(&manager))
    };
    let fault = fault.filter(|fault| !fault.minded_by.iter().copied().all(is_known));
    remarks.extend(fault.map(|fault| (aspect, fault)));
}
