//! Cuts a stream into lines, in bounded memory. LF, CRLF and CR each end a line.

use std::io::{self, BufRead, Read};

/// A line without its line end.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct RawLine {
    pub(crate) bytes: Vec<u8>,
    /// Whether it was over the limit, so that `bytes` is only its beginning.
    pub(crate) is_cut: bool,
}

impl RawLine {
    pub(crate) fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }
}

/// The kinds of line end that have been seen.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LineEnds {
    pub(crate) lf: bool,
    pub(crate) cr: bool,
    pub(crate) crlf: bool,
}

#[derive(Default)]
pub(crate) struct LineSplitter {
    max_bytes: usize,
    line: RawLine,
    after_cr: bool,
    pub(crate) ends: LineEnds,
}

impl LineSplitter {
    pub(crate) fn new(max_bytes: usize) -> Self {
        Self { max_bytes, ..Self::default() }
    }

    /// The next line. If the input runs out first, what it held is kept for the next call.
    pub(crate) fn next(&mut self, input: &mut impl BufRead) -> io::Result<Option<RawLine>> {
        for byte in input.bytes() {
            let byte = byte?;
            let after_cr = std::mem::replace(&mut self.after_cr, byte == b'\r');
            self.ends.cr |= after_cr && !matches!(byte, b'\r' | b'\n');
            self.ends.lf |= !after_cr && byte == b'\n';
            match byte {
                b'\n' if after_cr => self.ends.crlf = true,
                b'\n' | b'\r' => return Ok(Some(std::mem::take(&mut self.line))),
                _ if self.line.bytes.len() < self.max_bytes => self.line.bytes.push(byte),
                _ => self.line.is_cut = true,
            }
        }
        Ok(None)
    }

    pub(crate) fn is_within_line(&self) -> bool {
        !self.line.bytes.is_empty()
    }

    /// What has come since the last line end, if anything has.
    pub(crate) fn take_unfinished(&mut self) -> Option<RawLine> {
        self.is_within_line().then(|| std::mem::take(&mut self.line))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn lines_are_the_same_however_the_stream_is_cut(text in "[ab\r\n]{0,40}", piece in 1..9usize) {
            let (mut splitter, mut found) = (LineSplitter::new(3), Vec::new());
            for mut piece in text.as_bytes().chunks(piece) {
                found.extend(std::iter::from_fn(|| splitter.next(&mut piece).unwrap()));
            }
            found.extend(splitter.take_unfinished());
            let plain = text.replace("\r\n", "\n").replace('\r', "\n");
            let cut = |line: &str| RawLine { bytes: line.bytes().take(3).collect(), is_cut: line.len() > 3 };
            prop_assert_eq!(found, plain.lines().map(cut).collect::<Vec<_>>());
        }
    }
}
