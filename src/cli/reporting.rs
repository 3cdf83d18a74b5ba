//! The options and the output that `analyze` and `review` share.

use super::games::FileOptions;
use crate::gomoku::nnue::Network;
use crate::notation::printable;
use crate::search::Limits;
use crate::study::{Analyser, Studied};
use clap::builder::{PathBufValueParser, TypedValueParser};
use std::io::{self, Write};
use std::num::NonZeroU64;
use std::time::Duration;

#[derive(clap::Args)]
pub(super) struct Options {
    /// Search each position for this many milliseconds, or for a time such as 10s
    #[arg(long, value_name = "MS", value_parser = crate::notation::duration::millis(1..=u64::MAX))]
    time_ms: Option<u64>,
    /// Search each position for this many nodes, which gives the same result on every run
    #[arg(long, value_name = "N")]
    nodes: Option<NonZeroU64>,
    #[command(flatten)]
    pub(super) network: NetworkOption,
    /// Print one JSON object a line
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) reading: FileOptions,
}

#[derive(clap::Args)]
pub(super) struct NetworkOption {
    /// Rate Gomoku positions with this network in place of the built-in one
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(|path| Network::read(&path)))]
    pub(super) network: Option<Network>,
}

impl Options {
    pub(super) fn is_timed(&self) -> bool {
        self.time_ms.is_some()
    }

    pub(super) fn analyser<G: Studied>(&self, usual_nodes: u64) -> Analyser<G> {
        let turn_time = self.time_ms.map(Duration::from_millis);
        let nodes = self.nodes.map(NonZeroU64::get).or(turn_time.is_none().then_some(usual_nodes));
        Analyser::new(
            Limits { turn_time, nodes, ..Limits::default() },
            self.network.network.as_ref(),
        )
    }
}

/// Prints reports for people, each under the name of its source, with a blank line between.
#[derive(Default)]
pub(super) struct Printer {
    has_printed: bool,
}

impl Printer {
    pub(super) fn print(&mut self, source: &str, report: &str) -> io::Result<()> {
        let gap = if std::mem::replace(&mut self.has_printed, true) { "\n" } else { "" };
        write!(io::stdout(), "{gap}{}\n{report}", printable(source))
    }
}
