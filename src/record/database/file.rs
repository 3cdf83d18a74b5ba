//! A database that is open for a while, on a file that other programs may write too.

use super::Database;
use super::codec::{self, Contents};
use crate::storage::{FileError, beside, replace_file};
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

/// With the time that a save takes, a kill then loses less than a minute's work.
const SAVE_EVERY: Duration = Duration::from_secs(30);

/// It saves itself now and then on a thread of its own, and when it is dropped.
pub(crate) struct DatabaseFile {
    shared: Arc<Shared>,
    /// The thread ends when the sender is dropped.
    saver: Mutex<Option<(Sender<()>, JoinHandle<()>)>>,
}

struct Shared {
    path: PathBuf,
    /// It is never held for as long as reading or writing the file takes.
    database: Mutex<Database>,
    /// How many of the database's edits are in the file. It is held throughout a save.
    saved_edits: Mutex<u64>,
    /// What the user has yet to be told: a guess at an encoding, or a save that failed.
    warning: Mutex<Option<FileError>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `None` if nothing has been written there yet.
fn read(path: &Path) -> Result<Option<Contents>, FileError> {
    let contents = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Ok(file) if file.metadata().is_ok_and(|it| it.is_file() && it.len() == 0) => {
            return Ok(None);
        }
        file => codec::read(file.map_err(|cause| FileError::new(path, cause))?, None),
    };
    contents
        .map(Some)
        .map_err(|cause| FileError::new(path, format!("{cause}; it is left as it is")))
}

impl DatabaseFile {
    /// A file that does not exist is an empty database, and is made when there is something to save.
    pub(crate) fn open(path: &Path) -> Result<Self, FileError> {
        Self::saving_every(path, SAVE_EVERY)
    }

    pub(super) fn saving_every(path: &Path, period: Duration) -> Result<Self, FileError> {
        if path.parent().is_some_and(|folder| folder != Path::new("") && !folder.is_dir()) {
            return Err(FileError::new(path, "there is no such folder"));
        }
        let contents = read(path)?.unwrap_or_default();
        let guess = contents.code_page.map(|decoder| {
            let (name, copy) = (decoder.encoding.name(), beside(path, ".bak"));
            let rest = format!("saving turns it into UTF-8, and keeps {}", copy.display());
            FileError::new(path, format!("the text is taken to be in {name}; {rest}"))
        });
        let shared = Arc::new(Shared {
            path: path.into(),
            database: Mutex::new(contents.into()),
            saved_edits: Mutex::new(0),
            warning: Mutex::new(guess),
        });
        let ((sender, closed), own) = (channel(), Arc::clone(&shared));
        let thread = std::thread::spawn(move || {
            let mut last = Ok(());
            while closed.recv_timeout(period) == Err(RecvTimeoutError::Timeout) {
                let result = own.save(&own.path, false);
                if result != last {
                    *lock(&own.warning) = result.clone().err();
                }
                last = result;
            }
        });
        Ok(Self { shared, saver: Mutex::new(Some((sender, thread))) })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.shared.path
    }

    pub(crate) fn database(&self) -> MutexGuard<'_, Database> {
        lock(&self.shared.database)
    }

    pub(crate) fn take_warning(&self) -> Option<FileError> {
        lock(&self.shared.warning).take()
    }

    /// Writes the file if there are changes, or if it does not exist.
    pub(crate) fn save(&self) -> Result<(), FileError> {
        self.shared.save(self.path(), !self.path().exists())
    }

    pub(crate) fn save_changes(&self) -> Result<(), FileError> {
        self.shared.save(self.path(), false)
    }

    /// Saves for the last time. If the file cannot take the changes, one beside it gets them.
    pub(crate) fn close(&self) -> Result<(), FileError> {
        let Some((sender, thread)) = lock(&self.saver).take() else { return Ok(()) };
        drop(sender);
        let _ = thread.join();
        self.save_changes().map_err(|error| {
            let spare = beside(self.path(), ".unsaved.db");
            let advice = match self.shared.save(&spare, false) {
                Ok(()) => format!("the changes are in {}", spare.display()),
                Err(_) => "the changes are lost".into(),
            };
            FileError::new(self.path(), format!("{}; {advice}", error.cause()))
        })
    }
}

impl Drop for DatabaseFile {
    fn drop(&mut self) {
        if let Err(error) = self.close() {
            log::error!("{error}");
        }
    }
}

impl Shared {
    /// Reads the file again, makes the changes to what it has by now, and replaces it in one step.
    fn save(&self, path: &Path, even_if_unchanged: bool) -> Result<(), FileError> {
        let mut saved_edits = lock(&self.saved_edits);
        if lock(&self.database).edits == *saved_edits && !even_if_unchanged {
            return Ok(());
        }
        let fault = |cause| FileError::new(path, format!("it cannot be written: {cause}"));
        // The file itself cannot be the lock, since it is replaced. Some network folders have no
        // locks, and saving without is better than not saving.
        let lock_path = beside(&path.canonicalize().unwrap_or_else(|_| path.into()), ".lock");
        let turn = File::options().append(true).create(true).open(lock_path).map_err(fault)?;
        let _ = turn.lock();

        let copy = lock(&self.database).clone();
        let ours = || Contents { entries: (*copy.saved).clone(), ..Contents::default() };
        let Contents { mut entries, is_compressed, code_page } = read(path)?.unwrap_or_else(ours);
        if code_page.is_some() {
            fs::copy(path, beside(path, ".bak")).map_err(fault)?;
        }
        copy.apply_to(&mut entries);
        replace_file(path, &codec::write(entries.iter(), is_compressed)).map_err(fault)?;
        lock(&self.database).rebase(&copy, entries);
        *saved_edits = copy.edits;
        Ok(())
    }
}
