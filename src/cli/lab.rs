//! The options and the progress bar that the long computations share.

use crate::gomoku::nnue::layout::Shape;
use crate::gomoku::{Position, Rule, Size, SizeError};
use crate::lab::Progress;
use crate::notation;
use crate::storage::{FileError, beside};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(super) struct BoardOptions {
    /// The board, as 20 or 15x19
    #[arg(long, default_value = "15", value_parser = notation::size)]
    size: (u32, u32),
    /// freestyle, standard, renju, caro or standard-caro
    #[arg(long, default_value = "freestyle")]
    rule: Rule,
}

impl BoardOptions {
    pub(super) fn empty(&self) -> Result<Position, SizeError> {
        Ok(Position::new(Size::new(self.size.0, self.size.1)?, self.rule))
    }
}

#[derive(clap::Args)]
pub(super) struct Threads {
    /// The threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub(super) fn count(&self) -> NonZeroUsize {
        let given = self.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
        given.or_else(|| std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN)
    }

    /// Starts the threads that parallel iterators use.
    pub(super) fn start(&self) -> Result<(), rayon::ThreadPoolBuildError> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.count().get())
            .use_current_thread()
            .build_global()
    }
}

pub(super) fn learning_rate(text: &str) -> Result<f32, &'static str> {
    let rate = text.parse().ok().filter(|&rate| rate > 0.0 && rate <= 0.1);
    rate.ok_or("expected a number above 0 and at most 0.1")
}

pub(super) fn width(text: &str) -> Result<Shape, String> {
    text.parse().map_err(|_| "expected a number, such as 64".into()).and_then(Shape::with_width)
}

/// The right to write a file, which one run has at a time. It is a lock on `FILE.lock`, which the
/// system releases even after a kill.
pub(super) struct Claim(PathBuf, #[expect(dead_code, reason = "it holds the lock")] File);

impl Claim {
    /// This also finds out, before any work is done, whether the folder can be written to.
    pub(super) fn new(out: &Path) -> Result<Self, FileError> {
        let path = beside(out, ".lock");
        let file = File::options().append(true).create(true).open(&path);
        let file =
            file.map_err(|cause| FileError::new(out, format!("cannot write there: {cause}")))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(FileError::new(out, "another run is writing it")),
            _ => Ok(Self(path, file)),
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        // A file of the user's that happens to have this name is not empty.
        if self.0.metadata().is_ok_and(|file| file.len() == 0) {
            let _ = std::fs::remove_file(&self.0);
        }
    }
}

pub(super) fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left");
    let bar = ProgressBar::new(0).with_style(style.expect("the template is valid"));
    bar.with_finish(ProgressFinish::AndClear)
}

impl Progress for ProgressBar {
    fn begin(&self, stage: &str, steps: usize) {
        self.reset();
        self.set_length(steps as u64);
        self.set_message(stage.to_owned());
        if self.is_hidden() {
            self.note(&format!("{stage}: {steps} to do"));
        }
    }

    fn advance(&self) {
        self.inc(1);
    }

    fn note(&self, line: &str) {
        let _ = self.suspend(|| writeln!(io::stderr(), "{line}"));
    }
}
