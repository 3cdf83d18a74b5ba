//! Cuts an engine's output into lines, in bounded memory.

use std::collections::VecDeque;

/// The rest of a longer line is dropped.
const MAX_LINE_BYTES: usize = 1024;

/// Output that is not yet read as lines. Add more only once [`next`](Self::next) has none.
#[derive(Default)]
pub(super) struct Lines {
    unread: VecDeque<u8>,
    line: Vec<u8>,
}

impl Lines {
    pub(super) fn add(&mut self, bytes: &[u8]) {
        self.unread.extend(bytes);
    }

    /// The next line that is not empty. CR ends a line as LF does.
    pub(super) fn next(&mut self) -> Option<String> {
        while let Some(byte) = self.unread.pop_front() {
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
pub(super) fn trimmed(line: &str) -> &str {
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
}
