//! The commands that open, save, import and export a database.

use super::{DatabaseState, for_gui};
use crate::gomoku::Position;
use crate::notation::printable;
use crate::protocol::dialect::Refusal;
use crate::protocol::wire::{DatabaseRequest, DatabaseWord as Word};
use crate::record::database::{Database, DatabaseFile, Stones, Unfit};
use crate::record::formats::{Part, Parts, Source};
use crate::record::{AnyTree, Assumptions};
use crate::storage::{FileError, replace_file};
use std::error::Error;
use std::path::Path;

pub(super) fn named(text: &str) -> Result<&Path, Refusal> {
    if text.is_empty() {
        Err("needs a file's name on the next line".into())
    } else {
        Ok(Path::new(text))
    }
}

/// The lines between which the GUI shows that it is waiting for a file.
fn around(work: &str, path: &Path) -> [String; 2] {
    let name = path.to_string_lossy();
    [format!("{work} START {}", printable(&name)), format!("{work} DONE")].map(for_gui)
}

impl DatabaseState {
    /// If the file cannot be opened, the one that was open stays so.
    pub(super) fn open(&mut self, path: &Path) {
        // It may be the same file, whose changes must be there to be read.
        let _ = self.file.as_ref().filter(|_| path.exists()).map(DatabaseFile::save_changes);
        match DatabaseFile::open(path) {
            Ok(file) => {
                self.close();
                self.file = Some(file);
                self.replies.extend(around("LOAD", path));
            }
            Err(error) => self.tell(error),
        }
    }

    pub(super) fn close(&mut self) {
        if let Some(Err(error)) = self.file.take().map(|file| file.close()) {
            self.tell(error);
        }
    }

    /// `position` is that of the engine's own board.
    pub(super) fn obey_for_file(
        &mut self,
        request: &DatabaseRequest,
        position: &Position,
    ) -> Result<(), Refusal> {
        let Some(file) = &self.file else { return Ok(()) };
        let news = match request.word {
            Word::YxSaveDatabase => {
                let saved = file.save().map(|()| self.replies.extend(around("SAVE", file.path())));
                saved
                    .map(|()| format!("positions saved: {}", file.database().len()))
                    .map_err(Box::from)
            }
            Word::YxDbMerge | Word::YxLibToDb if self.is_read_only => {
                Ok("the database is read-only".into())
            }
            Word::YxDbMerge | Word::YxLibToDb => import(file, named(&request.text)?, position),
            Word::YxDbSplit => split(file, named(&request.text)?, position),
            word => {
                export(file, named(&request.text)?, (word == Word::YxDbToTxt).then_some(position))
            }
        };
        self.tell(news.unwrap_or_else(|error| error.to_string()));
        Ok(())
    }
}

/// Adds a database, or the games of any other file. One that names no rule is taken to be like the
/// position.
fn import(file: &DatabaseFile, path: &Path, like: &Position) -> Result<String, Box<dyn Error>> {
    let (source, mut left_out) = (Source::File(path.into()), Parts::default());
    // Nothing is added unless the whole file can be read.
    let mut other = Database::default();
    if source.is_database() {
        other = source.read_database(None)?.into();
    } else {
        for game in
            source.open(Assumptions { rule: Some(like.rule()), ..Assumptions::default() })?
        {
            let added = match game?.tree {
                AnyTree::Gomoku(tree) => other.add_tree(&tree),
                AnyTree::Connect4(_) => Err(Unfit::Game),
            };
            left_out.add_all(&added.map_err(|cause| FileError::new(path, cause))?);
        }
    }
    left_out.add(Part::Comment, file.database().merge(&other));
    let rest = if left_out.is_empty() { String::new() } else { format!("; left out: {left_out}") };
    Ok(format!("positions merged: {}{rest}", other.len()))
}

/// Adds a position's branch to another database.
fn split(file: &DatabaseFile, path: &Path, position: &Position) -> Result<String, Box<dyn Error>> {
    let (branch, target) =
        (file.database().branch(&Stones::of(position)?), DatabaseFile::open(path)?);
    target.database().merge(&branch);
    target.save()?;
    Ok(format!("positions copied: {}", branch.len()))
}

fn export(
    file: &DatabaseFile,
    path: &Path,
    like: Option<&Position>,
) -> Result<String, Box<dyn Error>> {
    if Source::File(path.into()).is_database() {
        return Err(FileError::new(path, "it is a database, and is not replaced by a table").into());
    }
    let board = like.map(|it| Stones::of(&Position::new(it.size(), it.rule()))).transpose()?;
    let table = file.database().to_csv(board.as_ref());
    replace_file(path, table.as_bytes()).map_err(|cause| FileError::new(path, cause))?;
    Ok(format!("positions written: {}", table.lines().count() - 1))
}
