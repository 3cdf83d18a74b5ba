//! Cuts an engine's output into lines, in bounded memory.

use std::collections::VecDeque;

/// The rest of a longer line is dropped.
const MAX_LINE_BYTES: usize = 1024;
/// No pipe, and no read of ours, cuts output into smaller pieces than this.
const SMALLEST_BUFFER_BYTES: usize = 4096;

/// How the output so far was cut up. Some managers cannot read every way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(clippy::struct_excessive_bools, reason = "these are independent observations")]
pub(crate) struct Framing {
    pub(crate) has_lone_lf: bool,
    pub(crate) has_lone_cr: bool,
    pub(crate) has_crlf: bool,
    /// Whether a line arrived in two reads.
    pub(crate) has_torn_line: bool,
}

/// Output that is not yet read as lines. Add more only once [`next`](Self::next) has none.
#[derive(Default)]
pub(super) struct Lines {
    unread: VecDeque<u8>,
    line: Vec<u8>,
    after_cr: bool,
    /// Whether the last piece may have been cut short by a buffer, and not by the engine.
    was_full_piece: bool,
    framing: Framing,
}

impl Lines {
    pub(super) fn add(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.framing.has_torn_line |= !self.line.is_empty() && !self.was_full_piece;
            self.was_full_piece = bytes.len() >= SMALLEST_BUFFER_BYTES;
            self.unread.extend(bytes);
        }
    }

    pub(super) fn framing(&self) -> Framing {
        self.framing
    }

    /// The next line that is not empty. CR ends a line as LF does.
    pub(super) fn next(&mut self) -> Option<String> {
        while let Some(byte) = self.unread.pop_front() {
            match (std::mem::replace(&mut self.after_cr, byte == b'\r'), byte) {
                (true, b'\n') => self.framing.has_crlf = true,
                (false, b'\n') => self.framing.has_lone_lf = true,
                (true, _) => self.framing.has_lone_cr |= byte != b'\r',
                (false, _) => {}
            }
            if byte == b'\n' || byte == b'\r' {
                if !self.line.is_empty() {
                    return Some(self.take_unfinished());
                }
            } else if self.line.len() < MAX_LINE_BYTES {
                self.line.push(byte);
            }
        }
        None
    }

    /// What has come since the last line end.
    pub(super) fn take_unfinished(&mut self) -> String {
        let line = String::from_utf8_lossy(&self.line).into_owned();
        self.line.clear();
        line
    }
}

/// A line without the spaces, control codes and stray bytes around it.
pub(crate) fn trimmed(line: &str) -> &str {
    line.trim_matches(|c: char| {
        c.is_whitespace() || c.is_control() || matches!(c, '\u{fffd}' | '\u{feff}')
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_may_come_in_pieces_and_are_cut_short() {
        let mut lines = Lines::default();
        lines.add(b"\r\n\xff\x007,");
        assert_eq!(lines.next(), None);
        lines.add(b"7 \r\n");
        assert_eq!(lines.next().as_deref().map(trimmed), Some("7,7"));
        for _ in 0..100 {
            lines.add(&[b'x'; 1000]);
            assert_eq!(lines.next(), None);
        }
        lines.add(b"\nOK\r");
        assert_eq!(lines.next().map(|line| line.len()), Some(MAX_LINE_BYTES));
        assert_eq!(lines.next().as_deref(), Some("OK"));
    }

    #[test]
    fn the_framing_is_noted() {
        let framing = |pieces: &[&str]| {
            let mut lines = Lines::default();
            for piece in pieces {
                lines.add(piece.as_bytes());
                while lines.next().is_some() {}
            }
            let Framing { has_lone_lf, has_lone_cr, has_crlf, has_torn_line } = lines.framing();
            [has_lone_lf, has_lone_cr, has_crlf, has_torn_line].map(u8::from)
        };
        assert_eq!(framing(&["OK\n", "", "7,7\n"]), [1, 0, 0, 0]);
        assert_eq!(framing(&["OK\r", "7,7\r"]), [0, 1, 0, 0]);
        assert_eq!(framing(&["OK\r", "\n7,7\r\r\n"]), [0, 0, 1, 0]);
        assert_eq!(framing(&["7,7", "", "\n"]), [1, 0, 0, 1]);
        assert_eq!(framing(&[&"x".repeat(SMALLEST_BUFFER_BYTES), "\n"]), [1, 0, 0, 0]);
    }
}
