//! The options and the progress bar that the long computations share.

use crate::gomoku::{Position, Rule, Size, SizeError};
use crate::lab::Progress;
use crate::record::files::words;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::{self, Write};
use std::num::NonZeroUsize;

#[derive(clap::Args)]
pub(super) struct Board {
    /// The board, as 20 or 15x19
    #[arg(long, default_value = "15", value_parser = words::size)]
    size: (u32, u32),
    /// freestyle, standard, renju, caro or standard-caro
    #[arg(long, default_value = "freestyle", value_parser = words::rule)]
    rule: Rule,
}

impl Board {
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
