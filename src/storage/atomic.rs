//! Files that are replaced in one step, so that a kill leaves either the old or the new.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// Up to `max_bytes` of a file, or `None` if it has not been written yet.
pub(crate) fn read_if_present(path: &Path, max_bytes: u64) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(max_bytes).read_to_end(&mut bytes)) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        result => result.map(|_| Some(bytes)),
    }
}

/// Gives `path` these contents in one step.
pub(crate) fn replace_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let draft = Draft::of(path)?;
    draft.file().write_all(contents)?;
    draft.file().sync_all()?;
    draft.commit()
}

/// The next contents of a file. Unless it is committed, the file stays as it was.
pub(crate) struct Draft {
    file: tempfile::NamedTempFile,
    target: PathBuf,
}

impl Draft {
    /// A file that exists keeps its permissions, and a link stays a link to the file it names.
    pub(crate) fn of(path: &Path) -> io::Result<Self> {
        // The links are followed one by one, since the last may name a file that is yet to be.
        let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
        let links = std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS);
        let target = links.last().filter(|target| !target.is_symlink());
        let target = target.ok_or_else(|| io::Error::other("the links go round in a circle"))?;
        let file = draft_beside(&target)?;
        if let Ok(existing) = fs::metadata(&target) {
            file.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Self { file, target })
    }

    pub(crate) fn file(&self) -> &File {
        self.file.as_file()
    }

    pub(crate) fn commit(self) -> io::Result<()> {
        self.file.persist(self.target).map(drop).map_err(|error| error.error)
    }
}

/// `path` with a suffix after its name.
pub(crate) fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// A temporary file that can be renamed to `path`, and has the permissions of an ordinary one.
pub(crate) fn draft_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))
}
