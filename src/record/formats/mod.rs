//! Game files: telling the formats apart, loading and saving.

mod jsonl;
mod move_list;
mod psq;
mod reading;
mod replay;
mod sgf;
mod sgf_syntax;

pub(crate) use jsonl::StoredGame;
pub(crate) use move_list::typed_game;
pub use reading::Assumptions;
pub(crate) use sgf::{Remark, annotated as annotated_sgf};

use self::reading::{Problem, Reading};
use super::AnyRecord;
use crate::storage::{FileError, json, replace_file, text};
use std::io::Read;
use std::path::{Path, PathBuf};

/// One game from a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The game.
    pub record: AnyRecord,
    /// Why its last move was left out, if that could not be played.
    pub warning: Option<FileError>,
}

/// Reads every game in a `.psq`, `.rec`, SGF or JSON Lines file, or a list of moves.
///
/// # Errors
/// If the file cannot be read or holds no game, and at the first game that is damaged.
pub fn load(path: &Path, assumptions: Assumptions) -> Result<Vec<Loaded>, FileError> {
    let file = GameFile::open(path)?;
    file.games(assumptions).collect()
}

/// Writes a game in the format that the extension names: `.psq`, `.sgf`, `.txt` for a list of
/// moves, and otherwise JSON Lines, which alone keeps everything. An existing file is replaced in
/// one step, so that a kill leaves either the old or the new.
///
/// # Errors
/// If the format cannot hold the game, or the file cannot be written.
pub fn save(path: &Path, record: &AnyRecord) -> Result<(), FileError> {
    let format = Format::of_extension(path).unwrap_or(Format::Jsonl);
    let text = format.write(record).map_err(|cause| FileError::new(path, cause))?;
    replace_file(path, text.as_bytes()).map_err(|cause| FileError::new(path, cause))
}

/// The formats that can be written. Each displays as its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Format {
    /// One game a line: h8i9j8, or column digits
    #[strum(to_string = "txt")]
    Moves,
    /// Piskvork's format, one game to a file
    Psq,
    /// Smart Game Format
    Sgf,
    /// The format of games.jsonl, which keeps everything
    Jsonl,
}

impl Format {
    pub(crate) fn of_extension(path: &Path) -> Option<Self> {
        path.extension()?.to_str()?.parse().ok()
    }

    /// One game as text, or why the format cannot hold it.
    pub(crate) fn write(self, record: &AnyRecord) -> Result<String, &'static str> {
        match (self, record) {
            (Self::Moves, _) => move_list::write(record),
            (Self::Jsonl, _) => Ok(json::line(&StoredGame::of(record))),
            (Self::Psq, AnyRecord::Gomoku(record)) => psq::write(record),
            (Self::Sgf, AnyRecord::Gomoku(record)) => Ok(sgf::annotated(record, &[])),
            (Self::Psq | Self::Sgf, AnyRecord::Connect4(_)) => {
                Err("a Connect Four game can be kept only as jsonl or as a list of moves")
            }
        }
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// A file's text. Its games are made one at a time, since they take far more memory than it does.
pub(crate) struct GameFile {
    path: PathBuf,
    text: String,
}

impl GameFile {
    pub(crate) fn open(path: &Path) -> Result<Self, FileError> {
        Ok(Self { path: path.into(), text: text::read_file(path)? })
    }

    /// `name` stands for the input in messages.
    pub(crate) fn read(name: &Path, input: impl Read) -> Result<Self, FileError> {
        Ok(Self { path: name.into(), text: text::read(name, input)? })
    }

    /// At least one item. A damaged game does not hide the ones after it, where they can be found.
    pub(crate) fn games(
        &self,
        assumptions: Assumptions,
    ) -> impl Iterator<Item = Result<Loaded, FileError>> {
        let mut readings = self.readings(assumptions).peekable();
        let empty = readings.peek().is_none().then(|| Err(Problem::at(1, "there is no game here")));
        let in_file = |Problem { line, cause }| FileError::at(&self.path, line, cause);
        readings.chain(empty).map(move |reading| {
            let (record, warning) = reading.map_err(in_file)?;
            Ok(Loaded { record, warning: warning.map(in_file) })
        })
    }

    /// The content decides the format. The extension counts only where the content is unclear.
    fn readings(&self, assumptions: Assumptions) -> Box<dyn Iterator<Item = Reading> + '_> {
        let (path, text) = (self.path.as_path(), self.text.as_str());
        let one = |reading| Box::new(std::iter::once(reading));
        match text.trim_start().chars().next() {
            None => Box::new(std::iter::empty()),
            Some('{') => Box::new(jsonl::read(text)),
            Some('(') => Box::new(sgf::read(text, assumptions)),
            _ if psq::has_header(text) => one(psq::read(path, text, assumptions)),
            _ if has_extension(path, "rec") => one(psq::read_rec(text, assumptions)),
            _ if has_extension(path, "psq") => one(psq::read(path, text, assumptions)),
            _ if has_extension(path, "sgf") => Box::new(sgf::read(text, assumptions)),
            _ if has_extension(path, "jsonl") => Box::new(jsonl::read(text)),
            _ if psq::looks_like_rec(text) => one(psq::read_rec(text, assumptions)),
            _ => move_list::read(text, assumptions),
        }
    }
}
