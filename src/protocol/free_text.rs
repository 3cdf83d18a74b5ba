//! The comments and file names that follow some of Yixin-Board's commands. A line of such text may
//! well read `end` or `stop`, so it is set aside before anything is parsed.

use super::wire::command::{Line, MAX_LINE_BYTES};

/// The GUI's buffer for a comment holds 64 KiB. A quote that stays open for longer is given up.
pub(super) const MAX_TEXT_BYTES: usize = 1 << 17;

const BEFORE_A_COMMENT: &str = "yxedittextdatabase";
const BEFORE_A_FILE_NAME: [&str; 11] = [
    "yxsetdatabase",
    "yxdbmerge",
    "yxdbsplit",
    "yxdbtotxt",
    "yxdbtotxtall",
    "yxdbtolib",
    "yxdbtopos",
    "yxlibtodb",
    "yxtxttodb",
    "yxhashdump",
    "yxhashload",
];

/// What the input is in the middle of. A command waits here until its text is whole.
#[derive(Default)]
pub(super) enum FreeText {
    #[default]
    None,
    FileName(Line),
    Comment(Line, Vec<u8>),
}

fn parse(bytes: &[u8]) -> Line {
    let kept = &bytes[..bytes.len().min(MAX_LINE_BYTES)];
    Line::parse(kept, kept.len() < bytes.len())
}

fn with_text(mut command: Line, text: &[u8]) -> Line {
    if let Line::Database(request) = &mut command {
        request.text = String::from_utf8_lossy(text).into();
    }
    command
}

impl FreeText {
    /// What a line of input completes. It may be two things, since the GUI writes its next line
    /// straight after a comment's closing quote.
    pub(super) fn read(&mut self, line: &[u8]) -> Vec<Line> {
        match std::mem::take(self) {
            Self::FileName(command) => vec![with_text(command, line.trim_ascii())],
            Self::Comment(command, text) => self.read_comment(command, text, line),
            Self::None => {
                let quote = line.iter().position(|&byte| byte == b'"');
                let word = line[..quote.unwrap_or(line.len())].trim_ascii();
                let is = |name: &str| word.eq_ignore_ascii_case(name.as_bytes());
                match quote {
                    Some(quote) if is(BEFORE_A_COMMENT) => {
                        self.read_comment(parse(word), Vec::new(), &line[quote + 1..])
                    }
                    None if BEFORE_A_FILE_NAME.into_iter().any(is) => {
                        *self = Self::FileName(parse(line));
                        Vec::new()
                    }
                    _ => vec![parse(line)],
                }
            }
        }
    }

    /// Adds a line to a comment's `text`, up to the closing quote.
    fn read_comment(&mut self, command: Line, mut text: Vec<u8>, line: &[u8]) -> Vec<Line> {
        let mut rest = line.iter();
        while let Some(&byte) = rest.next() {
            match byte {
                b'\\' => text.extend(rest.next()),
                b'"' => return vec![with_text(command, &text), parse(rest.as_slice())],
                _ => text.push(byte),
            }
        }
        text.push(b'\n');
        if text.len() >= MAX_TEXT_BYTES {
            return vec![with_text(command, &text)];
        }
        *self = Self::Comment(command, text);
        Vec::new()
    }
}
