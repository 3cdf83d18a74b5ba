//! `flagstone match`.

mod engines;
mod progress;

use self::engines::Engines;
use self::progress::Progress;
use super::Finish;
use super::board::BoardOptions;
use crate::arena::adjudication::{Adjudication, QuietStretch};
use crate::arena::json;
use crate::arena::limits::MatchLimits;
use crate::arena::openings::OpeningSource;
use crate::arena::runner::Match;
use crate::arena::settings::MatchSettings;
use crate::arena::sprt::Sprt;
use crate::arena::table::table;
use crate::game::GameKind;
use crate::gomoku::Rule;
use crate::gomoku::opening::OpeningRule;
use crate::player::external::check_rule;
use crate::player::{Playable, PlayerConfig};
use crate::record::with_record;
use crate::run::{Fingerprints, Shard};
use crate::search::StopSignal;
use crate::sys;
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
    /// Keep the games in DIR/games.jsonl; the same command resumes the match, and more --games extend it
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Go on with the match in DIR even if an engine is another build now
    #[arg(long, requires = "out")]
    allow_rebuilt: bool,
    /// Keep all that the engines say and are told, in a file for each game
    #[arg(long, value_name = "DIR")]
    log: Option<PathBuf>,
    /// Print the table as one line of JSON
    #[arg(long)]
    json: bool,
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
    #[command(flatten)]
    openings: OpeningOptions,
    #[command(flatten, next_help_heading = "Ending games early")]
    endings: EndingOptions,
    #[command(flatten, next_help_heading = "Limits (MS is milliseconds, or a time such as 10s)")]
    limits: MatchLimits,
}

#[derive(clap::Args)]
struct OpeningOptions {
    /// Openings, one a line: h8i9j8, offsets such as "0,0, 1,-1", or columns [default: generated]
    #[arg(long, value_name = "FILE", group = "opening")]
    openings: Option<PathBuf>,
    /// Take the file's openings in an order that --seed decides
    #[arg(long, requires = "openings", conflicts_with_all = ["opening_stones", "opening_rule", "swap2"])]
    shuffle: bool,
    /// The stones in a generated opening; 0 is the empty board [default: 5, or 6 in Connect Four]
    #[arg(long, value_name = "N", group = "opening", value_parser = value_parser!(u8).range(..=30))]
    opening_stones: Option<u8>,
    /// Let the engines open by pro, long-pro, swap1, swap, swap2, rif, yamaguchi, soosyrv-8 or
    /// taraguchi-10. The last four imply --rule renju
    #[arg(long, value_name = "NAME", group = "opening")]
    opening_rule: Option<OpeningRule>,
    /// Short for --opening-rule swap2
    #[arg(long, group = "opening")]
    swap2: bool,
    /// Decides the generated openings and the built-in players' choices
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl OpeningOptions {
    fn rule(&self) -> Option<OpeningRule> {
        self.opening_rule.or(self.swap2.then_some(OpeningRule::Swap2))
    }
}

#[derive(clap::Args)]
struct EndingOptions {
    /// Call a game drawn when the board has this many stones
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    max_moves: Option<u16>,
    /// In renju, let an engine pass. Two passes in a row draw
    #[arg(long)]
    allow_pass: bool,
    /// Both of the next two, with 80,20,50 for a draw
    #[arg(long)]
    adjudicate: bool,
    /// End a game once both engines report the same forced result
    #[arg(long)]
    adjudicate_forced: bool,
    /// Call a game of at least STONES drawn once the last MOVES all scored within SCORE of zero
    #[arg(long, value_name = "STONES,MOVES,SCORE")]
    adjudicate_draws: Option<QuietStretch>,
}

impl EndingOptions {
    fn adjudication(&self) -> Option<Adjudication> {
        let forced = self.adjudicate || self.adjudicate_forced;
        let draws = self.adjudicate_draws.or(self.adjudicate.then(QuietStretch::default));
        (forced || draws.is_some()).then_some(Adjudication { forced, draws })
    }
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let rule = arguments.openings.rule();
    if arguments.game != GameKind::Gomoku && rule.is_some() {
        return Err("--opening-rule and --swap2 are for Gomoku only".into());
    }
    let empty =
        arguments.board.new_game_under(arguments.game, rule.and_then(OpeningRule::implied_rule))?;
    with_record!(empty, |empty| play(arguments, empty.position()))
}

fn play<G: Playable>(arguments: &Arguments, empty: &G) -> Finish {
    let mut settings = settings(arguments, empty)?;
    let (folder, log) = (arguments.out.as_deref(), arguments.log.as_deref());
    let carry_on = |folder| settings.carry_on(folder, arguments.allow_rebuilt);
    let amendable = &folder.map(carry_on).transpose()?.unwrap_or_default();
    if settings.limits.memory_mb.is_some() && !sys::process::MEASURES_MEMORY {
        let warning = "engines are told the memory limit, but this system cannot check it";
        writeln!(io::stderr(), "warning: {warning}")?;
    }
    let stop = StopSignal::default();
    let interrupt = stop.clone();
    ctrlc::set_handler(move || interrupt.raise())?;

    let concurrency = arguments.concurrency.into();
    let contest =
        Match { settings: &settings, empty, folder, amendable, log, concurrency, stop: &stop };
    let mut progress = Progress::new(settings.schedule().games);
    let standings = contest.run(&mut |standings, event| progress.show(standings, event))?;
    drop(progress);

    let MatchSettings { game, size, rule, .. } = &settings;
    if arguments.json {
        write!(io::stdout(), "{}", json::report(&standings, *game, size, rule))?;
    } else {
        write!(io::stdout(), "{game} {size} {rule}: {}", table(&standings, game.colours()))?;
    }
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
    let (league, sprt) = (arguments.board.preset, arguments.sprt);
    let limits = arguments.limits.settled(league);
    let (opening_rule, allow_pass) = (arguments.openings.rule(), arguments.endings.allow_pass);
    if let Some((rule, board)) = opening_rule.zip(empty.as_gomoku()) {
        rule.check(board.size(), board.rule())?;
    }
    if allow_pass && empty.as_gomoku().is_none_or(|board| board.rule() != Rule::Renju) {
        return Err("--allow-pass is for renju only".into());
    }
    let mut engines = arguments.engines.entrants()?;
    for entrant in &mut engines {
        if entrant.odds.is_some() && !limits.can_be_scaled() {
            return Err("--odds multiplies times and nodes, and this match has neither".into());
        } else if entrant.opening_by.is_some() && opening_rule.is_none() {
            return Err("--opening-by needs --opening-rule".into());
        } else if let PlayerConfig::Program(launch) = &mut entrant.config {
            limits.apply_to(launch, entrant.odds);
            launch.may_pass = allow_pass;
            let own_steps = opening_rule.filter(|_| entrant.opening_by.is_none());
            own_steps.map_or(Ok(()), check_rule).map_err(|cause| {
                format!(
                    "{}: {cause}; with --opening-by engine, Flagstone takes its steps",
                    entrant.name
                )
            })?;
        }
    }
    if sprt.is_some() && engines.len() > 2 {
        return Err("--sprt compares exactly two engines".into());
    }
    let options = &arguments.openings;
    let mut openings = match (&options.openings, opening_rule) {
        (Some(path), _) => OpeningSource::read(path, empty, super::games::warn)?,
        (_, Some(rule)) => OpeningSource::Rule(rule),
        _ => OpeningSource::Stones(options.opening_stones.unwrap_or(G::OPENING_STONES).into()),
    };
    if options.shuffle {
        openings.shuffle(options.seed);
    }
    let max_moves = arguments.endings.max_moves.or(league.and_then(|league| league.max_moves));
    let (max_moves, stones) = (max_moves.map(usize::from), openings.most_stones());
    if let Some(limit) = max_moves.filter(|&limit| limit <= stones) {
        let cause = format!("--max-moves {limit} counts an opening's {stones} stones too");
        return Err(format!("{cause}, and so leaves no move to play").into());
    }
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
        seed: options.seed,
        max_moves,
        allow_pass: allow_pass.then_some(true),
        limits,
        adjudicate: arguments.endings.adjudication(),
        split_rounds: None,
        fingerprints: Fingerprints::default(),
    })
}
