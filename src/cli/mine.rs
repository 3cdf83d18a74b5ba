//! `flagstone mine`.

use super::Finish;
use super::board::BoardOptions;
use super::out_file::{EXISTS, write_file};
use crate::game::GameKind;
use crate::puzzle::Provable;
use crate::puzzle::mine::Miner;
use crate::record::with_record;
use crate::search::StopSignal;
use crate::storage::FileError;
use clap::value_parser;
use indicatif::{ProgressBar, ProgressFinish};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  flagstone mine --rule renju --count 55 --out renju.txt\n  flagstone puzzles renju.txt"
)]
pub(super) struct Arguments {
    /// The game
    #[arg(ignore_case = true, default_value = "gomoku")]
    game: GameKind,
    #[command(flatten)]
    board: BoardOptions,
    /// How many puzzles to write, as many of each length from 2 to 12 moves
    #[arg(long, value_name = "N", default_value_t = 330, value_parser = value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// The most games to play. After those, or after Ctrl-C, it writes what it has
    #[arg(long, value_name = "N", default_value_t = 20_000)]
    games: u32,
    /// Decides the games
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Write to FILE [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace FILE if it exists
    #[arg(long, requires = "out")]
    force: bool,
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    if let Some(path) = &arguments.out {
        // Both are better known before the work than after it.
        if path.is_file() && !arguments.force {
            return Err(FileError::new(path, EXISTS).into());
        }
        super::out_file::OutFile::create(path)?;
    }
    with_record!(arguments.board.new_game(arguments.game)?, |empty| mine(
        arguments,
        empty.position()
    ))
}

fn mine<G: Provable>(arguments: &Arguments, empty: &G) -> Finish {
    let (count, stop) = (arguments.count as usize, StopSignal::default());
    let interrupt = stop.clone();
    ctrlc::set_handler(move || interrupt.raise())?;
    let bar = ProgressBar::new(count as u64).with_finish(ProgressFinish::AndClear);
    let mut miner = Miner::new(empty.clone(), count, arguments.seed);
    for _ in 0..arguments.games {
        if miner.found() == count || stop.is_raised() {
            break;
        }
        miner.mine_a_game();
        bar.set_position(miner.found() as u64);
    }
    drop(bar);
    match &arguments.out {
        Some(path) => write_file(path, miner.text().as_bytes(), arguments.force)?,
        None => io::stdout().write_all(miner.text().as_bytes())?,
    }
    if miner.found() < count {
        return Err(format!("only {} of {count} puzzles were found", miner.found()).into());
    }
    Ok(ExitCode::SUCCESS)
}
