//! A file that a command line names for output. It is written whole or not at all.

use crate::storage::{Draft, FileError};
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

pub(super) const EXISTS: &str = "the file exists; --force replaces it";

pub(super) struct OutFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// A device or a pipe has none: it must be written to, not replaced.
    draft: Option<Draft>,
}

impl OutFile {
    pub(super) fn create(path: &Path) -> Result<Self, FileError> {
        let open = || {
            if path.exists() && !path.is_file() {
                return Ok((File::create(path)?, None));
            }
            fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
            let draft = Draft::of(path)?;
            io::Result::Ok((draft.file().try_clone()?, Some(draft)))
        };
        let (file, draft) = open().map_err(|cause| FileError::new(path, cause))?;
        Ok(Self { path: path.into(), writer: BufWriter::new(file), draft })
    }

    pub(super) fn write(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        self.writer.write_all(bytes).map_err(|cause| FileError::new(&self.path, cause))
    }

    /// A file that already has these contents is left alone, so that a folder can be brought up to
    /// date after a match has gone on. Any other is replaced only with `force`.
    pub(super) fn commit(self, force: bool) -> Result<(), FileError> {
        let Self { path, writer, draft } = self;
        let commit =
            || {
                drop(writer.into_inner()?);
                match draft {
                    Some(draft) if !path.exists() => draft.commit(),
                    Some(draft) if !has_same_bytes(&path, draft.file()).unwrap_or(false) => {
                        if force { draft.commit() } else { Err(io::Error::other(EXISTS)) }
                    }
                    _ => Ok(()),
                }
            };
        commit().map_err(|cause| FileError::new(&path, cause))
    }
}

fn has_same_bytes(path: &Path, mut draft: &File) -> io::Result<bool> {
    let old = File::open(path)?;
    draft.rewind()?;
    let bytes = |file| BufReader::new(file).bytes().map_while(Result::ok);
    Ok(old.metadata()?.len() == draft.metadata()?.len() && bytes(&old).eq(bytes(draft)))
}

pub(super) fn write_file(path: &Path, bytes: &[u8], force: bool) -> Result<(), FileError> {
    let mut file = OutFile::create(path)?;
    file.write(bytes)?;
    file.commit(force)
}
