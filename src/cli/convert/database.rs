//! `flagstone convert --to db`, which puts all its input into one database.

use super::output::Output;
use super::{Arguments, Target};
use crate::cli::Finish;
use crate::cli::games::{Origin, Uses, each_game, warn};
use crate::record::database::{Database, Unfit};
use crate::record::formats::{Entry, Part, Parts, Source};
use crate::record::{AnyTree, FileError};

pub(super) fn run(arguments: &Arguments, sources: &[Source]) -> Finish {
    let mut output = Output::new(arguments, Target::Database, sources)?;
    let (mut all, mut left_out) = (Database::default(), Parts::default());
    let (databases, games): (Vec<_>, Vec<_>) =
        sources.iter().cloned().partition(Source::is_database);
    // These never become trees, so they keep every board and rule, and every key.
    let mut is_compressed = false;
    for source in &databases {
        let contents = source.read_database(arguments.reading.assumptions().encoding)?;
        if let Some(decoder) = contents.code_page.filter(|decoder| decoder.is_guess) {
            let name = decoder.encoding.name();
            let doubt = format!("the text is taken to be in {name} (--encoding names another)");
            warn(FileError::new(source.name(), doubt));
        }
        is_compressed |= contents.is_compressed;
        left_out.add(Part::Comment, all.merge(&contents.into()));
    }
    let mut has_input = !databases.is_empty();
    let add = |_: Origin<'_>, game: Entry| {
        let added = match &game.tree {
            AnyTree::Gomoku(tree) => all.add_tree(tree),
            AnyTree::Connect4(_) => Err(Unfit::Game),
        };
        has_input |= added.is_ok();
        Ok(added.map(|parts| left_out.add_all(&parts)).map_err(|cause| cause.to_string()))
    };
    let summary = each_game(&games, &arguments.reading, Uses::Tree, add)?;
    if !left_out.is_empty() {
        warn(format!("left out: {left_out}"));
    }
    if has_input {
        output.add(None, all.to_bytes(is_compressed), false)?;
    }
    // A file of games has more than a database keeps, if only the order of its moves.
    let replaces_games = games.iter().any(|source| output.replaces(source));
    output.finish(&summary.incomplete, replaces_games)?;
    Ok(summary.status)
}
