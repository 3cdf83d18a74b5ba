//! `flagstone verify`.

use super::Finish;
use super::games::{FileOptions, Origin, Uses, each_game};
use crate::game::Game;
use crate::gomoku::Position;
use crate::gomoku::proof::check;
use crate::notation::printable;
use crate::record::formats::{Entry, Source};
use crate::record::{AnyRecord, AnyTree};
use crate::study::proof_file;
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "The exit status is 0 only if every proof is complete.")]
pub(super) struct Arguments {
    /// Proofs, as `prove --out` writes them; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    reading: FileOptions,
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let visit = |origin: Origin<'_>, game: Entry| {
        Ok(verify(game).map(|start| {
            let (name, winner) = (origin.name(), ["black", "white"][start.side_to_move()]);
            // The exit status is the verdict, so a reader that has gone away must not end the check.
            let _ =
                writeln!(io::stdout(), "{}: proven, {winner} wins in {start}", printable(&name));
        }))
    };
    Ok(each_game(&Source::all(&arguments.files), &arguments.reading, Uses::Tree, visit)?.status)
}

/// The position that the game's tree proves to be won.
fn verify(game: Entry) -> Result<Position, String> {
    let (AnyRecord::Gomoku(record), AnyTree::Gomoku(tree)) = (game.record, game.tree) else {
        return Err("proofs are of Gomoku, and this is Connect Four".into());
    };
    let proof = proof_file::from_tree(&tree, record.position_after(0))?;
    check(&proof).map_err(|flaw| format!("not proven: {flaw} (the start is {})", proof.start))?;
    Ok(proof.start)
}
