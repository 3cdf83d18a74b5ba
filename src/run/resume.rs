//! A run goes on only under the settings that it began with. A run of games keeps them beside its
//! [journal](super::journal), and any other run keeps them in a checkpoint with its state.

use crate::storage::{FileError, json, read_if_present, replace_file};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::Path;

#[derive(Serialize, Deserialize)]
struct Checkpoint<S, T> {
    version: u32,
    settings: S,
    #[serde(flatten)]
    state: T,
}

/// The state that [`save`] left at `path`, or `None` if the run has not begun.
pub(crate) fn load<T: DeserializeOwned>(
    path: &Path,
    settings: &impl Serialize,
) -> Result<Option<T>, FileError> {
    let load = || -> Result<_, Box<dyn std::error::Error>> {
        let Some(bytes) = read_if_present(path, json::MAX_LINE_BYTES as u64 + 1)? else {
            return Ok(None);
        };
        let stored: Checkpoint<Value, T> = json::parse(&bytes)
            .map_err(|cause| format!("it is no checkpoint that this command can read: {cause}"))?;
        match difference("", &stored.settings, &json::reparsed(settings)) {
            Some(change) => Err(format!("it is from a run with other settings: {change}").into()),
            None => Ok(Some(stored.state)),
        }
    };
    load().map_err(|cause| FileError::new(path, cause))
}

pub(crate) fn save(
    path: &Path,
    settings: &impl Serialize,
    state: &impl Serialize,
) -> Result<(), FileError> {
    let line = json::line(&Checkpoint { version: json::VERSION, settings, state });
    replace_file(path, line.as_bytes()).map_err(|cause| FileError::new(path, cause))
}

/// The first setting that differs, by its path.
pub(crate) fn difference(name: &str, stored: &Value, wanted: &Value) -> Option<String> {
    let inside = |part: &dyn std::fmt::Display| format!("{name} {part}").trim().replace('_', "-");
    match (stored, wanted) {
        _ if stored == wanted => None,
        // Objects with no key in common are different kinds of thing, and are shown whole.
        (Value::Object(old), Value::Object(new))
            if name.is_empty() || old.keys().any(|key| new.contains_key(key)) =>
        {
            // At the top, a setting that this release no longer has is passed over.
            let keys = new.keys().chain(old.keys().filter(|_| !name.is_empty()));
            let keys = std::iter::once("version").chain(keys.map(String::as_str));
            { keys }.find_map(|key| difference(&inside(&key), &stored[key], &wanted[key]))
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => (1..)
            .zip(old.iter().zip(new))
            .find_map(|(place, (old, new))| difference(&inside(&place), old, new)),
        _ => {
            let shown = |value: &Value| match value {
                Value::Null => "not set".into(),
                Value::Array(items) if items.len() > 3 || items.iter().any(Value::is_object) => {
                    format!("a list of {}", items.len())
                }
                _ => format!("{:.80}", value.to_string()),
            };
            Some(format!("{name} was {}, and now is {}", shown(stored), shown(wanted)))
        }
    }
}
