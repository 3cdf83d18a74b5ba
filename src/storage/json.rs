//! Lines of JSON that carry their format's version.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Raised when a field changes its meaning. Readers ignore fields that they do not know.
pub(crate) const VERSION: u32 = 1;
/// Room for the longest game and a transcript made wholly of escapes.
pub(crate) const MAX_LINE_BYTES: usize = 1 << 20;

/// A value as one line of JSON, with its line end.
pub(crate) fn line(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("these types have only text for keys");
    // JSON allows the later control codes as they are, but terminals act on them.
    let is_raw_control = |c: &char| ('\u{7f}'..='\u{9f}').contains(c);
    if !json.chars().any(|c| is_raw_control(&c)) {
        return json + "\n";
    }
    let escaped =
        |c: char| if is_raw_control(&c) { format!("\\u{:04x}", c as u32) } else { c.into() };
    json.chars().map(escaped).collect::<String>() + "\n"
}

/// A value as it would be read back from a file, so that its fractions round as stored ones do.
pub(crate) fn reparsed(value: &impl Serialize) -> serde_json::Value {
    serde_json::from_str(&line(value)).expect("it was written as JSON")
}

/// Reads one line. The version is checked first, since a newer one may have any shape.
pub(crate) fn parse<T: DeserializeOwned>(line: &[u8]) -> Result<T, String> {
    if line.len() > MAX_LINE_BYTES {
        return Err(format!("the line is over the limit of {} MiB", MAX_LINE_BYTES >> 20));
    }
    parse_long(line)
}

/// The same for a line of any length.
pub(crate) fn parse_long<T: DeserializeOwned>(line: &[u8]) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let cause = |error: serde_json::Error| {
        if error.is_eof() {
            "the line is cut short".to_string()
        } else {
            error.to_string().replace(" at line 1 column ", " at column ")
        }
    };
    match serde_json::from_slice::<Versioned>(line).map_err(cause)?.version {
        VERSION => serde_json::from_slice(line).map_err(cause),
        other => Err(format!("this is format version {other}, and this program reads {VERSION}")),
    }
}
