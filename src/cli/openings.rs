//! `flagstone openings`.

use super::Finish;
use super::board::BoardOptions;
use crate::arena::opening_suite::OpeningSuite;
use crate::game::GameKind;
use crate::player::Playable;
use crate::record::with_record;
use crate::search::Limits;
use crate::storage::FileError;
use clap::value_parser;
use indicatif::{ProgressBar, ProgressFinish};
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  flagstone openings --preset renju --count 200 --out renju.txt")]
pub(super) struct Arguments {
    /// The game
    #[arg(ignore_case = true, default_value = "gomoku")]
    game: GameKind,
    #[command(flatten)]
    board: BoardOptions,
    /// How many openings to write
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..))]
    count: u32,
    /// The stones in each [default: 5, or 6 in Connect Four]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=30))]
    stones: Option<u8>,
    /// The longest of the searches that must find an opening even
    #[arg(long, value_name = "N", default_value_t = 150_000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// Decides the openings
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The threads to search with, which do not change the openings [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Write to FILE, each opening as it is found [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace FILE if it exists
    #[arg(long, requires = "out")]
    force: bool,
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    with_record!(arguments.board.new_game(arguments.game)?, |empty| write(
        arguments,
        empty.position()
    ))
}

fn write<G: Playable>(arguments: &Arguments, empty: &G) -> Finish {
    let &Arguments { nodes, seed, force, .. } = arguments;
    let mut output: Box<dyn Write + Send> = match &arguments.out {
        Some(path) => Box::new(create(path, force)?),
        None => Box::new(io::stdout()),
    };
    let count = arguments.count as usize;
    let stones = arguments.stones.unwrap_or(G::OPENING_STONES).into();
    let threads =
        NonZeroUsize::new(arguments.threads.map_or_else(Limits::most_threads, usize::from));
    let bar = ProgressBar::new(count as u64).with_finish(ProgressFinish::AndClear);
    let suite = OpeningSuite { empty, count, stones, nodes, seed };
    let found = suite.generate(threads.unwrap_or(NonZeroUsize::MIN), |opening| {
        bar.inc(1);
        bar.suspend(|| output.write_all((opening.opening_line() + "\n").as_bytes()))
    })?;
    if found < count {
        let advice = "try another number of --stones";
        return Err(format!("only {found} of {count} even openings were found; {advice}").into());
    }
    Ok(ExitCode::SUCCESS)
}

fn create(path: &Path, force: bool) -> Result<File, FileError> {
    let file = if force { File::create(path) } else { File::create_new(path) };
    file.map_err(|cause| match cause.kind() {
        ErrorKind::AlreadyExists => FileError::new(path, "it exists; --force replaces it"),
        _ => FileError::new(path, cause),
    })
}
