//! The comments and file names that follow some of Yixin-Board's commands. A line of such text may
//! well read `end` or `stop`, so it is set aside before anything is parsed.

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

/// What the input is in the middle of.
#[derive(Default)]
pub(super) enum FreeText {
    #[default]
    None,
    FileName,
    Comment {
        bytes: usize,
    },
}

impl FreeText {
    /// What a line holds before any text and after it, each to be parsed as a line of its own: the
    /// GUI writes its next line straight after a comment's closing quote.
    pub(super) fn around<'a>(&mut self, line: &'a [u8]) -> [&'a [u8]; 2] {
        match std::mem::take(self) {
            Self::FileName => [&[], &[]],
            Self::Comment { bytes } => [&[], self.after_comment(line, bytes)],
            Self::None => {
                let quote = line.iter().position(|&byte| byte == b'"');
                let command = line[..quote.unwrap_or(line.len())].trim_ascii();
                let is = |name: &str| command.eq_ignore_ascii_case(name.as_bytes());
                match quote {
                    Some(quote) if is(BEFORE_A_COMMENT) => {
                        return [command, self.after_comment(&line[quote + 1..], 0)];
                    }
                    None if BEFORE_A_FILE_NAME.into_iter().any(is) => *self = Self::FileName,
                    _ => {}
                }
                [line, &[]]
            }
        }
    }

    /// What follows the closing quote, in a comment that has had so many `bytes` before this line.
    fn after_comment<'a>(&mut self, line: &'a [u8], bytes: usize) -> &'a [u8] {
        let mut rest = line.iter();
        while let Some(byte) = rest.next() {
            match byte {
                b'\\' => _ = rest.next(),
                b'"' => return rest.as_slice(),
                _ => {}
            }
        }
        let bytes = bytes + line.len() + 1;
        if bytes < MAX_TEXT_BYTES {
            *self = Self::Comment { bytes };
        }
        &[]
    }
}
