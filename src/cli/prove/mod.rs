//! `flagstone prove`: its options, and the positions that they name.

mod progress;
mod report;

use super::Finish;
use super::analyze::empty_board;
use super::games::{FileOptions, Origin, Uses, Visit, each_game, warn};
use super::lab::Claim;
use super::out_file::{EXISTS, write_file};
use crate::game::{Game, GameKind, Side};
use crate::gomoku::proof::{Answer, Budget, Goal, Kind, Proof, Prover, check};
use crate::gomoku::{BLACK, Point, Position, WHITE};
use crate::record::formats::{Entry, Format, Source};
use crate::record::tree::Board;
use crate::record::{AnyRecord, Assumptions, FileError};
use crate::study::proof_file;
use progress::Checkpoint;
use report::{List, Report};
use std::error::Error;
use std::io::{self, Write};
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, clap::ValueEnum)]
enum Colour {
    Black,
    White,
}

#[derive(clap::Args)]
#[allow(clippy::struct_excessive_bools, reason = "each is a flag of the command line")]
#[command(after_help = "\
Unless told, it searches until it has the answer, or until Ctrl-C.

Examples:
  flagstone prove problems.sgf --vcf --rule renju
  flagstone prove game.psq --move 20 --vct --time-ms 10s --out proof.sgf
  flagstone prove --black h8i8j8 --white h9i9 --to-move white --vcf --defend")]
pub(super) struct Arguments {
    /// Moves (h8i9j8), a link, `gomoku` for an empty board, or a file of games; - is standard input
    #[arg(value_name = "POSITION|FILE", required_unless_present_any = ["black", "white"])]
    #[arg(conflicts_with_all = ["black", "white", "to_move"])]
    words: Vec<PathBuf>,
    /// The position after this many moves [default: the last]
    #[arg(long = "move", value_name = "N")]
    after: Option<usize>,
    /// Black's stones in a composed position, such as "h8 i9"
    #[arg(long, value_name = "POINTS")]
    black: Option<String>,
    /// White's stones in a composed position
    #[arg(long, value_name = "POINTS")]
    white: Option<String>,
    /// Who moves in a composed position [default: white if black has more stones]
    #[arg(long, value_name = "COLOUR", ignore_case = true)]
    to_move: Option<Colour>,
    /// Win by fours alone
    #[arg(long, conflicts_with = "vct")]
    vcf: bool,
    /// Win by fours, and by moves that threaten a win by fours
    #[arg(long)]
    vct: bool,
    /// Find the fastest win
    #[arg(long)]
    shortest: bool,
    /// List every first move that wins
    #[arg(long, conflicts_with = "defend")]
    all: bool,
    /// List every move that stops the opponent's win
    #[arg(long)]
    defend: bool,
    /// Give up on a position after this many milliseconds, or after a time such as 10s
    #[arg(long, value_name = "MS", value_parser = crate::notation::duration::millis(1..=u64::MAX))]
    time_ms: Option<u64>,
    /// Give up on a position after this many nodes
    #[arg(long, value_name = "N")]
    nodes: Option<NonZeroU64>,
    /// The threads to use. With one, the result is the same on every run
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// The size of the transposition table, in MiB
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = clap::value_parser!(u32).range(1..=1 << 20))]
    hash_mb: u32,
    /// Write the proofs to this SGF file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "out")]
    force: bool,
    /// Save the search of one position in this file, and go on from there if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: FileOptions,
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let sources =
        if arguments.words.is_empty() { Vec::new() } else { Source::all(&arguments.words) };
    let _claims = arguments.claim_files(&sources)?;
    // A second Ctrl-C ends the program even while it waits for input.
    ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Relaxed) {
            std::process::exit(130);
        }
    })?;
    let mut proofs = Vec::new();
    let finish = match arguments.given_position()? {
        Some(position) => {
            arguments.solve(&position.to_string(), &position, &mut proofs)??;
            Ok(ExitCode::SUCCESS)
        }
        None => each_game(
            &sources,
            &arguments.reading,
            Uses::MainLine,
            |origin: Origin, game: Entry| {
                if origin.number.is_some()
                    && arguments.checkpoint.is_some()
                    && !arguments.reading.takes_one()
                {
                    return Err("--checkpoint is for one position; --game chooses it".into());
                }
                match arguments.position_in(&game.record) {
                    Ok(position) => arguments.solve(&origin.name(), &position, &mut proofs),
                    Err(cause) => Ok(Err(cause)),
                }
            },
        )
        .map(|summary| summary.status),
    };
    // The proofs that were found are kept, even if a later position ended the run.
    match &arguments.out {
        Some(out) if proofs.is_empty() => {
            warn(FileError::new(out, "not written: no win was proven"));
        }
        Some(out) => write_file(out, &proofs, arguments.force)?,
        None => {}
    }
    finish
}

impl Arguments {
    /// Finds out before the search whether its results can be kept.
    fn claim_files(&self, sources: &[Source]) -> Result<Vec<Claim>, FileError> {
        if let Some(out) = &self.out {
            let refusal = match () {
                () if Format::of_extension(out) != Some(Format::Sgf) => {
                    Some("a proof needs a name that ends in .sgf")
                }
                () if sources.iter().any(|source| source.file().is(out)) => {
                    Some("the positions are read from it; choose another name")
                }
                () if self.checkpoint.as_ref() == Some(out) => Some("it is the checkpoint too"),
                () if out.is_dir() => Some("it is a folder"),
                () => (out.exists() && !self.force).then_some(EXISTS),
            };
            refusal.map_or(Ok(()), |cause| Err(FileError::new(out, cause)))?;
        }
        self.out.iter().chain(&self.checkpoint).map(|path| Claim::new(path)).collect()
    }

    /// The composed position or the empty board, if the command line names no game.
    fn given_position(&self) -> Result<Option<Position>, Box<dyn Error>> {
        let kind = match &self.words[..] {
            [] => Some(GameKind::Gomoku),
            [word] => empty_board(word),
            _ => None,
        };
        let Some(kind) = kind else { return Ok(None) };
        let board = self.position_in(&self.reading.assumptions().new_game(kind)?)?;
        let mut stones = Vec::new();
        for (name, list, side) in [("black", &self.black, BLACK), ("white", &self.white, WHITE)] {
            let points = Point::parse_list(list.as_deref().unwrap_or_default());
            let points = points.map_err(|cause| format!("--{name}: {cause}"))?;
            stones.extend(points.into_iter().map(|point| (point, side)));
        }
        let black_leads = 2 * stones.iter().filter(|stone| stone.1 == BLACK).count() > stones.len();
        let mover = self.to_move.map_or(usize::from(black_leads), |colour| colour as usize);
        Ok(Some(board.set_up(stones, Side::BOTH[mover])?))
    }

    fn position_in(&self, record: &AnyRecord) -> Result<Position, String> {
        let AnyRecord::Gomoku(record) = record else {
            return Err("this is Connect Four, which `flagstone solve` solves".into());
        };
        match (self.after, record.moves().len()) {
            (Some(after), played) if after > played => {
                Err(format!("there is no move {after}: the last is {played}"))
            }
            (after, played) => Ok(record.position_after(after.unwrap_or(played))),
        }
    }

    fn kind(&self) -> Kind {
        match (self.vcf, self.vct) {
            (true, _) => Kind::Vcf,
            (_, true) => Kind::Vct,
            _ => Kind::Any,
        }
    }

    /// Prints the answer for one position, and adds any proof to the SGF text in `proofs`.
    fn solve(&self, source: &str, position: &Position, proofs: &mut Vec<u8>) -> Visit {
        if position.outcome().is_some() {
            return Ok(Err("the game is over; --move N names an earlier position".into()));
        }
        let started = Instant::now();
        let budget = Budget {
            nodes: self.nodes.map_or(u64::MAX, NonZeroU64::get),
            deadline: self.time_ms.and_then(|ms| started.checked_add(Duration::from_millis(ms))),
            interrupted: &INTERRUPTED,
        };
        let prover =
            Prover::new((self.hash_mb as usize).saturating_mul(1 << 20), self.threads, budget)
                .ok_or("there is not enough memory for the table; --hash-mb makes it smaller")?;
        let checkpoint =
            self.checkpoint.as_deref().map(|path| Checkpoint::resume(path, position, &prover));
        let report = progress::watch(&prover, checkpoint.transpose()?.as_ref(), || {
            self.ask(&prover, position)
        });
        let time = started.elapsed();
        if let (Answer::Win(proof, _), Some(_)) = (&report.answer, &self.out) {
            proofs.extend(checked_sgf(proof)?);
        }
        let text = if self.json { report.json(source, time) } else { report.text(source) };
        io::stdout().write_all(text.as_bytes())?;
        if INTERRUPTED.load(Relaxed) {
            return Err("interrupted".into());
        }
        Ok(Ok(()))
    }

    fn ask(&self, prover: &Prover, position: &Position) -> Report {
        let threatened = self.defend.then(|| position.after_pass().expect("the game is not over"));
        let (start, goal) = (threatened.as_ref().unwrap_or(position), Goal::new(self.kind()));
        let (answer, is_shortest) = if self.shortest {
            let (answer, is_shortest) = prover.shortest(start, goal);
            (answer, Some(is_shortest))
        } else {
            (prover.prove(start, goal), None)
        };
        let list = match answer {
            Answer::Win(..) if self.defend => Some(List::Defences(prover.defences(position, goal))),
            Answer::Win(_, moves) if self.all => {
                let goal = if self.shortest { goal.within(moves) } else { goal };
                Some(List::Wins(prover.winning_moves(position, goal)))
            }
            _ => None,
        };
        let (kind, attacker) = (self.kind(), start.side_to_move());
        Report { kind, attacker, answer, is_shortest, list, nodes: prover.nodes() }
    }
}

/// A proof as SGF. None is written that `verify` would refuse.
fn checked_sgf(proof: &Proof) -> Result<Vec<u8>, Box<dyn Error>> {
    check(proof).map_err(|flaw| format!("the proof fails its check, which is a bug: {flaw}"))?;
    let tree = proof_file::to_tree(proof)?.into();
    Ok(Format::Sgf.write(&tree, Assumptions::default(), None)?.bytes)
}
