//! `flagstone review`.

use super::Finish;
use super::games::{Origin, Uses, Visit, each_game};
use super::out_file::{EXISTS, write_file};
use super::play::FrontEnd;
use super::reporting::{Options, Printer};
use crate::notation::printable;
use crate::record::formats::{Entry, Format, NOT_WHOLE, Source};
use crate::record::{AnyRecord, AnyTree, FileError, NodeId, Record, Tree};
use crate::study::{REVIEW_NODES, Review, json};
use crate::text::report::page;
use crate::text::study::{Settings, Study, Subject};
use crate::text::{BoardGame, Home, report};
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
    /// Then open the last game on the study board, with the same comments and variations
    #[arg(long, conflicts_with = "json")]
    study: bool,
    #[command(flatten)]
    options: Options,
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let Arguments { files, sgf, html, force, study, options } = arguments;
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
    let mut run = Run {
        arguments,
        printer: Printer::default(),
        sgf: Vec::new(),
        html: String::new(),
        last: None,
    };
    let visit = |origin: Origin<'_>, game: Entry| match (game.record, game.tree) {
        (AnyRecord::Gomoku(record), AnyTree::Gomoku(tree)) => run.add(origin, record, tree),
        (AnyRecord::Connect4(record), AnyTree::Connect4(tree)) => run.add(origin, record, tree),
        _ => unreachable!("a record is of its tree's game"),
    };
    let summary = each_game(&sources, &options.reading, Uses::MainLine, visit);
    let Run { sgf: annotated, html: sections, last, .. } = run;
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
    let status = summary?.status;
    if let Some(subject) = last.filter(|_| *study) {
        let mut settings = Settings::new(&Home::find());
        settings.network.clone_from(&options.network.network);
        FrontEnd::default().study(Study::with_usual_database(settings, subject)?)?;
    }
    Ok(status)
}

/// What the reviews so far have made.
struct Run<'a> {
    arguments: &'a Arguments,
    printer: Printer,
    sgf: Vec<u8>,
    html: String,
    /// The last game, at its first turning point.
    last: Option<Subject>,
}

impl Run<'_> {
    fn add<G: BoardGame>(
        &mut self,
        origin: Origin<'_>,
        record: Record<G>,
        mut tree: Tree<G>,
    ) -> Visit {
        let Arguments { sgf, html, options, .. } = self.arguments;
        let review = review(options, &origin.name(), record, &mut self.printer)?;
        if html.is_some() {
            self.html += &page::section(&review, &tree.comments_to(tree.end_of_line(NodeId::ROOT)));
        }
        tree.annotate(report::remarks(&review))?;
        let moves = review.stages.iter().take_while(|stage| stage.marks.is_empty()).count() + 1;
        let tree = tree.into_any();
        if sgf.is_some() && G::HAS_GRAVITY {
            return Ok(Err("SGF cannot hold a Connect Four game; --json keeps its review".into()));
        } else if sgf.is_some() {
            self.sgf.extend(Format::Sgf.write(&tree, options.reading.assumptions(), None)?.bytes);
        }
        self.last = Some(Subject::Tree { tree: Box::new(tree), name: "review".into(), moves });
        Ok(Ok(()))
    }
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
