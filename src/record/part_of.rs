//! Keeps a part of a file from being saved over the whole.

use std::path::{Path, PathBuf};

/// The file that a game came from, if that holds more than was read into the game.
#[derive(Clone, Debug, Default, Eq)]
pub(crate) struct PartOf(pub(crate) Option<PathBuf>);

impl PartOf {
    pub(crate) fn file(path: &Path) -> Self {
        Self(path.canonicalize().ok())
    }

    /// Whether `path` is that file, by any name.
    pub(crate) fn is(&self, path: &Path) -> bool {
        self.0.is_some() && self.0 == Self::file(path).0
    }
}

/// Where a game came from does not make it another game.
impl PartialEq for PartOf {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
