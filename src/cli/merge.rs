//! `flagstone merge`.

use super::Finish;
use crate::arena::json;
use crate::arena::schedule::Schedule;
use crate::arena::standings::Standings;
use crate::arena::table::table;
use crate::game::GameKind;
use crate::notation::printable;
use crate::run::Shard;
use crate::run::journal::Kind;
use crate::run::merge::{Merged, ranges};
use serde::Deserialize;
use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  flagstone merge run/shard-* --out run/all")]
pub(super) struct Arguments {
    /// The --out folders of the shards of one match or one self-play run
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Also write the folder of the unsharded run, whose command then plays any missing games
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Merge shards even if an engine was another build in some of them
    #[arg(long)]
    allow_rebuilt: bool,
    /// Print a match's table as one line of JSON
    #[arg(long)]
    json: bool,
}

/// The settings that a report needs.
#[derive(Deserialize)]
struct Outline {
    rule: String,
    size: String,
    games: u32,
    #[serde(default)]
    game: GameKind,
    #[serde(default)]
    engines: Vec<Named>,
    #[serde(default)]
    gauntlet: bool,
    sprt: Option<serde::de::IgnoredAny>,
    split_rounds: Option<Vec<usize>>,
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let merged = Merged::read(&arguments.folders, arguments.allow_rebuilt)?;
    let (planned, report) = report(&merged, arguments.json)?;
    let missing: Vec<_> = (1..=planned).filter(|n| !merged.games.contains_key(n)).collect();
    let faults = [("missing", ranges(&missing)), ("repeated", ranges(&merged.repeated))];
    if let Some(folder) = &arguments.out {
        merged.write(folder)?;
    }
    write!(io::stdout(), "{report}")?;
    let mut status = ExitCode::SUCCESS;
    for (fault, numbers) in faults.into_iter().filter_map(|(fault, n)| Some((fault, n?))) {
        writeln!(io::stderr(), "error: {fault} games: {numbers}")?;
        status = ExitCode::FAILURE;
    }
    Ok(status)
}

/// How many games the run has, and what it prints at its end.
fn report(merged: &Merged, as_json: bool) -> Result<(usize, String), Box<dyn Error>> {
    let outline = Outline::deserialize(&merged.settings)
        .map_err(|cause| format!("{} is damaged: {cause}", merged.kind.settings_file()))?;
    let Outline { rule, size, games, game, engines, gauntlet, sprt, split_rounds } = outline;
    if merged.kind == Kind::SelfPlay && as_json {
        return Err("--json prints the table of a match, and this is self-play".into());
    } else if merged.kind == Kind::SelfPlay {
        return Ok((games as usize, format!("{} of {games} games\n", merged.games.len())));
    } else if sprt.is_some() {
        return Err("a match with --sprt has no shards".into());
    }
    let schedule = Schedule::new(engines.len(), gauntlet, games as usize, Shard::WHOLE)
        .with_split_rounds(split_rounds.unwrap_or_default());
    let planned = schedule.games;
    let mut standings =
        Standings::new(engines.into_iter().map(|e| e.name).collect(), schedule, None);
    for entry in merged.games.values() {
        standings.add(entry)?;
    }
    if as_json {
        return Ok((planned, json::report(&standings, game, &size, &rule)));
    }
    let heading = format!("{game} {size} {rule}");
    Ok((planned, format!("{}: {}", printable(&heading), table(&standings, game.colours()))))
}
