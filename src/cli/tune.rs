//! `flagstone tune`.

use super::Finish;
use super::lab::{BoardOptions, Claim, Threads, learning_rate, progress_bar};
use crate::lab::tune::{Tuning, TuningSettings};
use clap::value_parser;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  flagstone tune --pairs 5000 --out tuning.json")]
pub(super) struct Arguments {
    /// Keep the values so far in FILE; the same command resumes the run
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The pairs of games to play
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = value_parser!(u32).range(1..))]
    pairs: u32,
    /// The nodes for each move
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// The share of its perturbation that a parameter moves for a won game, at first [default: 0.04]
    #[arg(long, value_name = "X", value_parser = learning_rate)]
    learning_rate: Option<f32>,
    /// End a game once both engines see one side ahead by SCORE [default: play it out]
    #[arg(long, value_name = "SCORE", value_parser = value_parser!(u16).range(1..))]
    winning_lead: Option<u16>,
    /// Decides every game
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    board: BoardOptions,
    #[command(flatten)]
    threads: Threads,
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let &Arguments { pairs, nodes, seed, learning_rate, winning_lead, .. } = arguments;
    let empty = arguments.board.empty()?;
    let (rule, size) = (empty.rule().to_string(), empty.size().to_string());
    let settings = &TuningSettings {
        rule,
        size,
        pairs: pairs as usize,
        nodes,
        seed,
        learning_rate,
        winning_lead,
    };
    let (progress, _claim) = (&progress_bar(), Claim::new(&arguments.out)?);
    arguments.threads.start()?;
    let tuned = Tuning { settings, empty, progress }.run(&arguments.out)?;
    progress.finish_and_clear();
    for (tunable, value) in tuned {
        writeln!(io::stdout(), "{} = {value} (from {})", tunable.name, tunable.default)?;
    }
    Ok(ExitCode::SUCCESS)
}
