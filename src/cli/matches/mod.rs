//! `flagstone match`.

mod engines;
mod progress;

use self::engines::Engines;
use self::progress::Progress;
use super::Finish;
use crate::arena::openings::OpeningSource;
use crate::arena::runner::Match;
use crate::arena::settings::{MatchLimits, MatchSettings};
use crate::arena::sprt::Sprt;
use crate::arena::table::table;
use crate::game::GameKind;
use crate::gomoku::Rule;
use crate::player::{Playable, PlayerConfig};
use crate::record::{Assumptions, with_record};
use crate::run::Shard;
use crate::search::StopSignal;
use crate::{notation, sys};
use clap::value_parser;
use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

/// The exit status of a program that Ctrl-C has ended.
const INTERRUPTED: u8 = 130;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  flagstone match gomoku --engine ./pbrain-new --engine greedy --games 20 --turn-ms 100"
)]
pub(super) struct Arguments {
    /// The game to play
    #[arg(ignore_case = true)]
    game: GameKind,
    /// The games for each pair of engines [default: 100, or 100000 with --sprt]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000_000))]
    games: Option<u32>,
    /// Keep the games in DIR/games.jsonl; the same command resumes the match
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: u16,
    /// Play only the first engine against each of the others
    #[arg(long)]
    gauntlet: bool,
    /// Stop once it is clear whether the first engine gains ELO0 or ELO1
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Play only part K of N; `flagstone merge` joins the parts
    #[arg(long, value_name = "K/N", requires = "out", conflicts_with = "sprt")]
    shard: Option<Shard>,
    #[command(flatten, next_help_heading = "Engines")]
    engines: Engines,
    #[command(flatten, next_help_heading = "Board and openings")]
    board: BoardOptions,
    #[command(flatten, next_help_heading = "Limits")]
    limits: MatchLimits,
}

#[derive(clap::Args)]
struct BoardOptions {
    /// The board, as 20 or 8x7 [default: 15x15, or 7x6]
    #[arg(long, value_parser = notation::size)]
    size: Option<(u32, u32)>,
    /// freestyle, standard, renju, caro or standard-caro [default: freestyle]
    #[arg(long)]
    rule: Option<Rule>,
    /// Openings, one a line: h8i9j8, offsets such as "0,0, 1,-1", or columns [default: generated]
    #[arg(long, value_name = "FILE", group = "opening")]
    openings: Option<PathBuf>,
    /// The stones in a generated opening; 0 is the empty board [default: 5, or 6 in Connect Four]
    #[arg(long, value_name = "N", group = "opening", value_parser = value_parser!(u8).range(..=30))]
    opening_stones: Option<u8>,
    /// Let the engines open by swap2
    #[arg(long, group = "opening")]
    swap2: bool,
    /// Decides the generated openings and the built-in players' choices
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Call a game drawn when the board has this many stones
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    max_moves: Option<u16>,
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let BoardOptions { size, rule, swap2, .. } = arguments.board;
    if arguments.game != GameKind::Gomoku && (rule.is_some() || swap2) {
        return Err("--rule and --swap2 are for Gomoku only".into());
    }
    let empty = Assumptions { rule, size }.new_game(arguments.game)?;
    with_record!(empty, |empty| play(arguments, empty.position()))
}

fn play<G: Playable>(arguments: &Arguments, empty: &G) -> Finish {
    let settings = settings(arguments, empty)?;
    if settings.limits.memory_mb.is_some() && !sys::process::MEASURES_MEMORY {
        let warning = "engines are told the memory limit, but this system cannot check it";
        writeln!(io::stderr(), "warning: {warning}")?;
    }
    let stop = StopSignal::default();
    let interrupt = stop.clone();
    ctrlc::set_handler(move || interrupt.raise())?;

    let (folder, concurrency) = (arguments.out.as_deref(), arguments.concurrency.into());
    let contest = Match { settings: &settings, empty, folder, concurrency, stop: &stop };
    let mut progress = Progress::new(settings.schedule().games);
    let standings = contest.run(&mut |standings, entry| progress.show(standings, entry))?;
    drop(progress);

    let MatchSettings { game, size, rule, .. } = &settings;
    write!(io::stdout(), "{game} {size} {rule}: {}", table(&standings, game.colours()))?;
    if standings.is_complete() {
        return Ok(ExitCode::SUCCESS);
    }
    let advice = if folder.is_some() { " The same command resumes the match." } else { "" };
    writeln!(io::stderr(), "Interrupted.{advice}")?;
    Ok(INTERRUPTED.into())
}

fn settings<G: Playable>(
    arguments: &Arguments,
    empty: &G,
) -> Result<MatchSettings, Box<dyn Error>> {
    let (board, sprt) = (&arguments.board, arguments.sprt);
    let mut engines = arguments.engines.entrants()?;
    for entrant in &mut engines {
        if let PlayerConfig::Program(launch) = &mut entrant.config {
            arguments.limits.apply_to(launch);
        }
    }
    if sprt.is_some() && engines.len() > 2 {
        return Err("--sprt compares exactly two engines".into());
    }
    let openings = match &board.openings {
        Some(path) => OpeningSource::read(path, empty)?,
        None if board.swap2 => OpeningSource::Swap2,
        None => OpeningSource::Stones(board.opening_stones.unwrap_or(G::OPENING_STONES).into()),
    };
    let (size, rule) = empty.size_and_rule();
    Ok(MatchSettings {
        game: G::KIND,
        rule,
        size,
        engines,
        gauntlet: arguments.gauntlet,
        games: arguments.games.unwrap_or(if sprt.is_some() { 100_000 } else { 100 }) as usize,
        sprt,
        shard: arguments.shard,
        openings,
        seed: board.seed,
        max_moves: board.max_moves.map(usize::from),
        limits: arguments.limits.or_default_turn(),
    })
}
