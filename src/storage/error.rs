//! What is wrong with a file, and where.

use crate::notation::printable;
use std::fmt::Display;
use std::path::{Path, PathBuf};

/// A file that cannot be read or written. It displays as `FILE, line 3: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{}{}: {}",
    printable(&path.to_string_lossy()),
    line.map(|line| format!(", line {line}")).unwrap_or_default(),
    printable(cause)
)]
pub struct FileError {
    path: PathBuf,
    line: Option<usize>,
    cause: String,
}

impl FileError {
    pub(crate) fn new(path: &Path, cause: impl Display) -> Self {
        Self { path: path.into(), line: None, cause: cause.to_string() }
    }

    pub(crate) fn cause(&self) -> &str {
        &self.cause
    }

    pub(crate) fn at(path: &Path, line: usize, cause: impl Display) -> Self {
        Self { line: Some(line), ..Self::new(path, cause) }
    }
}
