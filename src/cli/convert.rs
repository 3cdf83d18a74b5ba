//! `flagstone convert`.

use super::Finish;
use super::games::{AssumptionOptions, Source, each_game};
use crate::record::formats::Format;
use crate::storage::{FileError, draft_beside};
use std::collections::HashSet;
use std::error::Error;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf, is_separator};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Games as .psq, .rec, SGF, games.jsonl or lists of moves; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The format to write [default: by the extension of --out, or else moves]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Format>,
    /// A file for all the games, or a folder for one file each [default: standard output]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    board: AssumptionOptions,
}

pub(super) const EXISTS: &str = "the file exists; --force replaces it";

pub(super) fn run(arguments: &Arguments) -> Finish {
    let by_extension = || Format::of_extension(arguments.out.as_deref()?);
    let format = arguments.to.or_else(by_extension).unwrap_or(Format::Moves);
    let mut output = Output::new(arguments, format);
    let assumptions = arguments.board.assumptions();
    let status = each_game(&arguments.files, assumptions, None, |source, record| {
        match format.write(&record) {
            Ok(text) => output.add(source, &text).map(Ok),
            Err(cause) => Ok(Err(cause.into())),
        }
    })?;
    output.finish()?;
    Ok(status)
}

/// Where the games go.
struct Output<'a> {
    format: Format,
    force: bool,
    place: Place<'a>,
    /// The games for one file, or the one game that a `.psq` on standard output may hold.
    held: String,
}

enum Place<'a> {
    Stdout(BufWriter<io::Stdout>),
    File(&'a Path),
    /// With the names used so far, in lower case since some file systems ignore it.
    Folder(&'a Path, HashSet<String>),
}

impl<'a> Output<'a> {
    fn new(arguments: &'a Arguments, format: Format) -> Self {
        let is_folder = |path: &Path| {
            let is_new_name = path.extension().is_none() && !path.exists();
            path.is_dir() || is_new_name || path.to_string_lossy().ends_with(is_separator)
        };
        let place = match &arguments.out {
            None => Place::Stdout(BufWriter::new(io::stdout())),
            Some(path) if is_folder(path) => Place::Folder(path, HashSet::new()),
            Some(path) => Place::File(path),
        };
        Self { format, force: arguments.force, place, held: String::new() }
    }

    fn add(
        &mut self,
        Source { path, number }: Source<'_>,
        text: &str,
    ) -> Result<(), Box<dyn Error>> {
        match &mut self.place {
            Place::Folder(folder, used) => {
                let stem = path.file_stem().unwrap_or_default().to_string_lossy();
                let stem = number.map_or(stem.to_string(), |number| format!("{stem}-{number:04}"));
                let copies = (2..=usize::MAX).map(|copy| format!("{stem} ({copy})"));
                let mut names = std::iter::once(stem.clone()).chain(copies);
                let name = names.find(|name| used.insert(name.to_lowercase())).unwrap_or_default();
                let path = folder.join(format!("{name}.{}", self.format));
                write_file(&path, text, self.force)?;
            }
            _ if self.format == Format::Psq && !self.held.is_empty() => {
                return Err("a .psq file holds one game; name a folder with --out".into());
            }
            Place::Stdout(stdout) if self.format != Format::Psq => {
                stdout.write_all(text.as_bytes())?;
            }
            _ => self.held.push_str(text),
        }
        Ok(())
    }

    fn finish(self) -> Result<(), Box<dyn Error>> {
        match self.place {
            Place::Stdout(mut stdout) => {
                stdout.write_all(self.held.as_bytes())?;
                stdout.flush()?;
            }
            Place::File(path) if !self.held.is_empty() => write_file(path, &self.held, self.force)?,
            Place::File(_) | Place::Folder(..) => {}
        }
        Ok(())
    }
}

/// Writes the file whole or not at all. One that already has this text is left alone, so that a
/// folder can be brought up to date after a match has gone on.
pub(super) fn write_file(path: &Path, text: &str, force: bool) -> Result<(), FileError> {
    let write = || match fs::metadata(path) {
        // A device or a pipe must be written to, not replaced.
        Ok(existing) if !existing.is_file() => fs::write(path, text),
        Ok(_) if fs::read(path).is_ok_and(|old| old == text.as_bytes()) => Ok(()),
        Ok(_) if !force => Err(io::Error::other(EXISTS)),
        _ => {
            fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
            let mut draft = draft_beside(path)?;
            draft.write_all(text.as_bytes())?;
            draft.persist(path).map(drop).map_err(|error| error.error)
        }
    };
    write().map_err(|cause| FileError::new(path, cause))
}
