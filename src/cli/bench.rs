//! `flagstone bench`.

use super::Finish;
use crate::lab::bench;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The depth to search each position to
    #[arg(long, default_value_t = 12, value_parser = clap::value_parser!(u32).range(1..=80))]
    depth: u32,
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let mut out = io::stdout().lock();
    let (mut nodes, mut time) = (0, Duration::ZERO);
    writeln!(out, "{:<14} {:<6} {:<5} {:>6} {:>10}", "rule", "size", "move", "score", "nodes")?;
    for (position, report) in bench::search_all(arguments.depth) {
        let (rule, size) = (position.rule(), position.size().to_string());
        let (best_move, score) = (report.best_move.to_string(), report.score.to_string());
        writeln!(out, "{rule:<14} {size:<6} {best_move:<5} {score:>6} {:>10}", report.nodes)?;
        nodes += report.nodes;
        time += report.time;
    }
    let speed = u128::from(nodes) * 1_000_000 / time.as_micros().max(1);
    writeln!(out, "\nnodes {nodes}\ntime {} ms\nspeed {speed} nodes/s", time.as_millis())?;
    Ok(ExitCode::SUCCESS)
}
