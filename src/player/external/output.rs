//! An engine's output as lines, and how it was cut up: some managers cannot read every way.

use crate::notation::lines::{LineEnds, LineSplitter, RawLine};
use std::collections::VecDeque;

/// The rest of a longer line is dropped.
const MAX_LINE_BYTES: usize = 1024;
/// No pipe, and no read of ours, cuts output into smaller pieces than this.
const SMALLEST_BUFFER_BYTES: usize = 4096;

/// Output that is not yet read as lines. Add more only once [`next`](Self::next) has none.
#[derive(Default)]
pub(crate) struct Output {
    unread: VecDeque<u8>,
    lines: LineSplitter,
    /// Whether the last piece may have been cut short by a buffer, and not by the engine.
    was_full_piece: bool,
    has_torn_line: bool,
}

impl Output {
    pub(super) fn new() -> Self {
        Self { lines: LineSplitter::new(MAX_LINE_BYTES), ..Self::default() }
    }

    pub(super) fn add(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.has_torn_line |= self.lines.is_within_line() && !self.was_full_piece;
            self.was_full_piece = bytes.len() >= SMALLEST_BUFFER_BYTES;
            self.unread.extend(bytes);
        }
    }

    /// The kinds of line end so far, and whether a line has arrived in two reads.
    pub(crate) fn framing(&self) -> (LineEnds, bool) {
        (self.lines.ends, self.has_torn_line)
    }

    /// The next line that is not empty.
    pub(super) fn next(&mut self) -> Option<String> {
        let mut lines = std::iter::from_fn(|| self.lines.next(&mut self.unread).ok()?);
        lines.find(|line| !line.bytes.is_empty()).as_ref().map(RawLine::text)
    }

    /// What has come since the last line end.
    pub(super) fn take_unfinished(&mut self) -> Option<String> {
        self.lines.take_unfinished().as_ref().map(RawLine::text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_framing_is_noted() {
        let framing = |pieces: &[&str]| {
            let mut output = Output::new();
            for piece in pieces {
                output.add(piece.as_bytes());
                while output.next().is_some() {}
            }
            let (LineEnds { lf, cr, crlf }, is_torn) = output.framing();
            [lf, cr, crlf, is_torn].map(u8::from)
        };
        assert_eq!(framing(&["OK\n", "", "7,7\n"]), [1, 0, 0, 0]);
        assert_eq!(framing(&["OK\r", "7,7\r"]), [0, 1, 0, 0]);
        assert_eq!(framing(&["OK\r", "\n7,7\r\r\n"]), [0, 0, 1, 0]);
        assert_eq!(framing(&["7,7", "", "\n"]), [1, 0, 0, 1]);
        assert_eq!(framing(&[&"x".repeat(SMALLEST_BUFFER_BYTES), "\n"]), [1, 0, 0, 0]);
    }
}
