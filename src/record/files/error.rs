//! What is wrong with a file, and where.

use super::printable;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

/// A file that cannot be read or written. It displays as `FILE, line 3: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    path: PathBuf,
    line: Option<usize>,
    cause: String,
}

impl FileError {
    pub(crate) fn new(path: &Path, cause: impl Display) -> Self {
        Self { path: path.into(), line: None, cause: cause.to_string() }
    }

    pub(crate) fn at(path: &Path, line: usize, cause: impl Display) -> Self {
        Self { line: Some(line), ..Self::new(path, cause) }
    }
}

impl Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.path.to_string_lossy()))?;
        if let Some(line) = self.line {
            write!(f, ", line {line}")?;
        }
        write!(f, ": {}", printable(&self.cause))
    }
}

impl std::error::Error for FileError {}

/// A [`FileError`] as a reader of text sees it, without the path.
#[derive(Debug)]
pub(super) struct Problem {
    line: usize,
    cause: String,
}

impl Problem {
    pub(super) fn into_cause(self) -> String {
        self.cause
    }

    pub(super) fn at(line: usize, cause: impl Display) -> Self {
        Self { line, cause: cause.to_string() }
    }

    pub(super) fn expected(line: usize, what: &str, found: &str) -> Self {
        Self::at(line, expected(what, found))
    }

    pub(super) fn cause(&self) -> &str {
        &self.cause
    }

    pub(super) fn in_file(self, path: &Path) -> FileError {
        FileError::at(path, self.line, self.cause)
    }
}

/// A cause that quotes the start of the offending text.
pub(super) fn expected(what: &str, found: &str) -> String {
    format!("expected {what}, found {:?}", found.chars().take(24).collect::<String>())
}
