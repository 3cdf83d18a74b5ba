//! `flagstone learn`.

use super::Finish;
use super::lab::{Claim, Threads, learning_rate, progress_bar, width};
use crate::gomoku::nnue::layout::Shape;
use crate::lab::learn::{Learning, NETWORK_FILE, Recipe};
use crate::lab::read_network;
use crate::storage::FileError;
use clap::value_parser;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  flagstone learn --out run --time 2h\n  \
                        pbrain-flagstone --network run/network.bin")]
pub(super) struct Arguments {
    /// Keep the best network in DIR/network.bin, and a log in DIR/generations.jsonl. A run there resumes
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Begin with this network [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Stop after this long, as 90m or 2h [default: never]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    time: Option<Duration>,
    /// Stop when generation N is done [default: never]
    #[arg(long, value_name = "N")]
    generations: Option<usize>,
    /// Also learn from each finished `selfplay` run or shard that appears under DIR
    #[arg(long, value_name = "DIR")]
    feed: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    /// The games in a generation, rounded up to whole pairs
    #[arg(long, value_name = "N", default_value_t = 72000, value_parser = value_parser!(u32).range(2..))]
    games: u32,
    /// The nodes for each move
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// The largest step of a weight
    #[arg(long, value_name = "X", default_value_t = 0.0001, value_parser = learning_rate)]
    learning_rate: f32,
    /// Give the network this width: 32, 64, 96 or 128 [default: as it is]
    #[arg(long, value_name = "N", value_parser = width)]
    width: Option<Shape>,
    /// With the network, this decides every game
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let Arguments { ref out, ref feed, games, nodes, learning_rate, seed, .. } = *arguments;
    let first = arguments.from.as_deref().map(read_network).transpose()?;
    if let Some(feed) = feed {
        feed.read_dir().map_err(|cause| FileError::new(feed, cause))?;
    }
    std::fs::create_dir_all(out).map_err(|cause| FileError::new(out, cause))?;
    let best = out.join(NETWORK_FILE);
    let _claim = Claim::new(&best)?;
    crate::sys::lower_priority();
    arguments.threads.start()?;
    let (games, width) = ((games as usize).next_multiple_of(2), arguments.width.map(Shape::width));
    let progress = &progress_bar();
    let learning = Learning {
        folder: out,
        recipe: Recipe { games, nodes, learning_rate, width, seed },
        feed: feed.as_deref(),
        deadline: arguments.time.and_then(|time| Instant::now().checked_add(time)),
        last_generation: arguments.generations,
        progress,
    };
    let summary = learning.run(first.as_ref())?;
    progress.finish_and_clear();
    writeln!(io::stdout(), "{}: {summary}", best.display())?;
    Ok(ExitCode::SUCCESS)
}
