//! The folder of a match or a self-play run: a file of settings, and `games.jsonl` with a line for
//! each game.

use super::resume::difference;
use crate::record::AnyRecord;
use crate::record::formats::StoredGame;
use crate::storage::json::{self, MAX_LINE_BYTES};
use crate::storage::{FileError, draft_beside};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

/// The version of the settings file. It also stands for the order of the schedule.
const VERSION: u32 = 1;
const GAMES_FILE: &str = "games.jsonl";

/// What made a folder's games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Match,
    SelfPlay,
}

impl Kind {
    pub(crate) fn settings_file(self) -> &'static str {
        match self {
            Self::Match => "match.json",
            Self::SelfPlay => "selfplay.json",
        }
    }

    fn of(folder: &Path) -> Option<Self> {
        [Self::Match, Self::SelfPlay].into_iter().find(|k| folder.join(k.settings_file()).exists())
    }
}

/// One line of `games.jsonl`.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    #[serde(flatten)]
    pub(crate) game: StoredGame,
    /// Its place in the schedule, from one. Lines are in the order in which games ended.
    pub(crate) number: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) swap2: Vec<Swap2Answer>,
    /// That of the engine at fault.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) transcript: Vec<String>,
    /// In self-play, what the searches found out about the positions inside their trees.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) labels: Vec<String>,
}

impl Entry {
    pub(crate) fn new(record: &AnyRecord, number: usize) -> Self {
        let (swap2, transcript, labels) = Default::default();
        Self { game: StoredGame::of(record), number, swap2, transcript, labels }
    }
}

/// One answer in a swap2 opening. No stones means a swap.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Swap2Answer {
    pub(crate) player: String,
    pub(crate) stones: Vec<String>,
    pub(crate) ms: u64,
}

pub(crate) struct Journal {
    path: PathBuf,
    games: File,
    /// Locked, so that two runs cannot share the folder. The system unlocks it after a kill.
    /// Once the settings are amended, this holds both the old file and the new.
    _locks: Vec<File>,
}

impl Journal {
    /// Opens or begins the run in `folder`, and passes each game that is there to `visit`.
    pub(crate) fn open(
        folder: &Path,
        kind: Kind,
        settings: &impl Serialize,
        visit: impl FnMut(Entry) -> Result<(), String>,
    ) -> Result<Self, FileError> {
        Self::open_amending(folder, kind, settings, &[], visit)
    }

    /// As [`open`](Self::open), but the `amendable` settings may differ from the stored ones. They
    /// replace those once every game has been accepted.
    pub(crate) fn open_amending(
        folder: &Path,
        kind: Kind,
        settings: &impl Serialize,
        amendable: &[&str],
        visit: impl FnMut(Entry) -> Result<(), String>,
    ) -> Result<Self, FileError> {
        let path = folder.join(GAMES_FILE);
        let in_folder = |cause| FileError::new(folder, cause);
        let (lock, amended) = claim(folder, kind, settings, amendable).map_err(in_folder)?;
        let failure = |cause| FileError::new(&path, cause);
        let mut games = File::options().append(true).create(true).open(&path).map_err(failure)?;
        match read_games(folder, visit)? {
            Tail::Whole => Ok(()),
            Tail::NoLineEnd => games.write_all(b"\n"),
            Tail::CutShort { whole_bytes } => {
                File::options().write(true).open(&path).and_then(|file| file.set_len(whole_bytes))
            }
        }
        .map_err(failure)?;
        let amend = |settings| amend(&folder.join(kind.settings_file()), &settings);
        let new_lock = amended.map(amend).transpose().map_err(in_folder)?;
        Ok(Self { path, games, _locks: [lock].into_iter().chain(new_lock).collect() })
    }

    /// One write and no buffer, so that the game is safe from a kill once this returns.
    pub(crate) fn append(&mut self, entry: &Entry) -> Result<(), FileError> {
        let written = self.games.write_all(json::line(entry).as_bytes());
        written.map_err(|cause| FileError::new(&self.path, cause))
    }
}

/// How a file of games ends.
pub(crate) enum Tail {
    Whole,
    NoLineEnd,
    CutShort { whole_bytes: u64 },
}

/// Passes each game in `folder` to `visit`, and changes nothing. Only the last line can have been
/// cut short by a kill. Any other damage is left for a person.
pub(crate) fn read_games(
    folder: &Path,
    mut visit: impl FnMut(Entry) -> Result<(), String>,
) -> Result<Tail, FileError> {
    let path = folder.join(GAMES_FILE);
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
        match json::parse(text) {
            _ if text.is_empty() => {}
            Err(_) if is_last && is_cut_short(text, is_ended) => {
                return Ok(Tail::CutShort { whole_bytes });
            }
            entry => {
                entry.and_then(&mut visit).map_err(|cause| FileError::at(&path, number, cause))?;
            }
        }
        whole_bytes += line.len() as u64;
        if is_last {
            break;
        }
    }
    Ok(if line.last().is_some_and(|&byte| byte != b'\n') { Tail::NoLineEnd } else { Tail::Whole })
}

/// What made the games in `folder`, and with which settings.
pub(crate) fn read_settings(folder: &Path) -> Result<(Kind, Value), FileError> {
    let kind = Kind::of(folder).ok_or_else(|| {
        FileError::new(folder, "this is not the folder of a match or of self-play")
    })?;
    let path = folder.join(kind.settings_file());
    let text = fs::read_to_string(&path).map_err(|cause| FileError::new(&path, cause))?;
    match json::parse(text.trim_start_matches('\u{feff}').as_bytes()) {
        Ok(settings @ Value::Object(_)) => Ok((kind, settings)),
        other => Err(FileError::new(&path, other.err().unwrap_or("it holds no settings".into()))),
    }
}

/// A line that begins with a whole game is not: cutting it off would lose that game.
fn is_cut_short(text: &[u8], has_line_end: bool) -> bool {
    let first = serde_json::Deserializer::from_slice(text).into_iter::<Value>().next();
    first.and_then(Result::err).is_some_and(|error| error.is_eof() || !has_line_end)
}

/// Writes the settings if the folder has none, locks them, and checks that they are these. Also
/// returns the stored settings as amended, if that changes them.
fn claim(
    folder: &Path,
    kind: Kind,
    settings: &impl Serialize,
    amendable: &[&str],
) -> io::Result<(File, Option<Value>)> {
    let refusal = |cause: &str| io::Error::other(format!("{cause}; give --out another folder"));
    let (name, games) = (kind.settings_file(), folder.join(GAMES_FILE));
    let path = folder.join(name);
    let mut wanted = serde_json::to_value(settings)?;
    wanted["version"] = VERSION.into();
    if !path.exists() {
        if fs::metadata(games).is_ok_and(|games| games.len() > 0) {
            return Err(refusal(&format!("there are games here, but no {name}")));
        } else if Kind::of(folder).is_some_and(|other| other != kind) {
            return Err(refusal("another kind of run has this folder"));
        }
        fs::create_dir_all(folder)?;
        match draft_of(&path, &wanted)?.persist_noclobber(&path) {
            Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => {
                return Err(failure.error);
            }
            _ => {}
        }
    }
    let mut file = File::open(&path)?;
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Err(io::Error::other("another run is using this folder"));
    }
    let mut stored = String::new();
    file.read_to_string(&mut stored)?;
    let stored: Value = serde_json::from_str(stored.trim_start_matches('\u{feff}'))
        .map_err(|cause| refusal(&format!("{name} is damaged: {cause}")))?;
    let (wanted, mut amended) = (json::reparsed(&wanted), stored.clone());
    for &key in amendable.iter().filter(|&&key| stored.is_object() && stored[key] != wanted[key]) {
        amended[key] = wanted[key].clone();
    }
    match difference("", &amended, &wanted) {
        Some(difference) => Err(refusal(&format!("the run here has other settings: {difference}"))),
        None => Ok((file, (amended != stored).then_some(amended))),
    }
}

fn draft_of(path: &Path, settings: &Value) -> io::Result<tempfile::NamedTempFile> {
    let mut draft = draft_beside(path)?;
    draft.write_all(format!("{settings:#}\n").as_bytes())?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// Replaces the settings in one step, with a file that is locked before another run can open it.
fn amend(path: &Path, settings: &Value) -> io::Result<File> {
    let draft = draft_of(path, settings)?;
    // A file system without locks is no reason to refuse the run.
    let _ = draft.as_file().try_lock();
    fs::rename(draft.path(), path)?;
    Ok(draft.into_file())
}
