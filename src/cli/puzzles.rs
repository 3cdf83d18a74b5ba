//! `flagstone puzzles`.

use super::Finish;
use super::games::{FileOptions, Uses, each_game};
use super::play::FrontEnd;
use crate::puzzle::Set;
use crate::record::formats::Source;
use crate::text::{Puzzles, Start};
use clap::ValueEnum;
use std::path::PathBuf;
use std::process::ExitCode;

/// A file's games are all held in memory.
const MOST_GAMES: usize = 20_000;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  flagstone puzzles
  flagstone puzzles connect4
  flagstone puzzles problems.sgf --rule renju
  flagstone puzzles --missed")]
pub(super) struct Arguments {
    /// `freestyle`, `renju` or `connect4`; or a file of problems, moves or a link [default: freestyle]
    #[arg(value_name = "SET|FILE")]
    words: Vec<PathBuf>,
    /// Solve the wins that were missed in the file's games, or with no file, in your own
    #[arg(long)]
    missed: bool,
    /// Makes the order of a set's puzzles the same on every run
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    file: FileOptions,
    #[command(flatten)]
    front_end: FrontEnd,
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let named = |word: &PathBuf| Set::from_str(word.to_str()?, true).ok();
    let set = arguments.words.first().and_then(named).filter(|_| arguments.words.len() == 1);
    let is_a_file = set.is_none() && !arguments.words.is_empty();
    let assumed = arguments.file.assumptions();
    if !is_a_file
        && (assumed.rule.is_some() || assumed.size.is_some() || arguments.file.takes_one())
    {
        return Err(
            "--rule, --size and --game are for a file; the sets are freestyle, renju and connect4"
                .into(),
        );
    }
    let puzzles = match (is_a_file, arguments.missed) {
        (false, false) => Puzzles::Set(set.unwrap_or(Set::Freestyle), arguments.seed),
        (false, true) => Puzzles::OwnMissedWins(set),
        (true, missed) => {
            let sources = Source::all(&arguments.words);
            if sources.iter().any(|source| matches!(source, Source::Stdin)) {
                return Err("standard input is for the moves; name a file".into());
            }
            let mut games = Vec::new();
            let summary = each_game(&sources, &arguments.file, Uses::MainLine, |_, game| {
                if games.len() == MOST_GAMES {
                    return Err(format!(
                        "there are more than {MOST_GAMES} games; --game N takes one"
                    )
                    .into());
                }
                games.push(game.record);
                Ok(Ok(()))
            })?;
            // The full screen would hide the errors, and a problem would be missing unnoticed.
            if summary.status != ExitCode::SUCCESS {
                return Ok(summary.status);
            }
            if missed { Puzzles::MissedWins(games) } else { Puzzles::Problems(games) }
        }
    };
    arguments.front_end.open(Some(Start::Puzzles(puzzles)))
}
