//! `flagstone rate`.

use super::Finish;
use crate::arena::rating::{Anchor, RatingList, Sources};
use crate::gomoku::Rule;
use crate::record::Assumptions;
use crate::storage::json;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  flagstone rate run1 run2 games.sgf --anchor rapfi=2300")]
pub(super) struct Arguments {
    /// The --out folders of matches, game files, or folders that hold either
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Give a player this rating; may be repeated [default: the ratings average 0]
    #[arg(long, value_name = "NAME=ELO")]
    anchor: Vec<Anchor>,
    /// The rule of the games in files that name none, as .psq files do
    #[arg(long)]
    rule: Option<Rule>,
    /// Print the list as one line of JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let mut sources = Sources::default();
    for path in &arguments.paths {
        sources.read(path, Assumptions { rule: arguments.rule, ..Assumptions::default() })?;
    }
    let (pool, games, warnings) = sources.finish();
    for warning in warnings {
        writeln!(io::stderr(), "warning: {warning}")?;
    }
    if games == 0 {
        return Err("there is no finished game between two named players here".into());
    }
    let list = RatingList::fit(&pool, &arguments.anchor)?;
    let report = if arguments.json {
        let ratings = list.ratings;
        json::line(
            &serde_json::json!({ "version": json::VERSION, "games": games, "ratings": ratings }),
        )
    } else {
        let unit = if games == 1 { "game" } else { "games" };
        format!("{games} {unit}, {} players\n{}", list.ratings.len(), list.table())
    };
    io::stdout().write_all(report.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
