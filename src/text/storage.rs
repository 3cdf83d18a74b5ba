//! What outlasts a run: the settings, the scores and the unfinished games.
//!
//! Each is one JSON file with a version. A change reads the file, alters it and replaces it in one
//! step, all under a lock, so that two programs lose nothing of each other's. A file that cannot be
//! read is never written.

use super::Setup;
use super::scores::Finished;
use crate::record::files::jsonl::{self, Stored};
use crate::record::files::{GameFile, printable, replace_file};
use crate::record::{AnyRecord, Assumptions};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::PathBuf;

const VERSION: u64 = 1;
/// Room for a few hundred thousand results.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// The contents of one file.
pub(super) trait Document: Default + Serialize + DeserializeOwned {
    const FILE: &str;
}

/// The defaults for the menu's new games.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Settings {
    pub(super) setup: Setup,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Results {
    /// Oldest first.
    pub(super) results: Vec<Finished>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Unfinished {
    /// The one played last comes first.
    pub(super) games: Vec<Kept>,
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
    pub(super) record: Stored,
}

impl Kept {
    /// Replays the moves, and so checks them, as those of any game file are.
    pub(super) fn record(&self) -> Result<AnyRecord, String> {
        let line = jsonl::line(&self.record);
        let file = GameFile::read(Unfinished::FILE.as_ref(), line.as_bytes())
            .map_err(|e| e.to_string())?;
        let loaded = file.games(Assumptions::default()).next().ok_or("it is empty")?;
        loaded.map(|loaded| loaded.record).map_err(|error| error.to_string())
    }
}

impl Document for Settings {
    const FILE: &str = "settings.json";
}

impl Document for Results {
    const FILE: &str = "scores.json";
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

    /// Reads a file. One that does not exist yet reads as empty.
    pub(super) fn read<T: Document>(&self) -> Result<T, String> {
        let path = self.path(T::FILE)?;
        let fault = |cause: String| {
            printable(&format!("{} {cause}; it is left as it is", path.display())).into_owned()
        };
        let mut bytes = Vec::new();
        match File::open(&path).and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)) {
            Ok(_) => parse(&bytes).map_err(fault),
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(T::default())
            }
            Err(error) => Err(fault(format!("cannot be read ({error})"))),
        }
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
