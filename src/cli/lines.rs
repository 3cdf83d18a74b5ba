//! Reads a stream line by line, as it arrives, in UTF-8 or in UTF-16 with a byte order mark.

use crate::notation::lines::LineSplitter;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{BufRead, BufReader, Read};

/// The longest line, in bytes. The rest of a longer one is skipped, not kept.
const MAX_LINE_BYTES: usize = 4096;

/// The lines of a file or of standard input. LF, CRLF and CR each end a line.
pub(super) struct Input {
    /// `None` at the end, or after a failure to read.
    reader: Option<Box<dyn BufRead + Send>>,
    lines: LineSplitter,
}

impl Input {
    pub(super) fn new(bytes: impl Read + Send + 'static) -> Self {
        let text = DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes);
        let lines = LineSplitter::new(MAX_LINE_BYTES);
        Self { reader: Some(Box::new(BufReader::new(text))), lines }
    }
}

impl Iterator for Input {
    /// The text without its line end, or why there is none.
    type Item = Result<String, String>;

    fn next(&mut self) -> Option<Self::Item> {
        // The reader is put back only after a whole line of text.
        let mut reader = self.reader.take()?;
        let line = self.lines.next(&mut reader).transpose();
        let is_whole = matches!(&line, Some(Ok(line)) if line.is_cut || !line.bytes.contains(&0));
        self.reader = is_whole.then_some(reader);
        Some(match line.or_else(|| self.lines.take_unfinished().map(Ok))? {
            Ok(line) if line.is_cut => {
                Err(format!("the line is longer than {MAX_LINE_BYTES} bytes"))
            }
            Ok(line) if line.bytes.contains(&0) => {
                Err("this is not text in UTF-8, or in UTF-16 with a byte order mark".into())
            }
            line => line.map(|line| line.text()).map_err(|error| error.to_string()),
        })
    }
}
