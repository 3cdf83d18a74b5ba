//! Reads a stream line by line, as it arrives, in UTF-8 or in UTF-16 with a byte order mark.

use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

/// The longest line, in bytes. The rest of a longer one is skipped, not kept.
const MAX_LINE_BYTES: usize = 4096;

pub(super) struct Line {
    /// Counted from one.
    pub(super) number: u64,
    /// The text without its line end, or why there is none.
    pub(super) text: Result<String, String>,
}

/// The lines of a file or of standard input. LF, CRLF and CR each end a line.
pub(super) struct Input {
    /// `None` after a failure to read.
    reader: Option<Box<dyn BufRead + Send>>,
    number: u64,
    after_carriage_return: bool,
}

impl Input {
    pub(super) fn stdin() -> Self {
        Self::new(io::stdin())
    }

    pub(super) fn file(path: &Path) -> io::Result<Self> {
        File::open(path).map(Self::new)
    }

    fn new(bytes: impl Read + Send + 'static) -> Self {
        let text = DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes);
        Self {
            reader: Some(Box::new(BufReader::new(text))),
            number: 0,
            after_carriage_return: false,
        }
    }

    fn read_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let Some(reader) = &mut self.reader else { return Ok(None) };
        let mut line = Vec::new();
        for byte in reader.bytes() {
            let byte = byte?;
            let ends_crlf = std::mem::replace(&mut self.after_carriage_return, byte == b'\r');
            match byte {
                b'\n' if ends_crlf => {}
                b'\n' | b'\r' => return Ok(Some(line)),
                _ if line.len() <= MAX_LINE_BYTES => line.push(byte),
                _ => {}
            }
        }
        self.reader = None;
        Ok(Some(line).filter(|line| !line.is_empty()))
    }
}

impl Iterator for Input {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        let text = match self.read_line().transpose()? {
            Ok(line) if line.len() > MAX_LINE_BYTES => {
                Err(format!("the line is longer than {MAX_LINE_BYTES} bytes"))
            }
            Ok(line) if line.contains(&0) => {
                self.reader = None;
                Err("this is not text in UTF-8, or in UTF-16 with a byte order mark".into())
            }
            Ok(line) => Ok(String::from_utf8_lossy(&line).into_owned()),
            Err(error) => {
                self.reader = None;
                Err(error.to_string())
            }
        };
        self.number += 1;
        Some(Line { number: self.number, text })
    }
}
