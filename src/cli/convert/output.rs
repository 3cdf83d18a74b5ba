//! Where converted games go: standard output, one file, or a folder.

use super::{Arguments, Target};
use crate::cli::games::Origin;
use crate::cli::out_file::{OutFile, write_file};
use crate::record::formats::{Format, NOT_WHOLE, Source};
use crate::record::{FileError, PartOf};
use std::collections::HashSet;
use std::error::Error;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf, is_separator};

pub(super) struct Output<'a> {
    format: Target,
    force: bool,
    place: Place<'a>,
    /// The files that are being read.
    sources: HashSet<PathBuf>,
    /// Whether the one file to write is among them.
    replaces_a_source: bool,
    /// The game for a format that holds only one, until it is known to be alone.
    held: Option<Vec<u8>>,
}

enum Place<'a> {
    Stdout(BufWriter<io::Stdout>),
    /// It is not touched before there is a game for it.
    File(&'a Path, Option<OutFile>),
    /// With the names used so far, in lower case since some file systems ignore it.
    Folder(&'a Path, HashSet<String>),
}

impl<'a> Output<'a> {
    pub(super) fn new(
        arguments: &'a Arguments,
        format: Target,
        sources: &[Source],
    ) -> Result<Self, String> {
        let is_folder = |path: &Path| {
            let is_new_name = path.extension().is_none() && !path.exists();
            path.is_dir() || is_new_name || path.to_string_lossy().ends_with(is_separator)
        };
        let place = match &arguments.out {
            None if format.is_binary() && io::stdout().is_terminal() => {
                return Err(format!("a .{format} file is not text; name a file with --out"));
            }
            None => Place::Stdout(BufWriter::new(io::stdout())),
            Some(path) if is_folder(path) => Place::Folder(path, HashSet::new()),
            Some(path) => Place::File(path, None),
        };
        let sources = sources.iter().filter_map(|source| source.file().0).collect();
        let force = arguments.force;
        let output = Self { format, force, place, sources, replaces_a_source: false, held: None };
        let replaces_a_source =
            matches!(output.place, Place::File(path, _) if output.is_source(path));
        Ok(Self { replaces_a_source, ..output })
    }

    fn is_source(&self, path: &Path) -> bool {
        PartOf::file(path).0.is_some_and(|file| self.sources.contains(&file))
    }

    /// Whether this source is the one file to write.
    pub(super) fn replaces(&self, source: &Source) -> bool {
        self.replaces_a_source
            && matches!(self.place, Place::File(path, _) if source.file().is(path))
    }

    /// A merged tree has no `origin`. `is_whole` tells whether the bytes have all of its game.
    pub(super) fn add(
        &mut self,
        origin: Option<Origin<'_>>,
        bytes: Vec<u8>,
        is_whole: bool,
    ) -> Result<(), Box<dyn Error>> {
        if let Place::Folder(folder, used) = &mut self.place {
            let path = folder.join(format!("{}.{}", unused_name(origin, used), self.format));
            let is_own = origin.is_some_and(|it| it.number.is_none() && it.source.file().is(&path));
            if self.is_source(&path) && !(is_own && is_whole) {
                return Err(FileError::new(&path, NOT_WHOLE).into());
            }
            Ok(write_file(&path, &bytes, self.force)?)
        } else if !self.format.holds_one_game() {
            self.write(&bytes)
        } else if self.held.replace(bytes).is_none() {
            Ok(())
        } else {
            let merge = if self.format == Target::Games(Format::Lib) {
                ", or join them with --merge"
            } else {
                ""
            };
            Err(format!("a .{} file holds one game; name a folder with --out{merge}", self.format)
                .into())
        }
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Box<dyn Error>> {
        match &mut self.place {
            Place::Stdout(stdout) => stdout.write_all(bytes)?,
            Place::File(_, Some(file)) => file.write(bytes)?,
            Place::File(path, file) => file.insert(OutFile::create(path)?).write(bytes)?,
            Place::Folder(..) => unreachable!("a folder's games have files of their own"),
        }
        Ok(())
    }

    /// The file is not replaced if it is `incomplete`ly read, or would be `shortened`.
    pub(super) fn finish(
        &mut self,
        incomplete: &[PartOf],
        shortened: bool,
    ) -> Result<(), Box<dyn Error>> {
        if let Some(bytes) = self.held.take() {
            self.write(&bytes)?;
        }
        match &mut self.place {
            Place::Stdout(stdout) => stdout.flush()?,
            Place::File(path, Some(_)) if shortened || incomplete.iter().any(|it| it.is(path)) => {
                return Err(FileError::new(path, NOT_WHOLE).into());
            }
            Place::File(_, file) => file.take().map_or(Ok(()), |file| file.commit(self.force))?,
            Place::Folder(..) => {}
        }
        Ok(())
    }
}

/// A game is named after its source, and numbered if that has several.
fn unused_name(origin: Option<Origin<'_>>, used: &mut HashSet<String>) -> String {
    let stem = match origin.map(|origin| origin.source) {
        None => "merged".into(),
        Some(Source::Typed(_)) => "game".into(),
        Some(source) => source.name().file_stem().unwrap_or_default().to_string_lossy(),
    };
    let number = origin.and_then(|origin| origin.number);
    let stem = number.map_or(stem.to_string(), |number| format!("{stem}-{number:04}"));
    let copies = (2..=usize::MAX).map(|copy| format!("{stem} ({copy})"));
    let mut names = std::iter::once(stem.clone()).chain(copies);
    names.find(|name| used.insert(name.to_lowercase())).unwrap_or_default()
}
