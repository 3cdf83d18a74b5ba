//! What an engine says, other than moves.

use std::fmt::Display;

/// The first word of a reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "UPPERCASE", ascii_case_insensitive)]
pub(crate) enum Reply {
    Ok,
    Swap,
    Suggest,
    Message,
    Debug,
    Error,
    Unknown,
}

impl Reply {
    /// The word that a line begins with, in either case, and the text after it.
    fn parse(line: &str) -> Option<(Self, &str)> {
        let line = trimmed(line);
        let (word, rest) =
            line.split_at(line.find(|c: char| !c.is_alphanumeric()).unwrap_or(line.len()));
        Some((word.parse().ok()?, rest.trim()))
    }

    /// The text after this word, if the line begins with it.
    pub(crate) fn text_in(self, line: &str) -> Option<&str> {
        Self::parse(line).filter(|(word, _)| *word == self).map(|(_, text)| text)
    }

    pub(crate) fn is_ok(line: &str) -> bool {
        Self::Ok.text_in(line).is_some()
    }

    pub(crate) fn is_message(line: &str) -> bool {
        matches!(Self::parse(line), Some((Self::Message | Self::Debug, _)))
    }

    pub(crate) fn is_refusal(line: &str) -> bool {
        matches!(Self::parse(line), Some((Self::Error | Self::Unknown, _)))
    }

    /// The line that has this word, and then `text`.
    pub(crate) fn with(self, text: impl Display) -> String {
        format!("{self} {text}")
    }
}

/// A line without the spaces, control codes and stray bytes around it.
pub(crate) fn trimmed(line: &str) -> &str {
    line.trim_matches(|c: char| {
        c.is_whitespace() || c.is_control() || matches!(c, '\u{fffd}' | '\u{feff}')
    })
}
