//! `flagstone analyze`.

use super::Finish;
use super::games::{Origin, Uses, Visit, each_game};
use super::reporting::{Options, Printer};
use crate::game::GameKind;
use crate::record::formats::{Entry, Source};
use crate::record::{AnyRecord, Record, with_record};
use crate::study::json;
use crate::text::{BoardGame, report};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

const USUAL_NODES: u64 = 2_000_000;

#[derive(clap::Args)]
#[command(after_help = "\
Unless told, it searches 2,000,000 nodes. Connect Four on 7x6 is always solved exactly.

Examples:
  flagstone analyze h8i9h9 --rule renju
  flagstone analyze 4453
  flagstone analyze game.psq --move 20")]
pub(super) struct Arguments {
    /// Moves (h8i9j8 or 4453), a link, `gomoku` or `connect4` for an empty board, or a file of
    /// games; - is standard input
    #[arg(required = true, value_name = "POSITION|FILE")]
    words: Vec<PathBuf>,
    /// The position after this many moves [default: the last]
    #[arg(long = "move", value_name = "N")]
    after: Option<usize>,
    /// How many of the best moves to show [default: 3, or every column]
    #[arg(long, value_name = "N")]
    lines: Option<NonZeroUsize>,
    #[command(flatten)]
    options: Options,
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let (options, mut printer) = (&arguments.options, Printer::default());
    let mut analyse = |source: &str, any: AnyRecord| {
        with_record!(any, |record| analyse(arguments, source, &record, &mut printer))
    };
    if let [word] = &arguments.words[..]
        && let Some(kind) = empty_board(word)
    {
        analyse(&word.to_string_lossy(), options.reading.assumptions().new_game(kind)?)??;
        return Ok(ExitCode::SUCCESS);
    }
    let visit = |origin: Origin<'_>, game: Entry| analyse(&origin.name(), game.record);
    Ok(each_game(&Source::all(&arguments.words), &options.reading, Uses::MainLine, visit)?.status)
}

/// The game whose empty board a word stands for, unless a file has that name.
pub(super) fn empty_board(word: &Path) -> Option<GameKind> {
    match word.to_str().filter(|_| !word.is_file())?.to_ascii_lowercase().as_str() {
        "gomoku" => Some(GameKind::Gomoku),
        // `start` is what `solve` calls it.
        "connect4" | "start" => Some(GameKind::Connect4),
        _ => None,
    }
}

fn analyse<G: BoardGame>(
    arguments: &Arguments,
    source: &str,
    record: &Record<G>,
    printer: &mut Printer,
) -> Visit {
    let played = record.moves().len();
    let after = arguments.after.unwrap_or(played);
    if after > played {
        return Ok(Err(format!("there is no move {after}: the last is {played}")));
    }
    let position = record.position_after(after);
    let spinner = ProgressBar::new_spinner()
        .with_style(ProgressStyle::with_template("{spinner} {elapsed}: searching")?);
    spinner.enable_steady_tick(Duration::from_millis(120));
    let count = arguments.lines.map_or(G::USUAL_LINES, NonZeroUsize::get);
    let analysis = arguments.options.analyser(USUAL_NODES).analyse(&position, count);
    let is_timed = arguments.options.is_timed();
    spinner.finish_and_clear();
    if arguments.options.json {
        io::stdout()
            .write_all(json::analysis(source, &position, &analysis, is_timed).as_bytes())?;
    } else {
        let heading =
            if after < played { &format!("{source}, after move {after}") } else { source };
        printer.print(heading, &report::analysis(&position, &analysis, is_timed))?;
    }
    Ok(Ok(()))
}
