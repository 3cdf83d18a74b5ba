//! `flagstone selfplay`.

use super::Finish;
use super::lab::{BoardOptions, Threads, progress_bar};
use crate::gomoku::nnue::Network;
use crate::lab::detours::DetourStarts;
use crate::lab::selfplay::{SelfPlay, SelfPlaySettings, Start};
use crate::lab::{fingerprint, read_network};
use crate::run::Shard;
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
    /// Play on every league's board and rule, from short and long openings, as `learn` does
    #[arg(long, conflicts_with_all = ["size", "rule", "detours_from"])]
    leagues: bool,
    /// Also keep what each search found out inside its tree, as `learn` does
    #[arg(long)]
    labels: bool,
    /// Play with this network [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    #[command(flatten)]
    board: BoardOptions,
    #[command(flatten)]
    threads: Threads,
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let &Arguments { games, nodes, seed, shard, .. } = arguments;
    let start = &match &arguments.detours_from {
        Some(folder) => Start::Detours(DetourStarts::read(folder)?),
        None if arguments.leagues => Start::Leagues,
        None => Start::Openings(arguments.board.empty()?),
    };
    let network = arguments.network.as_deref().map(read_network).transpose()?;
    let (rule, size) = start.names();
    let settings = &SelfPlaySettings {
        rule,
        size,
        games: games as usize,
        nodes,
        seed,
        shard,
        detours_from: if let Start::Detours(starts) = start {
            Some(starts.fingerprint())
        } else {
            None
        },
        network: network.as_ref().map(fingerprint),
        labels: arguments.labels.then_some(true),
    };
    let (networks, progress) = (&[&network.unwrap_or_else(Network::built_in)], &progress_bar());
    arguments.threads.start()?;
    let played = SelfPlay { settings, start, networks, progress }.run(&arguments.out)?;
    progress.finish_and_clear();
    writeln!(io::stdout(), "{played} of {games} games")?;
    Ok(ExitCode::SUCCESS)
}
