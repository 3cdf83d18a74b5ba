//! A book file that is being built. Each entry is appended as it is found, so a kill loses none
//! of them. The file is a valid book once it is sorted.

use crate::connect4::Position;
use crate::connect4::book::{Book, Code, Entry, Record};
use crate::storage::replace_file;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) struct Store {
    path: PathBuf,
    contents: Mutex<(File, BTreeMap<Code, Record>)>,
}

impl Store {
    /// Opens a book to add to, or begins one. Any other file is refused and left as it is.
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        if matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Err(io::Error::other("another build is using it"));
        }
        // No book comes near this size, so more than this is not worth reading.
        let mut bytes = Vec::new();
        if (&file).take(1 << 30).read_to_end(&mut bytes)? == 0 {
            bytes = Book::header();
            file.write_all(&bytes)?;
        }
        let book =
            Book::read(&bytes).map_err(|cause| io::Error::new(ErrorKind::InvalidData, cause))?;
        // The next entry overwrites one that a kill cut short.
        file.seek(SeekFrom::Start((Book::header().len() + 8 * book.records().count()) as u64))?;
        let records = book.records().map(|record| (record.code(), record)).collect();
        Ok(Self { path: path.into(), contents: Mutex::new((file, records)) })
    }

    fn contents(&self) -> MutexGuard<'_, (File, BTreeMap<Code, Record>)> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn get(&self, position: &Position) -> Option<Entry> {
        let (code, mirrored) = Code::of(position);
        self.contents().1.get(&code).map(|record| record.entry(mirrored))
    }

    pub(super) fn insert(&self, position: &Position, entry: Entry) -> io::Result<()> {
        let record = Record::new(position, entry);
        let (file, records) = &mut *self.contents();
        records.insert(record.code(), record);
        file.write_all(&record.0.to_le_bytes())
    }

    /// Replaces the file with its sorted form, in one step, and returns the number of entries.
    pub(crate) fn finish(self) -> io::Result<usize> {
        let (file, records) = self.contents.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut bytes = Book::header();
        bytes.extend(records.values().flat_map(|record| record.0.to_le_bytes()));
        drop(file);
        replace_file(&self.path, &bytes).map(|()| records.len())
    }
}
