//! Keeps unsaved work through a crash or a kill.
//!
//! A study has two files in the data folder: `ID.json` is the tree as it was opened, and `ID.jsonl`
//! gets a line for each edit as it is made. So an edit costs as little in a library as in a game,
//! and making them all again also brings back what can be undone. The second file is locked for as
//! long as the study is open.

use super::draft::Draft;
use crate::record::formats::{Format, Source};
use crate::record::tree::Edit;
use crate::record::{AnyTree, Assumptions};
use crate::storage::{FileError, json, replace_file};
use crate::text::Home;
use serde::{Deserialize, Serialize};
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::SystemTime;

const FOLDER: &str = "studies";
const VERSION: u32 = 1;

/// Where a tree came from, or was last saved.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Origin {
    /// What the user is shown.
    pub(super) name: String,
    pub(super) file: Option<PathBuf>,
    /// Its number, from one, if that file has several.
    pub(super) game: Option<usize>,
    /// The file's time when it was read or written, which tells if another program has changed it.
    pub(super) modified: Option<SystemTime>,
    /// A file that holds more than the tree, and so is never replaced by it.
    pub(super) part_of: Option<PathBuf>,
    /// That of the file's text.
    pub(super) encoding: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Entry {
    /// The tree is as its file has it. A journal begins with this.
    Saved(Origin),
    /// `at` is the address of a node.
    Edit {
        at: Vec<usize>,
        edit: Edit,
    },
    Draft(Option<Draft>),
}

#[derive(Serialize, Deserialize)]
struct Line {
    version: u32,
    /// Whether there is nothing to keep, if this line is the last.
    is_saved: bool,
    entry: Entry,
}

pub(super) struct Journal {
    path: PathBuf,
    file: File,
    /// Writes the tree, which for a large library takes too long to wait for.
    writer: Option<JoinHandle<Result<(), String>>>,
}

/// A study with unsaved work that nobody has open.
pub(super) struct Unsaved {
    pub(super) path: PathBuf,
    pub(super) origin: Origin,
    pub(super) modified: SystemTime,
}

fn fault(path: &Path, cause: impl Display) -> String {
    FileError::new(path, cause).to_string()
}

impl Journal {
    pub(super) fn create(home: &Home, origin: Origin, tree: AnyTree) -> Result<Self, String> {
        let path = home.file_in(FOLDER, &format!("{:016x}.jsonl", rand::random::<u64>()))?;
        let file = File::options().append(true).create_new(true).open(&path);
        let file = file.map_err(|cause| fault(&path, cause))?;
        // Some network folders have no locks. Keeping the work matters more.
        let _ = file.lock();
        let tree_path = path.with_extension("json");
        let writer = std::thread::spawn(move || {
            let written = Format::Json.write(&tree, Assumptions::default(), None)?;
            replace_file(&tree_path, &written.bytes).map_err(|cause| fault(&tree_path, cause))
        });
        let mut journal = Self { path, file, writer: Some(writer) };
        journal.append(Entry::Saved(origin), true).map(|()| journal)
    }

    /// Waits until the tree is written.
    pub(super) fn wait(&mut self) -> Result<(), String> {
        let joined = self.writer.take().map(JoinHandle::join);
        joined.map_or(Ok(()), |result| {
            result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    pub(super) fn append(&mut self, entry: Entry, is_saved: bool) -> Result<(), String> {
        if self.writer.as_ref().is_some_and(JoinHandle::is_finished) {
            self.wait()?;
        }
        let line = serde_json::to_string(&Line { version: VERSION, is_saved, entry });
        let written = line
            .map_err(io::Error::from)
            .and_then(|it| self.file.write_all((it + "\n").as_bytes()));
        written.map_err(|cause| fault(&self.path, cause))
    }

    /// Leaves the files for the next run, or removes them.
    pub(super) fn close(mut self, is_wanted: bool) -> Result<(), String> {
        let written = self.wait();
        drop(self.file);
        if is_wanted {
            return written;
        }
        for path in [self.path.with_extension("json"), self.path] {
            let _ = fs::remove_file(path);
        }
        Ok(())
    }

    /// The journal and its whole lines. A kill may have cut the last one short.
    fn lock(path: &Path) -> io::Result<(Self, Vec<u8>)> {
        let (mut file, mut bytes) =
            (File::options().read(true).append(true).open(path)?, Vec::new());
        if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::Error::other("another program has it open"));
        }
        file.read_to_end(&mut bytes)?;
        bytes.truncate(bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1));
        Ok((Self { path: path.into(), file, writer: None }, bytes))
    }

    /// Opens a study to go on with it: its tree as it was opened, and what was done to that.
    pub(super) fn resume(path: &Path) -> Result<(Self, AnyTree, Vec<Entry>), String> {
        let (journal, bytes) = Self::lock(path).map_err(|cause| fault(path, cause))?;
        let entries = (1..).zip(lines(&bytes)).map(|(number, line)| {
            line.map(|line| line.entry)
                .map_err(|cause| FileError::at(path, number, cause).to_string())
        });
        let entries = entries.collect::<Result<_, _>>()?;
        let source = Source::File(path.with_extension("json"));
        let read = source.open(Assumptions::default()).and_then(|games| games.only(1));
        let (game, _) = read.map_err(|error| error.to_string())?;
        // A file that is only appended to cannot be shortened on every system.
        let shortened =
            File::options().write(true).open(path).and_then(|it| it.set_len(bytes.len() as u64));
        shortened.map_err(|cause| fault(path, cause))?;
        Ok((journal, game.tree, entries))
    }
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = Result<Line, String>> {
    bytes.split_inclusive(|&byte| byte == b'\n').map(json::parse_long)
}

/// The newest first. What a killed run has left with nothing to keep is removed on the way.
pub(super) fn unsaved(home: &Home) -> Vec<Unsaved> {
    let files = home.file_in(FOLDER, "").ok().and_then(|folder| fs::read_dir(folder).ok());
    let paths = files.into_iter().flatten().flatten().map(|file| file.path());
    let study = |path: PathBuf| {
        let (journal, bytes) = Journal::lock(&path).ok().filter(|(_, bytes)| !bytes.is_empty())?;
        let mut origin = Origin { name: "a study that cannot be read".into(), ..Origin::default() };
        let mut is_saved = false;
        for line in lines(&bytes) {
            is_saved = line.as_ref().is_ok_and(|line| line.is_saved);
            if let Ok(Line { entry: Entry::Saved(saved), .. }) = line {
                origin = saved;
            }
        }
        let modified = journal.file.metadata().and_then(|it| it.modified()).ok()?;
        let _ = journal.close(!is_saved);
        (!is_saved).then_some(Unsaved { path, origin, modified })
    };
    let journals = paths.filter(|path| path.extension().is_some_and(|it| it == "jsonl"));
    let mut all: Vec<_> = journals.filter_map(study).collect();
    all.sort_by_key(|study| std::cmp::Reverse(study.modified));
    all
}
