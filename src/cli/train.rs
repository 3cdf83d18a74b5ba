//! `flagstone train`.

use super::Finish;
use super::lab::progress_bar;
use crate::gomoku::nnue::Network;
use crate::lab::Progress;
use crate::lab::train::{Lessons, Training};
use crate::record::FileError;
use crate::record::files::replace_file;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  flagstone train games/* --out network.bin")]
pub(super) struct Arguments {
    /// The --out folders of self-play runs, under any rules
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The network to write. Until then FILE.part holds the work, and the same command resumes it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Go on from this network, which keeps most of what it knows [default: random weights]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// How often to go through the games
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..))]
    epochs: u16,
    /// The largest step of a weight
    #[arg(long, value_name = "X", default_value_t = 0.005, value_parser = learning_rate)]
    learning_rate: f32,
    /// Decides the first weights and the order of the positions
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

fn learning_rate(text: &str) -> Result<f32, &'static str> {
    let rate = text.parse().ok().filter(|&rate| rate > 0.0 && rate <= 0.1);
    rate.ok_or("expected a number above 0 and at most 0.1")
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let Arguments { ref folders, ref out, ref from, epochs, learning_rate, seed } = *arguments;
    let read = |path: &PathBuf| Network::read(path).map_err(|cause| FileError::new(path, cause));
    let base = from.as_ref().map(read).transpose()?;
    let (mut lessons, progress) = (Lessons::default(), &progress_bar());
    progress.begin("folders", folders.len());
    for folder in folders {
        lessons.read(folder)?;
        progress.advance();
    }
    if lessons.is_empty() {
        return Err("there are no games to learn from".into());
    }
    let mut checkpoint = out.clone().into_os_string();
    checkpoint.push(".part");
    let training = Training {
        lessons: &lessons,
        base: base.as_ref(),
        epochs: epochs.into(),
        learning_rate,
        seed,
        progress,
    };
    let network = training.run(checkpoint.as_ref())?;
    replace_file(out, network.bytes()).map_err(|cause| FileError::new(out, cause))?;
    std::fs::remove_file(checkpoint)?;
    progress.finish_and_clear();
    writeln!(io::stdout(), "{}: trained on {}", out.display(), lessons.summary())?;
    Ok(ExitCode::SUCCESS)
}
