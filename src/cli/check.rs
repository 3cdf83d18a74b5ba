//! `flagstone check`.

use super::Finish;
use crate::check::{CheckSetup, Finding, Manager, summary};
use crate::game::GameKind;
use crate::gomoku::{Rule, Size};
use crate::notation::duration::millis;
use crate::player::external::Launch;
use clap::value_parser;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

/// The boards of Gomocup's leagues.
const LEAGUE_SIDES: [u8; 2] = [15, 20];

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  flagstone check ./pbrain-mine\n  \
    flagstone check \"python3 bot.py\" --rule freestyle --size 20 --manager gomocupjudge")]
pub(super) struct Arguments {
    /// The engine's command, in quotes if it has arguments
    #[arg(value_name = "CMD")]
    command: String,
    /// The engine's working folder
    #[arg(long)]
    dir: Option<PathBuf>,
    /// The engine's game [default: gomoku, unless it accepts only Connect Four's board]
    #[arg(long, ignore_case = true)]
    game: Option<GameKind>,
    /// The managers that matter, separated by commas [default: all but pygomo]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    manager: Vec<Manager>,
    /// The rules that it plays: freestyle, standard, renju, caro, standard-caro [default: all]
    #[arg(long, value_delimiter = ',')]
    rule: Vec<Rule>,
    /// The boards that it plays on, from 15 to 26 [default: 15,20]
    #[arg(long, value_delimiter = ',', value_parser = value_parser!(u8).range(15..=26))]
    size: Vec<u8>,
    /// The time for an ordinary move
    #[arg(long, value_name = "MS", default_value_t = 300, value_parser = millis(1..=30_000))]
    turn_ms: u64,
    /// The memory for the engine and its child processes
    #[arg(long, value_name = "MB", default_value_t = 350, value_parser = value_parser!(u32).range(1..))]
    memory_mb: u32,
    /// Time to add to every deadline, on a slow or busy machine
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = millis(0..=u32::MAX.into()))]
    slack_ms: u64,
}

/// The values given, each once, or else the default ones.
fn chosen<T: Copy + PartialEq>(given: &[T], default: &[T]) -> Vec<T> {
    let values = if given.is_empty() { default } else { given };
    let firsts = values.iter().enumerate().filter(|&(at, value)| !values[..at].contains(value));
    firsts.map(|(_, &value)| value).collect()
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let mut launch = Launch::parse(&arguments.command)?;
    launch.folder.clone_from(&arguments.dir);
    let setup = CheckSetup {
        launch,
        managers: chosen(&arguments.manager, Manager::USUAL),
        turn: Duration::from_millis(arguments.turn_ms),
        memory: u64::from(arguments.memory_mb) << 20,
        slack: Duration::from_millis(arguments.slack_ms),
    };
    let lengths = chosen(&arguments.size, &LEAGUE_SIDES).into_iter().map(u32::from);
    let sizes = lengths.map(|side| Size::new(side, side)).collect::<Result<Vec<_>, _>>()?;
    let has_gomoku_options = !arguments.rule.is_empty() || !arguments.size.is_empty();
    let is_connect4 = match arguments.game {
        Some(game) => game == GameKind::Connect4,
        None => !has_gomoku_options && setup.plays_connect4(sizes[0])?,
    };

    let show = &mut |finding: &Finding| io::stdout().write_all(finding.text().as_bytes());
    let findings = if !is_connect4 {
        setup.check_gomoku(&sizes, &chosen(&arguments.rule, Rule::ALL), show)?
    } else if has_gomoku_options {
        return Err("--rule and --size are for Gomoku only".into());
    } else {
        let note = "Connect Four: no manager plays it, but one may have these habits.";
        writeln!(io::stdout(), "{note}\n")?;
        setup.check_connect4(show)?
    };
    write!(io::stdout(), "\n{}", summary(&findings, &setup.managers))?;
    Ok(if findings.iter().any(Finding::is_failure) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
