//! Reads input on a thread of its own, so that a line can reach a search that is running.
//!
//! Every line waits its turn in a queue. Some may also act at once: `YXSTOP`, `INFO timeout_turn 0`
//! and a new game stop the search, and `END` stops it and discards its move. But a script piped in
//! whole must get every answer at full thinking time, so a line that arrives with the request,
//! before the search is [`GRACE`] old, is treated more narrowly than one that comes later.

use super::free_text::{FreeText, MAX_TEXT_BYTES};
use super::wire::InfoKey;
use super::wire::command::{Keyword, Line};
use crate::notation::lines::{LineSplitter, RawLine};
use crate::search::StopSignal;
use std::collections::VecDeque;
use std::io::{self, BufReader, Read};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const GRACE: Duration = Duration::from_millis(50);
/// Reading pauses while this many lines wait, which bounds memory.
const MAX_WAITING: usize = 16_384;

/// A line, and when it was read.
pub(super) struct Received {
    pub(super) line: Line,
    pub(super) at: Instant,
}

/// Input that notes when it was last read. Lines that came together thus count as simultaneous,
/// however long a busy machine keeps the reading thread from parsing them.
struct Timed<R> {
    input: R,
    last_read: Instant,
}

impl<R: Read> Read for Timed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.input.read(buffer).inspect(|_| self.last_read = Instant::now())
    }
}

#[derive(Default)]
struct State {
    waiting: VecDeque<Received>,
    input_ended: bool,
    /// When the running search began, and how to stop it.
    search: Option<(Instant, StopSignal)>,
    is_quitting: bool,
    /// Stops the work that is being done while no line waits.
    idle_work: Option<StopSignal>,
}

#[derive(Clone, Default)]
pub(super) struct Inbox(Arc<(Mutex<State>, Condvar)>);

impl Inbox {
    /// Starts the thread that reads `input`. It is never joined: it may be blocked on a read.
    ///
    /// A script's input ends too, so only `reader_leaves` can tell that the manager has died. It is
    /// called at the end of input, and may wait for ever.
    pub(super) fn reading(input: impl Read + Send + 'static, reader_leaves: fn() -> bool) -> Self {
        let inbox = Self::default();
        let writer = inbox.clone();
        std::thread::spawn(move || {
            let mut input = BufReader::new(Timed { input, last_read: Instant::now() });
            let (mut lines, mut text) = (LineSplitter::new(MAX_TEXT_BYTES), FreeText::default());
            // An input that fails has ended.
            while let Some(RawLine { bytes, .. }) =
                lines.next(&mut input).ok().flatten().or_else(|| lines.take_unfinished())
            {
                if !bytes.trim_ascii().is_empty() {
                    log::info!("< {}", bytes[..bytes.len().min(200)].escape_ascii());
                }
                for line in text.read(&bytes).into_iter().filter(|line| *line != Line::Blank) {
                    writer.deliver(line, input.get_ref().last_read);
                }
            }
            let mut state = writer.state();
            state.input_ended = true;
            state.idle_work.take().inspect(StopSignal::raise);
            writer.0.1.notify_all();
            drop(state);
            if reader_leaves() {
                let mut state = writer.state();
                state.is_quitting = true;
                state.search.as_ref().inspect(|(_, stop)| stop.raise());
            }
        });
        inbox
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_while(&self, condition: impl FnMut(&mut State) -> bool) -> MutexGuard<'_, State> {
        self.0.1.wait_while(self.state(), condition).unwrap_or_else(PoisonError::into_inner)
    }

    fn deliver(&self, line: Line, at: Instant) {
        let mut state = self.wait_while(|state| state.waiting.len() >= MAX_WAITING);
        let (ends, stops) = (line.is(Keyword::End), means_move_now(&line));
        // Yixin-Board sends no `YXSTOP` for a new game, but does wait for the old game's move.
        let restarts = matches!(
            line,
            Line::Command(Keyword::Start | Keyword::RectStart | Keyword::Restart, Ok(_))
        );
        state.waiting.push_back(Received { line, at });
        state.idle_work.take().inspect(StopSignal::raise);
        if let Some((began, stop)) = state.search.clone() {
            let late = at.saturating_duration_since(began) > GRACE;
            if late && (ends || stops || restarts) || stops && stop_follows_request(&state.waiting)
            {
                state.is_quitting |= ends;
                stop.raise();
            }
        }
        self.0.1.notify_all();
    }

    /// The next line, or `None` at the end of input.
    pub(super) fn next(&self) -> Option<Received> {
        let mut state = self.wait_while(|state| state.waiting.is_empty() && !state.input_ended);
        self.0.1.notify_all();
        state.waiting.pop_front()
    }

    /// Runs work that any input stops, and so does its end. If either has come, it is skipped.
    pub(super) fn while_idle(&self, work: impl FnOnce(StopSignal)) {
        let mut state = self.state();
        if state.waiting.is_empty() && !state.input_ended {
            let stop = state.idle_work.insert(StopSignal::default()).clone();
            drop(state);
            work(stop);
        }
    }

    /// Runs a search that later input may stop. Returns `None` if nobody wants its move.
    pub(super) fn during_search<T>(&self, search: impl FnOnce(StopSignal) -> T) -> Option<T> {
        let stop = StopSignal::default();
        let mut state = self.state();
        if state.is_quitting || stop_follows_request(&state.waiting) {
            stop.raise();
        }
        state.search = Some((Instant::now(), stop.clone()));
        drop(state);

        let result = search(stop);
        let mut state = self.state();
        state.search = None;
        (!state.is_quitting).then_some(result)
    }
}

fn means_move_now(line: &Line) -> bool {
    line.is(Keyword::YxStop)
        || matches!(line, Line::Info { key, value: Some(0) } if key.parse() == Ok(InfoKey::TimeoutTurn))
}

/// Whether the waiting lines hold a stop that is meant for the request being served. `YXSTOP` is,
/// unless another request comes first. `INFO timeout_turn 0` is, unless any command comes first:
/// after that it reads as the setting for a later move.
fn stop_follows_request(waiting: &VecDeque<Received>) -> bool {
    let lines = || waiting.iter().map(|received| &received.line);
    let is_request = |line: &Line| matches!(line, Line::Command(word, _) if word.asks_for_move());
    lines().take_while(|line| !is_request(line)).any(|line| line.is(Keyword::YxStop))
        || lines().take_while(|line| matches!(line, Line::Info { .. })).any(means_move_now)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a search is stopped, and whether it is abandoned, when `lines` arrive so long after
    /// it began, or before it if `delay` is `None`.
    fn effect(lines: &[&str], delay: Option<Duration>) -> (bool, bool) {
        let inbox = Inbox::default();
        let deliver = |at| {
            for text in lines {
                inbox.deliver(Line::parse(text.as_bytes(), false), at);
            }
        };
        if delay.is_none() {
            deliver(Instant::now());
        }
        let mut stopped = false;
        let result = inbox.during_search(|stop| {
            let began = inbox.state().search.as_ref().unwrap().0;
            delay.inspect(|&delay| deliver(began + delay));
            stopped = stop.is_raised();
        });
        (stopped, result.is_none())
    }

    #[test]
    fn early_lines_stop_only_the_request_that_they_follow() {
        for delay in [None, Some(Duration::ZERO), Some(GRACE)] {
            assert_eq!(effect(&["END"], delay), (false, false));
            assert_eq!(effect(&["ABOUT", "yxstop"], delay), (true, false));
            assert_eq!(effect(&["INFO rule 1", "INFO timeout_turn 0"], delay), (true, false));
            assert_eq!(effect(&["TURN 1,1", "YXSTOP"], delay), (false, false));
            assert_eq!(effect(&["RESTART", "INFO timeout_turn 0"], delay), (false, false));
        }
    }

    #[test]
    fn late_lines_act_at_once() {
        let late = Some(GRACE + Duration::from_millis(1));
        assert_eq!(effect(&["END"], late), (true, true));
        assert_eq!(effect(&["TURN 1,1", "YXSTOP"], late), (true, false));
        assert_eq!(effect(&["ABOUT", "INFO timeout_turn 0"], late), (true, false));
        assert_eq!(effect(&["RESTART"], late), (true, false));
        assert_eq!(effect(&["ABOUT", "INFO timeout_turn 1"], late), (false, false));
    }
}
