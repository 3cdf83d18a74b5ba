//! `flagstone match`.

mod engines;
mod progress;

use self::engines::Engines;
use self::progress::Progress;
use super::Finish;
use crate::arena::outside::{Dialect, Launch};
use crate::arena::runner::Match;
use crate::arena::settings::{OpeningSource, Settings};
use crate::arena::shard::Shard;
use crate::arena::sprt::Sprt;
use crate::arena::table::table;
use crate::gomoku::{self, Rule};
use crate::player::Playable;
use crate::record::files::openings::{self, OpeningNotation};
use crate::record::files::words;
use crate::record::{AnyRecord, Assumptions, Record};
use crate::search::StopSignal;
use crate::{connect4, sys};
use clap::value_parser;
use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

/// The exit status of a program that Ctrl-C has ended.
const INTERRUPTED: u8 = 130;
/// The protocol's times are 32-bit.
const MAX_MS: u64 = i32::MAX as u64;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum GameName {
    Gomoku,
    Connect4,
}

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  flagstone match gomoku --engine ./pbrain-new --engine greedy --games 20 --turn-ms 100"
)]
pub(super) struct Arguments {
    /// The game to play
    #[arg(ignore_case = true)]
    game: GameName,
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
    board: Board,
    #[command(flatten, next_help_heading = "Limits")]
    limits: Limits,
}

#[derive(clap::Args)]
struct Board {
    /// The board, as 20 or 8x7 [default: 15x15, or 7x6]
    #[arg(long, value_parser = words::size)]
    size: Option<(u32, u32)>,
    /// freestyle, standard, renju, caro or standard-caro [default: freestyle]
    #[arg(long, value_parser = words::rule)]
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

#[derive(clap::Args)]
struct Limits {
    /// The time for each move [default: 1000 if there is no other limit on the search]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(..=MAX_MS))]
    turn_ms: Option<u64>,
    /// The time for all of an engine's moves in one game
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..=MAX_MS))]
    match_ms: Option<u64>,
    /// The nodes for each move, sent as INFO max_node
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    #[allow(clippy::doc_markdown, reason = "this is help text")]
    nodes: Option<u64>,
    /// The depth for each move, sent as INFO max_depth
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    #[allow(clippy::doc_markdown, reason = "this is help text")]
    depth: Option<u32>,
    /// The memory for an engine and its child processes
    #[arg(long, value_name = "MB", value_parser = value_parser!(u32).range(1..))]
    memory_mb: Option<u32>,
    /// How far past a time limit a move may come
    #[arg(long, value_name = "MS", default_value_t = Launch::TOLERANCE_MS)]
    tolerance_ms: u64,
    /// The time for an engine to start and answer START
    #[arg(long, value_name = "MS", default_value_t = Launch::START_UP_MS, value_parser = value_parser!(u64).range(1..))]
    startup_ms: u64,
    /// Start new processes for each game, in place of RESTART
    #[arg(long)]
    fresh: bool,
}

/// What differs between the games, as far as the command line goes.
struct Variant<G> {
    empty: G,
    game: &'static str,
    rule: String,
    size: String,
    opening_stones: u8,
}

/// The sides' names in the game of this name.
pub(super) fn colours(game: &str) -> [&'static str; 2] {
    if game == "connect4" { ["green", "pink"] } else { ["black", "white"] }
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let Board { size, rule, swap2, .. } = arguments.board;
    let given = Assumptions { rule, size };
    if arguments.game == GameName::Gomoku {
        let (size, rule) = (given.gomoku_size(gomoku::Size::default())?, rule.unwrap_or_default());
        let empty = gomoku::Position::new(size, rule);
        let (rule, size) = (rule.to_string(), size.to_string());
        play(arguments, Variant { empty, game: "gomoku", rule, size, opening_stones: 5 })
    } else if rule.is_some() || swap2 {
        Err("--rule and --swap2 are for Gomoku only".into())
    } else {
        let empty = connect4::Position::new(given.connect4_size()?);
        let (rule, size) = ("standard".into(), empty.size().to_string());
        play(arguments, Variant { empty, game: "connect4", rule, size, opening_stones: 6 })
    }
}

fn play<G: Playable + Dialect + OpeningNotation>(
    arguments: &Arguments,
    variant: Variant<G>,
) -> Finish
where
    AnyRecord: From<Record<G>>,
{
    let settings = settings(arguments, &variant)?;
    if settings.memory_mb.is_some() && !sys::process::MEASURES_MEMORY {
        writeln!(
            io::stderr(),
            "warning: engines are told the memory limit, but this system cannot check it"
        )?;
    }
    let stop = StopSignal::default();
    let interrupt = stop.clone();
    ctrlc::set_handler(move || interrupt.raise())?;

    let (folder, concurrency) = (arguments.out.as_deref(), arguments.concurrency.into());
    let contest =
        Match { settings: &settings, empty: variant.empty, folder, concurrency, stop: &stop };
    let mut progress = Progress::new(settings.schedule().games());
    let standings = contest.run(&mut |standings, entry| progress.show(standings, entry))?;
    drop(progress);

    let Settings { game, size, rule, .. } = &settings;
    write!(io::stdout(), "{game} {size} {rule}: {}", table(&standings, colours(game)))?;
    if standings.is_complete() {
        return Ok(ExitCode::SUCCESS);
    }
    let advice = if folder.is_some() { " The same command resumes the match." } else { "" };
    writeln!(io::stderr(), "Interrupted.{advice}")?;
    Ok(INTERRUPTED.into())
}

fn settings<G: OpeningNotation>(
    arguments: &Arguments,
    variant: &Variant<G>,
) -> Result<Settings, Box<dyn Error>> {
    let (board, sprt) = (&arguments.board, arguments.sprt);
    let Limits { turn_ms, match_ms, nodes, depth, memory_mb, tolerance_ms, startup_ms, fresh } =
        arguments.limits;
    let engines = arguments.engines.entrants()?;
    if sprt.is_some() && engines.len() > 2 {
        return Err("--sprt compares exactly two engines".into());
    }
    let openings = match &board.openings {
        Some(path) => OpeningSource::Listed(openings::read(path, &variant.empty)?),
        None if board.swap2 => OpeningSource::Swap2,
        None => {
            OpeningSource::Stones(board.opening_stones.unwrap_or(variant.opening_stones).into())
        }
    };
    let is_unlimited = match_ms.is_none() && nodes.is_none() && depth.is_none();
    Ok(Settings {
        game: variant.game,
        rule: variant.rule.clone(),
        size: variant.size.clone(),
        engines,
        gauntlet: arguments.gauntlet,
        games: arguments.games.unwrap_or(if sprt.is_some() { 100_000 } else { 100 }) as usize,
        sprt,
        shard: arguments.shard,
        openings,
        seed: board.seed,
        max_moves: board.max_moves.map(usize::from),
        turn_ms: turn_ms.or(is_unlimited.then_some(1000)),
        match_ms,
        nodes,
        depth,
        memory_mb,
        tolerance_ms,
        startup_ms,
        fresh,
    })
}
