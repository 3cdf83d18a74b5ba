//! Text from other programs and from files, as messages quote it.

use std::borrow::Cow;

/// Text from outside that is safe on one line of a terminal: no control codes, and no marks that
/// reverse the writing direction.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let is_control =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if text.contains(is_control) {
        text.replace(['\n', '\t'], " ").replace(is_control, "").into()
    } else {
        text.into()
    }
}

/// A cause that quotes the start of the offending text.
pub(crate) fn expected(what: &str, found: &str) -> String {
    format!("expected {what}, found {:?}", found.chars().take(24).collect::<String>())
}
