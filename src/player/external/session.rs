//! One engine process: sends a request, waits for the answer, and says what went wrong.

use super::Launch;
use super::output::Output;
use super::transcript::Transcript;
use crate::player::Forfeit;
use crate::protocol::wire::{Keyword, Reply, trimmed};
use crate::record::Reason;
use crate::search::StopSignal;
use crate::sys::process::Process;
use std::io::ErrorKind;
use std::time::{Duration, Instant};

/// How often a wait looks at the stop signal, the process and its memory.
const TICK: Duration = Duration::from_millis(25);
/// How long an engine has to obey `YXSTOP` or `END`, or to finish dying.
const GRACE: Duration = Duration::from_millis(300);

/// How long an engine that has closed its input has to answer what it read before, or to end.
const AFTER_CLOSING: Duration = Duration::from_secs(2);

/// What a line means to whoever asked.
pub(crate) enum Heard<T> {
    Nothing,
    /// The engine waits for these lines before it answers.
    Prompt(String),
    Answer(Result<T, Forfeit>),
}

impl Heard<()> {
    pub(super) fn ok(line: &str) -> Self {
        Reply::Ok.text_in(line).map_or(Self::Nothing, |_| Self::Answer(Ok(())))
    }
}

/// How long to wait for an answer.
pub(crate) struct Timeout<'a> {
    pub(crate) started: Instant,
    pub(crate) limit: Option<Duration>,
    pub(crate) tolerance: Duration,
    /// How long to wait if there is no `limit`.
    pub(crate) hang_limit: Option<Duration>,
    /// How long to go on waiting after an `ERROR` or `UNKNOWN` line, which may be mere noise.
    pub(crate) after_error: Duration,
    pub(crate) memory: Option<u64>,
    pub(crate) stop: &'a StopSignal,
    pub(crate) is_start_up: bool,
}

impl<'a> Timeout<'a> {
    /// One that begins now.
    pub(crate) fn new(
        limit: Option<Duration>,
        tolerance: Duration,
        after_error: Duration,
        stop: &'a StopSignal,
    ) -> Self {
        let started = Instant::now();
        Self {
            started,
            limit,
            tolerance,
            hang_limit: None,
            after_error,
            memory: None,
            stop,
            is_start_up: false,
        }
    }

    pub(super) fn start_up(limit: Duration, after_error: Duration, stop: &'a StopSignal) -> Self {
        Self { is_start_up: true, ..Self::new(Some(limit), Duration::ZERO, after_error, stop) }
    }

    fn remaining(&self) -> Duration {
        let allowed = self.limit.map(|limit| limit.saturating_add(self.tolerance));
        allowed.or(self.hang_limit).unwrap_or(Duration::MAX).saturating_sub(self.started.elapsed())
    }

    fn forfeit(&self, last_line: Option<&str>) -> Forfeit {
        let times = [self.started.elapsed(), self.limit.unwrap_or_default(), self.tolerance];
        let [waited, limit, tolerance] = times.map(|time| time.as_millis());
        let detail = if self.is_start_up {
            format!("no OK after {waited} ms, with a start-up limit of {limit} ms")
        } else if self.limit.is_none() {
            format!("no move after {waited} ms with no clock, which --hang-ms takes for a hang")
        } else {
            format!(
                "no move after {waited} ms, with a limit of {limit} ms and {tolerance} ms of tolerance"
            )
        };
        let quote = last_line.map(|line| format!("; its last line was: {line:.200}"));
        Forfeit::new(Reason::Timeout, detail + &quote.unwrap_or_default())
    }
}

pub(crate) struct Session {
    pub(crate) process: Process,
    pub(crate) output: Output,
    pub(crate) transcript: Transcript,
}

impl Session {
    pub(crate) fn start(launch: &Launch) -> Result<Self, Forfeit> {
        let start = || {
            let (process, stderr) = Process::spawn(&mut launch.command()?)?;
            let transcript = Transcript::reading(stderr, launch.tap.clone())?;
            Ok(Self { process, output: Output::new(), transcript })
        };
        start().map_err(|cause: std::io::Error| {
            let program = launch.program();
            let is_here = !program.contains(std::path::is_separator)
                && std::path::Path::new(program).is_file();
            let hint =
                if is_here { &format!("; for the file here, write ./{program}") } else { "" };
            Forfeit::new(Reason::Crash, format!("cannot run {program}: {cause}{hint}"))
        })
    }

    /// Sends `request`, and passes each line to `hear` until one is the answer.
    pub(crate) fn ask<T>(
        &mut self,
        request: &str,
        timeout: &Timeout,
        mut hear: impl FnMut(&str) -> Heard<T>,
    ) -> Result<T, Forfeit> {
        self.send(request)?;
        let mut wait = Wait::new(timeout);
        loop {
            while let Some(line) = self.output.next() {
                self.transcript.received(&line);
                match hear(&line) {
                    Heard::Answer(answer) => return self.check_memory(timeout).and(answer),
                    Heard::Prompt(lines) => self.send(&lines)?,
                    Heard::Nothing => wait.note(line),
                }
            }
            self.read_more(&mut wait).inspect_err(|_| {
                if let Some(unfinished) = self.output.take_unfinished() {
                    self.transcript.received(&(unfinished + " (no line end)"));
                }
            })?;
        }
    }

    /// Waits a little for more output. Output does not put off any check, since it may be a flood.
    fn read_more(&mut self, wait: &mut Wait) -> Result<(), Forfeit> {
        let timeout = wait.timeout;
        let remaining = wait.remaining();
        if remaining.is_zero() {
            return Err(wait.forfeit());
        }
        if timeout.stop.is_raised() && wait.stopped.is_none() {
            wait.stopped = Some(Instant::now());
            if !timeout.is_start_up {
                self.send(&Keyword::YxStop.alone())?;
            }
        }
        let has_ended = wait.is_tick() && {
            self.check_memory(timeout)?;
            if self.process.has_closed_input() {
                wait.input_closed.get_or_insert_with(Instant::now);
            }
            self.process.exit_status(Duration::ZERO).is_some()
        };
        // A child of the engine's may hold the pipe open, so silence after the exit is an end too.
        match self.process.receive(remaining.min(TICK)) {
            Some([]) => {
                Err(wait.refusal().filter(|_| timeout.is_start_up).unwrap_or_else(|| self.crash()))
            }
            None if has_ended => Err(self.crash()),
            output => {
                self.output.add(output.unwrap_or_default());
                Ok(())
            }
        }
    }

    /// A closed pipe is no error here: reading on finds the engine's last words, and its end.
    pub(crate) fn send(&mut self, lines: &str) -> Result<(), Forfeit> {
        self.transcript.sent(lines);
        match self.process.send(lines.as_bytes()) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                Err(Forfeit::new(Reason::Protocol, "it does not read its input"))
            }
            _ => Ok(()),
        }
    }

    fn check_memory(&self, timeout: &Timeout) -> Result<(), Forfeit> {
        let Some(limit) = timeout.memory else { return Ok(()) };
        match self.process.peak_memory() {
            peak if peak > limit => {
                let (peak, limit) = (peak.div_ceil(1 << 20), limit >> 20);
                let detail = format!("it used {peak} MiB, over the limit of {limit} MiB");
                Err(Forfeit::new(Reason::Memory, detail))
            }
            _ => Ok(()),
        }
    }

    fn crash(&mut self) -> Forfeit {
        let started = Instant::now();
        let Some(status) = self.process.exit_status(GRACE) else {
            return Forfeit::new(Reason::Crash, "it closed its output");
        };
        while !self.transcript.has_all_errors() && started.elapsed() < GRACE {
            std::thread::sleep(Duration::from_millis(1));
        }
        let errors = self.transcript.errors();
        let last = errors.iter().map(|line| trimmed(line)).rfind(|line| !line.is_empty());
        let words = last.map(|line| format!(", after writing: {line:.200}")).unwrap_or_default();
        Forfeit::new(Reason::Crash, format!("it ended with {status}{words}"))
    }

    /// Asks the engine to quit. Dropping a session kills it without asking.
    pub(super) fn end(mut self) {
        self.process.note_descendants();
        let _ = self.send(&Keyword::End.alone());
        self.process.finish(GRACE);
    }
}

/// The state of one wait for an answer.
struct Wait<'a> {
    timeout: &'a Timeout<'a>,
    last_tick: Instant,
    stopped: Option<Instant>,
    complaint: Option<(Instant, String)>,
    input_closed: Option<Instant>,
    last_line: Option<String>,
}

impl<'a> Wait<'a> {
    fn new(timeout: &'a Timeout) -> Self {
        let (stopped, complaint, input_closed, last_line) = Default::default();
        Self { timeout, last_tick: Instant::now(), stopped, complaint, input_closed, last_line }
    }

    /// Remembers the latest complaint. A report after one shows that the engine is thinking anyway.
    fn note(&mut self, whole_line: String) {
        let line = trimmed(&whole_line);
        if Reply::is_refusal(line) {
            let since = self.complaint.take().map_or_else(Instant::now, |(since, _)| since);
            self.complaint = Some((since, format!("it answered: {line:.200}")));
        } else if Reply::Message.text_in(line).is_some() {
            self.complaint = None;
        }
        if !line.is_empty() {
            self.last_line = Some(whole_line);
        }
    }

    /// Why no answer came in time.
    fn forfeit(&self) -> Forfeit {
        let closed = || Some(Forfeit::new(Reason::Protocol, "it closed its input"));
        let fault = self.refusal().or_else(|| self.input_closed.and(closed()));
        fault.unwrap_or_else(|| self.timeout.forfeit(self.last_line.as_deref().map(trimmed)))
    }

    fn refusal(&self) -> Option<Forfeit> {
        self.complaint.as_ref().map(|(_, detail)| Forfeit::new(Reason::Protocol, detail))
    }

    fn remaining(&self) -> Duration {
        let complained =
            self.complaint.as_ref().map(|&(since, _)| (since, self.timeout.after_error));
        let closed = self.input_closed.map(|since| (since, AFTER_CLOSING));
        let others =
            [complained, closed, self.stopped.map(|since| (since, GRACE))].into_iter().flatten();
        others
            .map(|(since, allowed)| allowed.saturating_sub(since.elapsed()))
            .fold(self.timeout.remaining(), Duration::min)
    }

    fn is_tick(&mut self) -> bool {
        let is_due = self.last_tick.elapsed() >= TICK;
        if is_due {
            self.last_tick = Instant::now();
        }
        is_due
    }
}
