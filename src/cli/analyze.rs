//! `flagstone analyze`.

use super::Finish;
use super::games::{Visit, each_game};
use super::study::{Options, Printer};
use crate::game::GameKind;
use crate::record::formats::typed_game;
use crate::record::{AnyRecord, Assumptions, Record, with_record};
use crate::study::json;
use crate::text::{BoardGame, report};
use indicatif::{ProgressBar, ProgressStyle};
use std::error::Error;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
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
    /// Moves (h8i9j8 or 4453), `gomoku` or `connect4` for an empty board, or a file of games; - is
    /// standard input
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
    let mut analyse = |source: &str, any| {
        with_record!(any, |record| analyse(arguments, source, &record, &mut printer))
    };
    let assumptions = options.board.assumptions();
    let Some(typed) = as_position(&arguments.words) else {
        let visit = |source: super::games::Source<'_>, record| analyse(&source.name(), record);
        return each_game(&arguments.words, assumptions, options.only_game(), visit);
    };
    analyse(&typed, typed_position(&typed, assumptions)?)??;
    Ok(ExitCode::SUCCESS)
}

/// The words as one position, unless they name files or look as if they were meant to.
fn as_position(words: &[PathBuf]) -> Option<String> {
    let typed = words.iter().map(|word| {
        let text = word.to_str().filter(|&text| text != "-" && !text.contains(['.', '/', '\\']));
        text.filter(|_| !word.is_file())
    });
    Some(typed.collect::<Option<Vec<_>>>()?.join(" "))
}

fn typed_position(text: &str, assumptions: Assumptions) -> Result<AnyRecord, Box<dyn Error>> {
    Ok(match text.to_ascii_lowercase().as_str() {
        "gomoku" => assumptions.new_game(GameKind::Gomoku)?,
        // `start` is what `solve` calls it.
        "connect4" | "start" => assumptions.new_game(GameKind::Connect4)?,
        _ => typed_game(text, assumptions)
            .map_err(|cause| format!("{text:.40?} is neither a file nor a position: {cause}"))?,
    })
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
    let lines = arguments.options.analyser(USUAL_NODES).analyse(&position, count);
    spinner.finish_and_clear();
    if arguments.options.json {
        io::stdout().write_all(json::analysis(source, &position, &lines).as_bytes())?;
    } else {
        let heading =
            if after < played { &format!("{source}, after move {after}") } else { source };
        printer.print(heading, &report::analysis(&position, &lines))?;
    }
    Ok(Ok(()))
}
