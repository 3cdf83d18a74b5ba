//! The latest of what passed between the manager and an engine, in bounded memory.

use super::Tap;
use std::collections::VecDeque;
use std::io::Read;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

const EXCHANGE_BYTES: usize = 64 << 10;
const ERROR_BYTES: usize = 4 << 10;

/// The last bytes of a stream.
struct Tail {
    bytes: VecDeque<u8>,
    capacity: usize,
    is_cut: bool,
}

impl Tail {
    fn new(capacity: usize) -> Self {
        Self { bytes: VecDeque::new(), capacity, is_cut: false }
    }

    fn add(&mut self, bytes: &[u8]) {
        self.bytes.extend(bytes);
        if self.bytes.len() > self.capacity {
            self.bytes.drain(..self.bytes.len() - self.capacity);
            self.is_cut = true;
        }
    }

    fn lines(&self) -> Vec<String> {
        let bytes: Vec<_> = self.bytes.iter().copied().collect();
        let cut = if self.is_cut { "..." } else { "" };
        format!("{cut}{}", String::from_utf8_lossy(&bytes)).lines().map(String::from).collect()
    }
}

/// Standard error is kept apart, so that a flood there does not wash out the exchange.
pub(crate) struct Transcript {
    exchange: Tail,
    errors: Arc<Mutex<Tail>>,
    reader: JoinHandle<()>,
    tap: Option<Tap>,
}

impl Transcript {
    /// Drains `stderr` on a thread of its own, which ends when the engine does.
    pub(super) fn reading(
        mut stderr: impl Read + Send + 'static,
        tap: Option<Tap>,
    ) -> std::io::Result<Self> {
        let errors = Arc::new(Mutex::new(Tail::new(ERROR_BYTES)));
        let (shared, error_tap) = (Arc::clone(&errors), tap.clone());
        let reader = thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; 16 << 10];
            while let Ok(length @ 1..) = stderr.read(&mut buffer) {
                shared.lock().unwrap_or_else(PoisonError::into_inner).add(&buffer[..length]);
                if let Some(tap) = &error_tap {
                    let text = String::from_utf8_lossy(&buffer[..length]);
                    text.lines().for_each(|line| tap.add("! ", line));
                }
            }
        })?;
        Ok(Self { exchange: Tail::new(EXCHANGE_BYTES), errors, reader, tap })
    }

    pub(super) fn sent(&mut self, lines: &str) {
        lines.lines().for_each(|line| self.add("> ", line));
    }

    pub(super) fn received(&mut self, line: &str) {
        self.add("< ", line);
    }

    fn add(&mut self, mark: &str, line: &str) {
        if let Some(tap) = &self.tap {
            tap.add(mark, line);
        }
        for part in [mark, line, "\n"] {
            self.exchange.add(part.as_bytes());
        }
    }

    pub(super) fn forget(&mut self) {
        self.exchange.bytes.clear();
        self.exchange.is_cut = false;
    }

    /// Whether standard error was closed and has been read to its end.
    pub(super) fn has_all_errors(&self) -> bool {
        self.reader.is_finished()
    }

    pub(crate) fn errors(&self) -> Vec<String> {
        self.errors.lock().unwrap_or_else(PoisonError::into_inner).lines()
    }

    /// `>` marks a line to the engine, `<` one from it, and `!` its standard error.
    pub(crate) fn lines(&self) -> Vec<String> {
        let errors = self.errors().into_iter().map(|line| format!("! {line}"));
        self.exchange.lines().into_iter().chain(errors).collect()
    }
}
