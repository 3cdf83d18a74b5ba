//! `flagstone train`.

use super::Finish;
use super::lab::{Claim, Threads, learning_rate, progress_bar, width};
use crate::gomoku::nnue::layout::Shape;
use crate::gomoku::nnue::{Family, Network};
use crate::lab::read_network;
use crate::lab::train::{Dataset, Training};
use crate::storage::FileError;
use crate::storage::replace_file;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  flagstone train games/* --out network.bin")]
pub(super) struct Arguments {
    /// The --out folders of self-play runs, under any rules
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The network to write. Until then .part files beside it hold the work, and the same command resumes it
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
    /// The channels in a cell's vector: 32, 64, 96 or 128 [default: as in --from, or the built-in network]
    #[arg(long, value_name = "N", value_parser = width)]
    width: Option<Shape>,
    /// Give renju and caro weights of their own, which begin as copies of those in --from
    #[arg(long, requires = "from")]
    split: bool,
    /// Replace the --out file, even if it is not the --from network
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    threads: Threads,
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let Arguments { ref folders, ref out, ref from, epochs, learning_rate, seed, .. } = *arguments;
    let mut base = from.as_deref().map(read_network).transpose()?;
    if arguments.split {
        base = base.map(|base| Network::from_tables(Family::ALL.map(|family| base.table(family))));
    }
    let _claim = Claim::new(out)?;
    if out.is_dir() {
        return Err(FileError::new(out, "this is a folder, and --out names a file").into());
    }
    let is_base = |path: &PathBuf| path.canonicalize().ok() == out.canonicalize().ok();
    if out.exists() && !arguments.force && !from.as_ref().is_some_and(is_base) {
        return Err(FileError::new(out, "it exists; add --force to replace it").into());
    }
    arguments.threads.start()?;
    let progress = &progress_bar();
    let dataset = &Dataset::read(folders, progress)?;
    let shape = arguments.width.unwrap_or(base.clone().unwrap_or_else(Network::built_in).shape());
    let (base, epochs) = (base.as_ref(), epochs.into());
    let training = Training { dataset, base, shape, epochs, learning_rate, seed, progress };
    let trained = training.run(out)?.expect("this training has no time limit");
    replace_file(out, trained.network.bytes()).map_err(|cause| FileError::new(out, cause))?;
    trained.checkpoints.iter().try_for_each(std::fs::remove_file)?;
    progress.finish_and_clear();
    writeln!(io::stdout(), "{}: trained on {}", out.display(), dataset.summary())?;
    Ok(ExitCode::SUCCESS)
}
