//! A match's folder: `match.json` with the settings, and `games.jsonl` with a line for each game.

use super::settings::Settings;
use super::swap2::Step;
use crate::record::FileError;
use crate::record::files::draft_beside;
use crate::record::files::jsonl::{self, MAX_LINE_BYTES, Stored};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

/// The version of `match.json`. It also stands for the order of the schedule.
const VERSION: u32 = 1;

/// One line of `games.jsonl`.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    #[serde(flatten)]
    pub(crate) game: Stored,
    /// Its place in the schedule, from one. Lines are in the order in which games ended.
    pub(crate) number: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) swap2: Vec<Step>,
    /// That of the engine at fault.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) transcript: Vec<String>,
}

pub(super) struct Journal {
    path: PathBuf,
    games: File,
    /// Locked, so that two runs cannot share the folder. The system unlocks it after a kill.
    _settings: File,
}

impl Journal {
    /// Opens or begins the match in `folder`, and passes each game that is there to `visit`.
    pub(super) fn open(
        folder: &Path,
        settings: &Settings,
        visit: impl FnMut(Entry) -> Result<(), String>,
    ) -> Result<Self, FileError> {
        let path = folder.join("games.jsonl");
        let claim =
            claim(folder, &path, settings).map_err(|cause| FileError::new(folder, cause))?;
        let games = File::options().append(true).create(true).open(&path);
        let games = games.map_err(|cause| FileError::new(&path, cause))?;
        let mut journal = Self { path, games, _settings: claim };
        journal.read(visit)?;
        Ok(journal)
    }

    /// Only the last line can have been cut short by a kill. Any other damage is left for a person.
    fn read(
        &mut self,
        mut visit: impl FnMut(Entry) -> Result<(), String>,
    ) -> Result<(), FileError> {
        let path = self.path.clone();
        let failure = |cause| FileError::new(&path, cause);
        let mut reader = BufReader::new(File::open(&path).map_err(failure)?);
        let (mut line, mut whole_bytes) = (Vec::new(), 0);
        for number in 1.. {
            line.clear();
            let mut bounded = reader.by_ref().take(MAX_LINE_BYTES as u64 + 1);
            bounded.read_until(b'\n', &mut line).map_err(failure)?;
            let is_last = reader.fill_buf().map_err(failure)?.is_empty();
            let is_ended = line.ends_with(b"\n");
            let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
            match jsonl::parse(text) {
                _ if text.is_empty() => {}
                Err(_) if is_last && is_cut_short(text, is_ended) => {
                    let file = File::options().write(true).open(&path);
                    return file.and_then(|file| file.set_len(whole_bytes)).map_err(failure);
                }
                entry => entry
                    .and_then(&mut visit)
                    .map_err(|cause| FileError::at(&path, number, cause))?,
            }
            whole_bytes += line.len() as u64;
            if is_last {
                break;
            }
        }
        if line.last().is_some_and(|&byte| byte != b'\n') {
            self.games.write_all(b"\n").map_err(failure)?;
        }
        Ok(())
    }

    /// One write and no buffer, so that the game is safe from a kill once this returns.
    pub(super) fn append(&mut self, entry: &Entry) -> Result<(), FileError> {
        let written = self.games.write_all(jsonl::line(entry).as_bytes());
        written.map_err(|cause| FileError::new(&self.path, cause))
    }
}

fn is_cut_short(text: &[u8], has_line_end: bool) -> bool {
    serde_json::from_slice::<Value>(text).is_err_and(|error| error.is_eof() || !has_line_end)
}

/// Writes the settings if the folder has none, locks them, and checks that they are these.
fn claim(folder: &Path, games: &Path, settings: &Settings) -> io::Result<File> {
    let refusal = |cause: &str| io::Error::other(format!("{cause}; give --out another folder"));
    let path = folder.join("match.json");
    let mut wanted = serde_json::to_value(settings)?;
    wanted["version"] = VERSION.into();
    let text = format!("{wanted:#}\n");
    if !path.exists() {
        if fs::metadata(games).is_ok_and(|games| games.len() > 0) {
            return Err(refusal("there are games here, but no match.json"));
        }
        fs::create_dir_all(folder)?;
        let mut draft = draft_beside(&path)?;
        draft.write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        match draft.persist_noclobber(&path) {
            Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => {
                return Err(failure.error);
            }
            _ => {}
        }
    }
    let mut file = File::open(&path)?;
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Err(io::Error::other("another match is running in this folder"));
    }
    let mut stored = String::new();
    file.read_to_string(&mut stored)?;
    let stored: Value = serde_json::from_str(stored.trim_start_matches('\u{feff}'))
        .map_err(|cause| refusal(&format!("match.json is damaged: {cause}")))?;
    // Both sides go through the same parser, so that fractions round alike.
    match difference("", &stored, &serde_json::from_str(&text)?) {
        Some(difference) => {
            Err(refusal(&format!("the match here has other settings: {difference}")))
        }
        None => Ok(file),
    }
}

/// The first setting that differs, by its path.
fn difference(name: &str, stored: &Value, wanted: &Value) -> Option<String> {
    let inside = |part: &dyn std::fmt::Display| format!("{name} {part}").trim().replace('_', "-");
    match (stored, wanted) {
        _ if stored == wanted => None,
        (Value::Object(old), Value::Object(new))
            if name.is_empty() || old.keys().eq(new.keys()) =>
        {
            let keys = std::iter::once("version").chain(new.keys().map(String::as_str));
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
