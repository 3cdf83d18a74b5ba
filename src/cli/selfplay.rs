//! `flagstone selfplay`.

use super::Finish;
use super::lab::{Board, Threads, progress_bar};
use crate::arena::shard::Shard;
use crate::gomoku::Engine;
use crate::lab::detours::Forks;
use crate::lab::selfplay::{SelfPlay, Settings, Start};
use clap::value_parser;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  flagstone selfplay --games 10000 --rule renju --out games/renju\n  \
                  flagstone selfplay --games 100000 --detours-from games/renju --out games/detours"
)]
pub(super) struct Arguments {
    /// Keep the games in DIR/games.jsonl; the same command resumes the run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The games to play
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// The nodes for each move
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// Decides every game. Runs that are to be trained on together need different seeds
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Play only part K of N; `flagstone merge` joins the parts
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Play a few moves from positions that a search of the games in DIR looks at, not whole games
    #[arg(long, value_name = "DIR", conflicts_with_all = ["size", "rule"])]
    detours_from: Option<PathBuf>,
    #[command(flatten)]
    board: Board,
    #[command(flatten)]
    threads: Threads,
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let &Arguments { games, nodes, seed, shard, .. } = arguments;
    let start = &match &arguments.detours_from {
        Some(folder) => Start::Detours(Forks::read(folder)?),
        None => Start::Openings(arguments.board.empty()?),
    };
    let (empty, detours_from) = match start {
        Start::Openings(empty) => (empty.clone(), None),
        Start::Detours(forks) => (forks.empty(), Some(forks.fingerprint())),
    };
    let (rule, size) = (empty.rule().to_string(), empty.size().to_string());
    let settings =
        &Settings { rule, size, games: games as usize, nodes, seed, shard, detours_from };
    let (progress, threads) = (&progress_bar(), arguments.threads.count());
    let played = SelfPlay { settings, start, engine: &Engine::new, threads, progress }
        .run(&arguments.out)?;
    progress.finish_and_clear();
    writeln!(io::stdout(), "{played} of {games} games")?;
    Ok(ExitCode::SUCCESS)
}
