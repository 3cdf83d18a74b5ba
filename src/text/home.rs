//! What outlasts a run: the settings, the scores and the unfinished games.
//!
//! Each is one JSON file with a version. A change reads the file, alters it and replaces it in one
//! step, all under a lock, so that two programs lose nothing of each other's. A file that cannot be
//! read is never written.

use super::Setup;
use crate::notation::printable;
use crate::record::formats::StoredGame;
use crate::storage::{read_if_present, replace_file};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

const VERSION: u64 = 1;
/// Room for a few hundred thousand results.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// The contents of one file.
pub(super) trait Document: Default + Serialize + DeserializeOwned {
    const FILE: &str;
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Unfinished {
    /// The one played last comes first.
    pub(super) games: Vec<Kept>,
}

/// The defaults for the menu's new games.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Defaults {
    pub(super) setup: Setup,
}

/// A game that can be continued.
#[derive(Serialize, Deserialize)]
pub(super) struct Kept {
    /// Tells apart the games of programs that run at once.
    pub(super) id: u32,
    pub(super) setup: Setup,
    pub(super) seed: u64,
    pub(super) helped: bool,
    pub(super) scored: bool,
    pub(super) record: StoredGame,
    /// The file that the game was loaded from, if that holds more, such as variations.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) part_of: Option<String>,
}

impl Document for Defaults {
    const FILE: &str = "settings.json";
}

impl Document for Unfinished {
    const FILE: &str = "unfinished.json";
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u64,
    #[serde(flatten)]
    contents: T,
}

/// The data folder. It is `None` on a system that has none.
#[derive(Clone, Debug)]
pub(crate) struct Home(Option<PathBuf>);

impl Home {
    pub(crate) fn find() -> Self {
        let chosen = std::env::var_os("FLAGSTONE_HOME").filter(|folder| !folder.is_empty());
        Self(chosen.map(PathBuf::from).or_else(|| Some(dirs::data_dir()?.join("flagstone"))))
    }

    fn path(&self, file: &str) -> Result<PathBuf, String> {
        let folder = self.0.as_ref().ok_or("There is no data folder: set FLAGSTONE_HOME")?;
        Ok(folder.join(file))
    }

    /// The path for a file in a folder of the data folder's. The folders are made.
    pub(super) fn file_in(&self, folder: &str, file: &str) -> Result<PathBuf, String> {
        let folder = self.path(folder)?;
        let made = fs::create_dir_all(&folder).map(|()| folder.join(file));
        made.map_err(|error| format!("{} cannot be written ({error})", folder.display()))
    }

    /// Reads a file. One that does not exist yet reads as empty.
    pub(super) fn read<T: Document>(&self) -> Result<T, String> {
        let path = self.path(T::FILE)?;
        let fault = |cause: String| {
            printable(&format!("{} {cause}; it is left as it is", path.display())).into_owned()
        };
        let bytes = read_if_present(&path, MAX_FILE_BYTES)
            .map_err(|error| fault(format!("cannot be read ({error})")))?;
        bytes.map_or_else(|| Ok(T::default()), |bytes| parse(&bytes).map_err(fault))
    }

    pub(super) fn update<T: Document>(&self, change: impl FnOnce(&mut T)) -> Result<(), String> {
        let path = self.path(T::FILE)?;
        let fault = |error: io::Error| {
            printable(&format!("{} cannot be written ({error})", path.display())).into_owned()
        };
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(fault)?;
        let lock =
            File::options().append(true).create(true).open(self.path("lock")?).map_err(fault)?;
        // Some network folders have no locks. Playing on without is better than keeping nothing.
        let _ = lock.lock();
        let mut contents = self.read()?;
        change(&mut contents);
        let text = serde_json::to_string(&Versioned { version: VERSION, contents })
            .map_err(io::Error::other);
        text.and_then(|text| replace_file(&path, format!("{text}\n").as_bytes())).map_err(fault)
    }
}

fn parse<T: Document>(bytes: &[u8]) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Anything {}

    // An editor on Windows may have added a byte order mark.
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let damaged = |error| format!("is damaged ({error})");
    match serde_json::from_slice::<Versioned<Anything>>(bytes).map_err(damaged)?.version {
        VERSION => serde_json::from_slice(bytes).map_err(damaged),
        other => {
            Err(format!("is from a newer Flagstone (format {other}, and this one reads {VERSION})"))
        }
    }
}
