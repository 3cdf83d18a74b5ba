//! Yixin-Board's commands that this engine lacks. Most carry a block on the lines
//! that follow, and none of those lines may be taken for a command, or be answered.

use super::wire::Reply;
use super::wire::command::{Keyword, Line};

/// More names than the GUI has, which bounds memory.
const MOST_NAMES: usize = 64;

#[derive(Default)]
pub(super) struct Unsupported {
    is_skipping: bool,
    /// The GUI sends some after every move, so each is mentioned only once.
    mentioned: Vec<String>,
}

impl Unsupported {
    /// Whether the line belongs to an unsupported command, which runs up to its `DONE` or to the
    /// next well-formed command.
    pub(super) fn swallows(&mut self, line: &Line) -> bool {
        let was_skipping = self.is_skipping;
        match line {
            Line::Blank | Line::Info { .. } | Line::Command(Keyword::YxStop, _) => false,
            Line::Command(keyword, Ok(_)) => {
                self.is_skipping = false;
                was_skipping && *keyword == Keyword::Done
            }
            Line::Database(_) => {
                self.is_skipping = false;
                false
            }
            _ => {
                self.is_skipping |= yixin_word(line).is_some();
                self.is_skipping
            }
        }
    }

    /// What to tell the user about a swallowed line, if anything.
    pub(super) fn notice(&mut self, line: &Line) -> Option<String> {
        let word = yixin_word(line).filter(|word| !self.mentioned.contains(word))?;
        (self.mentioned.len() < MOST_NAMES).then(|| {
            let notice = Reply::Message
                .with(format_args!("the command {word} is not supported, and is ignored"));
            self.mentioned.push(word);
            notice
        })
    }
}

/// The quoted first word, if it is in the GUI's style.
fn yixin_word(line: &Line) -> Option<String> {
    let Line::Other { word, .. } = line else { return None };
    Some(word.to_ascii_lowercase()).filter(|word| word.starts_with("'yx"))
}
