//! A position database, read as one library for each board and rule that it has.

use super::reading::{Assumptions, Problem, Reading};
use super::replay::judged;
use super::source::overruled;
use crate::record::database::{Database, codec};
use crate::storage::text::Decoder;
use std::io::Read;

/// The libraries, and the encoding of an old file's text.
pub(super) fn read(
    input: impl Read,
    assumptions: Assumptions,
) -> Result<(Vec<Reading>, Option<Decoder>), Problem> {
    let contents = codec::read(input, assumptions.encoding).map_err(Problem::new)?;
    let code_page = contents.code_page;
    let (mut trees, unfit) = Database::from(contents).trees().map_err(Problem::new)?;
    // Here `--rule` and `--size` choose among the libraries.
    if trees.iter().any(|tree| overruled(tree.board(), assumptions).is_none()) {
        trees.retain(|tree| overruled(tree.board(), assumptions).is_none());
    }
    let reading = |tree| {
        let mut found = judged(tree, &[], "", true)?;
        // No tree may be written over the database, which other programs may be adding to.
        found.is_whole = false;
        found.doubts.extend((unfit > 0).then(|| {
            Problem::new(format!(
                "{unfit} of its positions have a pass or an odd key, and are left out"
            ))
        }));
        Ok(found)
    };
    Ok((trees.into_iter().map(reading).collect(), code_page))
}
