//! All that passes between the runner and the engines of one game, in the order that it passed.

use crate::notation::printable;
use std::fmt::Write;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

/// An engine that floods its output must not fill the memory, and then the disk.
const MOST_BYTES: usize = 16 << 20;

#[derive(Debug, Default)]
struct Lines {
    text: String,
    first_at: Option<Instant>,
}

/// The log that the engines of a game share.
#[derive(Clone, Debug, Default)]
pub(crate) struct Traffic(Arc<Mutex<Lines>>);

impl Traffic {
    pub(crate) fn tap(&self, name: &str) -> Tap {
        Tap { traffic: self.clone(), name: printable(name).into() }
    }

    /// The lines so far. The log then begins again.
    pub(crate) fn take(&self) -> String {
        std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner)).text
    }
}

/// One engine's way into the log.
#[derive(Clone, Debug)]
pub(crate) struct Tap {
    traffic: Traffic,
    name: String,
}

impl Tap {
    /// Adds a line, after the seconds since the first, the engine's name and the mark.
    pub(super) fn add(&self, mark: &str, line: &str) {
        let mut lines = self.traffic.0.lock().unwrap_or_else(PoisonError::into_inner);
        let seconds = lines.first_at.get_or_insert_with(Instant::now).elapsed().as_secs_f64();
        if lines.text.len() < MOST_BYTES {
            let _ = writeln!(lines.text, "{seconds:8.3} {} {mark}{}", self.name, printable(line));
            if lines.text.len() >= MOST_BYTES {
                let _ = writeln!(lines.text, "# Cut at {} MiB", MOST_BYTES >> 20);
            }
        }
    }
}
