//! Game files: loading and saving. Each format has a file of its own here.

mod db;
mod detect;
mod json;
mod jsonl;
mod left_out;
mod link;
mod move_list;
mod pasted;
mod playok;
mod pos;
mod psq;
mod reading;
mod renlib;
mod replay;
mod rif;
mod sav;
mod sgf;
mod source;
mod writing;

pub(crate) use jsonl::StoredGame;
pub(crate) use left_out::{Part, Parts};
pub(crate) use move_list::PUZZLES_HEADER;
pub use reading::Assumptions;
pub(crate) use source::{Entry, Source, overruled};
pub(crate) use writing::{Format, Written};

use super::tree::{Board, with_tree};
use super::{AnyRecord, AnyTree, PartOf, Tree, with_record};
use crate::storage::{FileError, replace_file};
use std::path::Path;

/// Why a file is not replaced, even on request.
pub(crate) const NOT_WHOLE: &str = "the file holds more than would be written back, so it is left \
    as it is; choose another name (it has other games, variations or notes, or unreadable text)";

/// One game from a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The game's main line.
    pub record: AnyRecord,
    /// Why that is shorter than the file's: a move could not be played, or there is a pass.
    pub warning: Option<FileError>,
    /// What had to be guessed or could not be read, such as an encoding or the name of a rule.
    pub doubts: Vec<FileError>,
    /// It is kept only if it has more than the record, since it takes several times the memory.
    tree: Option<AnyTree>,
}

impl Loaded {
    /// The game with its variations, comments and details.
    pub fn into_tree(self) -> AnyTree {
        self.tree.unwrap_or_else(|| (&self.record).into())
    }
}

/// Reads every game in a file, in any format of `docs/records.md`.
///
/// # Errors
/// If the file cannot be read or holds no game, and at the first game that is damaged.
pub fn load(path: &Path, assumptions: Assumptions) -> Result<Vec<Loaded>, FileError> {
    let source = Source::File(path.into());
    let (mut entries, mut games) = (source.open(assumptions)?.peekable(), Vec::new());
    while let Some(mut entry) = entries.next().transpose()? {
        let is_alone = games.is_empty() && entries.peek().is_none();
        protect_source(&mut entry, &source, is_alone, assumptions);
        let Entry { record, warning, tree, doubts, .. } = entry;
        let is_plain = with_tree!(&tree, |tree| fits_a_record(tree));
        games.push(Loaded { record, warning, doubts, tree: (!is_plain).then_some(tree) });
    }
    Ok(games)
}

/// Whether a tree's main line is all that there is to it.
pub(crate) fn fits_a_record<G: Board>(tree: &Tree<G>) -> bool {
    Format::Jsonl.left_out(tree, Assumptions::default()).is_empty()
}

/// Keeps a game's record, and its tree, from replacing a file that holds more than they would
/// write there.
pub(crate) fn protect_source(
    game: &mut Entry,
    source: &Source,
    is_alone: bool,
    assumptions: Assumptions,
) {
    let own_format = Format::of_extension(source.name()).unwrap_or(Format::Json);
    let fits = |format: Format| {
        is_alone
            && game.is_whole
            && with_tree!(&game.tree, |it| format.left_out(it, assumptions).is_empty())
    };
    let (tree_fits, record_fits) = (fits(own_format), fits(Format::Jsonl));
    if !(tree_fits && record_fits) {
        let file = source.file();
        with_record!(&mut game.record, |record| record.part_of = file.clone());
        with_tree!(&mut game.tree, |tree| tree.part_of =
            if tree_fits { PartOf::default() } else { file });
    }
}

/// Writes a game in the format that the extension names: `.psq`, `.sgf`, `.lib`, `.pos`, `.sav`,
/// `.txt` for a list of moves, and otherwise JSON Lines, which keeps all that a record holds. An
/// existing file is replaced in one step, so that a kill leaves either the old or the new.
///
/// # Errors
/// If the format cannot hold the game, or the file cannot be written. Also if the record was
/// loaded from that file, and the file holds more: other games, variations or comments.
pub fn save(path: &Path, record: &AnyRecord) -> Result<(), FileError> {
    let format = Format::of_extension(path).filter(|&format| format != Format::Json);
    write(path, &record.into(), format.unwrap_or(Format::Jsonl)).map(drop)
}

/// As [`save`], for a whole tree. `.sgf` keeps all of a Gomoku tree, and any extension that names
/// no format gives JSON, which keeps all of either game. It returns what was left out, in words.
///
/// # Errors
/// As for [`save`].
pub fn save_tree(path: &Path, tree: &AnyTree) -> Result<Option<String>, FileError> {
    let left_out = write(path, tree, Format::of_extension(path).unwrap_or(Format::Json))?;
    Ok((!left_out.is_empty()).then(|| left_out.to_string()))
}

/// Replaces a file with a tree, and returns what the format left out.
pub(crate) fn write(path: &Path, tree: &AnyTree, format: Format) -> Result<Parts, FileError> {
    if with_tree!(tree, |tree| tree.part_of.is(path)) {
        return Err(FileError::new(path, NOT_WHOLE));
    }
    let written = format.write(tree, Assumptions::default(), None);
    let Written { bytes, left_out, .. } = written.map_err(|cause| FileError::new(path, cause))?;
    replace_file(path, &bytes).map_err(|cause| FileError::new(path, cause))?;
    Ok(left_out)
}
