//! `flagstone review`.

use super::Finish;
use super::games::{Origin, Uses, each_game};
use super::out_file::{EXISTS, write_file};
use super::study::{Options, Printer};
use crate::notation::printable;
use crate::record::formats::{Entry, Format, NOT_WHOLE, Source};
use crate::record::tree::with_tree;
use crate::record::{AnyRecord, AnyTree, FileError, NodeId, Record, with_record};
use crate::study::{REVIEW_NODES, Review, json};
use crate::text::report::page;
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
  flagstone review game.psq --html game.html
  flagstone review run/games.jsonl --game 3
  flagstone review 4453665523")]
#[command(group = clap::ArgGroup::new("output").multiple(true))]
pub(super) struct Arguments {
    /// Files of games, or moves or a link in place of a file; - is standard input
    #[arg(required = true, value_name = "FILE|MOVES")]
    files: Vec<PathBuf>,
    /// Also write the Gomoku games here, with comments and the better lines as variations
    #[arg(long, value_name = "FILE", group = "output")]
    sgf: Option<PathBuf>,
    /// Also write one web page here, with a board to step through, the graph and the comments
    #[arg(long, value_name = "FILE", group = "output")]
    html: Option<PathBuf>,
    /// Replace those files if they exist
    #[arg(long, requires = "output")]
    force: bool,
    #[command(flatten)]
    options: Options,
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let Arguments { files, sgf, html, force, options } = arguments;
    let sources = Source::all(files);
    // Found out only at the end, any of these would waste the whole review.
    for path in sgf.iter().chain(html) {
        let is_page = html.as_ref() == Some(path);
        let cause = match path {
            _ if path.is_dir() => "it is a folder",
            _ if sgf == html => "--sgf and --html need a file each",
            _ if is_page && sources.iter().any(|source| source.file().is(path)) => NOT_WHOLE,
            _ if path.is_file() && !force => EXISTS,
            _ => continue,
        };
        return Err(FileError::new(path, cause).into());
    }
    let (mut printer, mut annotated, mut sections) =
        (Printer::default(), Vec::new(), String::new());
    let visit = |origin: Origin<'_>, game: Entry| {
        let comments = with_tree!(&game.tree, |it| it.comments_to(it.end_of_line(NodeId::ROOT)));
        match (game.record, game.tree) {
            (AnyRecord::Gomoku(record), AnyTree::Gomoku(mut tree)) => {
                let review = review(options, &origin.name(), record, &mut printer)?;
                sections.extend(html.iter().map(|_| page::section(&review, &comments)));
                if sgf.is_some() {
                    tree.annotate(report::remarks(&review))?;
                    let assumptions = options.reading.assumptions();
                    annotated.extend(Format::Sgf.write(&tree.into(), assumptions, None)?.bytes);
                }
            }
            (record, _) => {
                with_record!(record, |record| {
                    let review = review(options, &origin.name(), record, &mut printer)?;
                    sections.extend(html.iter().map(|_| page::section(&review, &comments)));
                });
                if sgf.is_some() {
                    return Ok(Err(
                        "SGF cannot hold a Connect Four game; --json keeps its review".into()
                    ));
                }
            }
        }
        Ok(Ok(()))
    };
    let summary = each_game(&sources, &options.reading, Uses::MainLine, visit);
    if let Some(path) = html.as_ref().filter(|_| !sections.is_empty()) {
        let title = path.file_stem().unwrap_or_default().to_string_lossy();
        write_file(path, page::page(&title, &sections).as_bytes(), *force)?;
    }
    if let Some(path) = sgf.as_ref().filter(|_| !annotated.is_empty()) {
        // After an error, the reviews so far are kept, but no source is known to have been read.
        let unread: Vec<_> = sources.iter().map(Source::file).collect();
        if summary.as_ref().map_or(&unread, |it| &it.incomplete).iter().any(|it| it.is(path)) {
            return Err(FileError::new(path, NOT_WHOLE).into());
        }
        write_file(path, &annotated, *force)?;
    }
    Ok(summary?.status)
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
