//! `flagstone convert`.

mod database;
mod output;
mod target;

use self::output::Output;
use self::target::Target;
use super::Finish;
use super::games::{FileOptions, Origin, Uses, Visit, each_game, warn};
use crate::notation::printable;
use crate::record::formats::{Entry, Format, Part, Parts, Source};
use crate::record::tree::{Board, Merger, Symmetry, with_tree};
use crate::record::{AnyTree, NodeId, PartOf, Tree};
use crate::storage::text::encoding_named;
use crate::study::diagram;
use crate::{connect4, gomoku};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use encoding_rs::Encoding;
use std::error::Error;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "\
It reads SGF, .lib, .db, .pos, .psq, .rec, .sav, RenjuNet's XML, PlayOK's text, JSON, lists and links.

Examples:
  flagstone convert openings.lib --out openings.sgf
  flagstone convert \"1. h8 i9 2. j8\" --out game.psq
  flagstone convert renjunet.rif --merge --symmetric --out games.lib
  flagstone convert mine.db theirs.db openings.lib --out all.db
  flagstone convert game.psq --out game.svg")]
#[allow(clippy::struct_excessive_bools, reason = "each is a flag")]
pub(super) struct Arguments {
    /// Files of games, or moves or a link in place of a file; - is standard input
    #[arg(required = true, value_name = "FILE|MOVES")]
    words: Vec<PathBuf>,
    /// The format to write [default: by the extension of --out, or else moves]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Target>,
    /// A file for all the games, or a folder for one file each [default: standard output]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
    /// Join all the games and libraries into one tree
    #[arg(long)]
    merge: bool,
    /// In merging, let a position match its rotations and mirror images
    #[arg(long, requires = "merge")]
    symmetric: bool,
    /// Exchange left and right
    #[arg(long)]
    mirror: bool,
    /// Turn the board clockwise, after any --mirror
    #[arg(long, value_name = "DEGREES", value_parser = PossibleValuesParser::new(["90", "180", "270"]).try_map(|it| it.parse::<u16>()))]
    rotate: Option<u16>,
    /// The encoding of the text in a .lib that is written [default: the source's]
    #[arg(long, value_name = "NAME", value_parser = encoding_named)]
    lib_encoding: Option<&'static Encoding>,
    #[command(flatten)]
    reading: FileOptions,
}

impl Arguments {
    fn target(&self) -> Target {
        let file = self.out.as_deref().filter(|path| !path.is_dir());
        let format = self.to.or_else(|| Target::of_extension(file?));
        if let Some(path) = file.filter(|path| format.is_none() && path.extension().is_some()) {
            let (name, all) = (path.to_string_lossy(), Format::extensions());
            warn(format!(
                "{} gets a list of moves: only {all}, .db, .svg name a format",
                printable(&name)
            ));
        }
        format.unwrap_or(Target::Games(Format::Moves))
    }
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let (sources, format) = (Source::all(&arguments.words), arguments.target());
    if format == Target::Database {
        return database::run(arguments, &sources);
    }
    let mut run = Run {
        arguments,
        format,
        output: Output::new(arguments, format, &sources)?,
        merged: Default::default(),
        left_out: Parts::default(),
        has_shortened_target: false,
        has_turned_text: false,
        needs_code_page: false,
    };
    let add = |origin: Origin<'_>, game| run.add(origin, game);
    let summary = each_game(&sources, &arguments.reading, Uses::Tree, add)?;
    run.finish(&summary.incomplete)?;
    Ok(summary.status)
}

struct Run<'a> {
    arguments: &'a Arguments,
    format: Target,
    output: Output<'a>,
    /// With `--merge`, the tree so far, of whichever game came first.
    merged: (Option<Merger<gomoku::Position>>, Option<Merger<connect4::Position>>),
    left_out: Parts,
    /// Whether something was left out of a source that is also the file to write.
    has_shortened_target: bool,
    has_turned_text: bool,
    needs_code_page: bool,
}

impl Run<'_> {
    fn add(&mut self, origin: Origin<'_>, game: Entry) -> Visit {
        let Entry { mut tree, is_whole, has_other_fields, .. } = game;
        if let Err(cause) = with_tree!(&mut tree, |tree| self.transform(tree)) {
            return Ok(Err(cause));
        }
        self.left_out.add(Part::OtherFields, usize::from(has_other_fields));
        let assumptions = self.arguments.reading.assumptions();
        let fits =
            |format: Format| with_tree!(&tree, |it| format.left_out(it, assumptions).is_empty());
        // Only a file that is to replace itself needs its own account of what it would lose.
        let is_target = self.output.replaces(origin.source);
        if is_target && !matches!(self.format, Target::Games(format) if fits(format)) {
            self.has_shortened_target = true;
        }
        if !self.arguments.merge {
            return self.write(Some(origin), &tree, is_whole);
        }
        let symmetric = self.arguments.symmetric;
        let forgotten = match (tree, &mut self.merged) {
            (AnyTree::Gomoku(tree), (merger, None)) => merge(merger, tree, symmetric),
            (AnyTree::Connect4(tree), (None, merger)) => merge(merger, tree, symmetric),
            _ => Err("Gomoku and Connect Four cannot be merged".into()),
        };
        Ok(forgotten.map(|parts| {
            self.has_shortened_target |= is_target && !parts.is_empty();
            self.left_out.add_all(&parts);
        }))
    }

    fn transform<G: Board>(&mut self, tree: &mut Tree<G>) -> Result<(), String> {
        let mirror = self.arguments.mirror.then_some(Symmetry::MIRROR);
        let rotation = self.arguments.rotate.map(|degrees| Symmetry::rotation(degrees / 90));
        if mirror.or(rotation).is_some() || self.arguments.symmetric {
            self.has_turned_text |= Parts::of(tree).has(Part::Comment);
        }
        mirror.into_iter().chain(rotation).try_for_each(|symmetry| tree.transform(symmetry))
    }

    fn write(&mut self, origin: Option<Origin<'_>>, tree: &AnyTree, is_whole: bool) -> Visit {
        let Arguments { reading, lib_encoding, .. } = self.arguments;
        let Target::Games(format) = self.format else {
            let picture = with_tree!(tree, |tree| {
                self.left_out.add_all(&Parts::of(tree).only(Part::Variation));
                diagram::svg(tree, tree.end_of_line(NodeId::ROOT))
            });
            return self.output.add(origin, picture.into(), false).map(Ok);
        };
        let written = match format.write(tree, reading.assumptions(), *lib_encoding) {
            Ok(written) => written,
            Err(cause) => return Ok(Err(cause)),
        };
        self.left_out.add_all(&written.left_out);
        self.needs_code_page |= written.needs_code_page;
        self.output.add(origin, written.bytes, is_whole && written.left_out.is_empty()).map(Ok)
    }

    /// `incomplete` has the files that were not read whole.
    fn finish(mut self, incomplete: &[PartOf]) -> Result<(), Box<dyn Error>> {
        let (gomoku, connect4) = std::mem::take(&mut self.merged);
        let merged = gomoku.map(|it| it.finish().into()).or(connect4.map(|it| it.finish().into()));
        if let Some(tree) = merged {
            self.write(None, &tree, false)??;
        }
        if !self.left_out.is_empty() {
            warn(format!("left out: {}", self.left_out));
        }
        self.output.finish(incomplete, self.has_shortened_target)?;
        if self.has_turned_text {
            warn("where a comment names a point, that is not turned with the board");
        }
        if self.needs_code_page {
            warn("the text is in UTF-8, which RenLib garbles; --lib-encoding names a code page");
        }
        Ok(())
    }
}

/// Adds a tree to the merged one, and returns what had to be left out. A library that comes first
/// keeps its own details, but those of single games have no place in the result.
fn merge<G: Board>(
    so_far: &mut Option<Merger<G>>,
    mut tree: Tree<G>,
    symmetric: bool,
) -> Result<Parts, String> {
    let before = Parts::of(&tree);
    if so_far.is_some() || !tree.has_variations() {
        tree.forget_the_game();
    }
    let mut forgotten = before.less(&Parts::of(&tree));
    let merger = so_far.get_or_insert_with(|| Merger::like(&tree, symmetric));
    let has_other_rule = tree.board().gomoku_rule() != merger.tree().board().gomoku_rule();
    forgotten.add(Part::Rule, usize::from(has_other_rule));
    merger.add(&tree).map(|()| forgotten)
}
