//! `flagstone review`.

use super::Finish;
use super::convert::{EXISTS, write_file};
use super::games::each_game;
use super::study::{Options, Printer};
use crate::notation::printable;
use crate::record::formats::annotated_sgf;
use crate::record::{AnyRecord, FileError, Record};
use crate::study::{REVIEW_NODES, Review, json};
use crate::text::{BoardGame, report};
use indicatif::{ProgressBar, ProgressStyle};
use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "\
Unless told, it searches 100,000 nodes a move. Connect Four on 7x6 is always solved exactly.

Examples:
  flagstone review game.psq --sgf reviewed.sgf
  flagstone review run/games.jsonl --game 3
  echo 4453665523 | flagstone review -")]
pub(super) struct Arguments {
    /// Games as .psq, .rec, SGF, games.jsonl or lists of moves; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also write the Gomoku games here, with comments and the better lines as variations
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "sgf")]
    force: bool,
    #[command(flatten)]
    options: Options,
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let Arguments { files, sgf, force, options } = arguments;
    // Found out only at the end, either would waste the whole review.
    match sgf {
        Some(path) if path.is_dir() => return Err(FileError::new(path, "it is a folder").into()),
        Some(path) if path.is_file() && !force => return Err(FileError::new(path, EXISTS).into()),
        _ => {}
    }
    let (mut printer, mut annotated) = (Printer::default(), String::new());
    let status =
        each_game(files, options.board.assumptions(), options.only_game(), |source, record| {
            match record {
                AnyRecord::Gomoku(record) => {
                    let review = review(options, &source.name(), record, &mut printer)?;
                    if sgf.is_some() {
                        annotated += &annotated_sgf(&review.record, &report::remarks(&review));
                    }
                }
                AnyRecord::Connect4(record) => {
                    review(options, &source.name(), record, &mut printer)?;
                    if sgf.is_some() {
                        return Ok(Err(
                            "SGF cannot hold a Connect Four game; --json keeps its review".into(),
                        ));
                    }
                }
            }
            Ok(Ok(()))
        });
    if let Some(path) = sgf.as_ref().filter(|_| !annotated.is_empty()) {
        write_file(path, &annotated, *force)?;
    }
    status
}

fn review<G: BoardGame>(
    options: &Options,
    source: &str,
    record: Record<G>,
    printer: &mut Printer,
) -> Result<Review<G>, Box<dyn Error>> {
    let style = ProgressStyle::with_template("[{bar:24}] {pos}/{len} positions  {wide_msg}")?;
    let bar =
        ProgressBar::new(record.moves().len() as u64 + 1).with_style(style.progress_chars("=> "));
    bar.set_message(printable(source).into_owned());
    let analyser = &mut options.analyser(REVIEW_NODES);
    let review = Review::of(record, analyser, &mut |done| bar.set_position(done as u64));
    bar.finish_and_clear();
    let review = review.ok_or("the review was stopped")?;
    if options.json {
        io::stdout().write_all(json::review(source, &review).as_bytes())?;
    } else {
        printer.print(source, &report::review(&review))?;
    }
    Ok(review)
}
