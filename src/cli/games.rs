//! Reads the games that a command line names, and reports each fault as it comes.

use crate::gomoku::Rule;
use crate::notation;
use crate::record::formats::{Entry, Source};
use crate::record::{Assumptions, FileError, PartOf};
use crate::storage::text::encoding_named;
use encoding_rs::Encoding;
use std::collections::HashSet;
use std::error::Error;
use std::fmt::Display;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;

/// A file with this many faults and no game is something else altogether.
const MOST_ERRORS_BEFORE_A_GAME: usize = 10;
/// A database may raise a doubt with every game. This many different ones are told for a file.
const MOST_DOUBTS: usize = 20;

/// How a file of games is read.
#[derive(clap::Args)]
pub(super) struct FileOptions {
    /// Take only this game of a file, counted from 1
    #[arg(long, value_name = "N")]
    game: Option<NonZeroUsize>,
    /// The rule, where a file has none: freestyle, standard, renju, caro or standard-caro
    #[arg(long)]
    rule: Option<Rule>,
    /// The board, where a file has none: 20 or 8x7
    #[arg(long, value_parser = notation::size)]
    size: Option<(u32, u32)>,
    /// The encoding of a file's text, such as gbk or windows-1251 [default: guessed]
    #[arg(long, value_name = "NAME", value_parser = encoding_named)]
    encoding: Option<&'static Encoding>,
}

impl FileOptions {
    pub(super) fn assumptions(&self) -> Assumptions {
        Assumptions { rule: self.rule, size: self.size, encoding: self.encoding }
    }

    pub(super) fn game(&self) -> Option<NonZeroUsize> {
        self.game
    }

    /// Whether `--game` was given.
    pub(super) fn takes_one(&self) -> bool {
        self.game.is_some()
    }
}

/// Where a game came from.
#[derive(Clone, Copy)]
pub(super) struct Origin<'a> {
    pub(super) source: &'a Source,
    /// Its number, if it is one of several there.
    pub(super) number: Option<usize>,
}

impl Origin<'_> {
    pub(super) fn name(self) -> String {
        let number = self.number.map(|number| format!(", game {number}"));
        format!("{}{}", self.source.name().display(), number.unwrap_or_default())
    }
}

/// The inner error is a fault of this game alone. The outer one ends the command.
pub(super) type Visit = Result<Result<(), String>, Box<dyn Error>>;

/// How the reading went.
pub(super) struct Summary {
    /// A failure if any game could not be read, or was refused.
    pub(super) status: ExitCode,
    /// The files of which some part was not read or not taken. They must not be replaced.
    pub(super) incomplete: Vec<PartOf>,
}

pub(super) fn warn(warning: impl Display) {
    let _ = writeln!(io::stderr(), "warning: {warning}");
}

/// What a command does with each game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Uses {
    MainLine,
    /// It need not be warned that a record stops at a pass.
    Tree,
}

/// Visits every game that can be read, or in each source only the one that `--game` names.
pub(super) fn each_game(
    sources: &[Source],
    options: &FileOptions,
    uses: Uses,
    mut visit: impl FnMut(Origin<'_>, Entry) -> Visit,
) -> Result<Summary, Box<dyn Error>> {
    let mut summary = Summary { status: ExitCode::SUCCESS, incomplete: Vec::new() };
    for source in sources {
        let mut run = Run { source, uses, told: HashSet::new(), is_whole: true, has_failed: false };
        run.read(options, &mut visit)?;
        summary.incomplete.extend((run.has_failed || !run.is_whole).then(|| source.file()));
        if run.has_failed {
            summary.status = ExitCode::FAILURE;
        }
    }
    Ok(summary)
}

/// The reading of one source.
struct Run<'a> {
    source: &'a Source,
    uses: Uses,
    /// The doubts that have been told.
    told: HashSet<String>,
    is_whole: bool,
    has_failed: bool,
}

impl Run<'_> {
    fn fail(&mut self, error: impl Display) {
        let _ = writeln!(io::stderr(), "error: {error}");
        self.has_failed = true;
    }

    fn read(
        &mut self,
        options: &FileOptions,
        visit: &mut impl FnMut(Origin<'_>, Entry) -> Visit,
    ) -> Result<(), Box<dyn Error>> {
        let Ok(games) = self.source.open(options.assumptions()).map_err(|it| self.fail(it)) else {
            return Ok(());
        };
        if let Some(number) = options.game.map(NonZeroUsize::get) {
            let Ok((game, has_others)) = games.only(number).map_err(|it| self.fail(it)) else {
                return Ok(());
            };
            self.is_whole = !has_others;
            return self.take(number, has_others, game, visit);
        }
        let (may_wait, mut has_a_game) = (games.may_wait, false);
        let mut games = (1..).zip(games).peekable();
        while let Some((number, game)) = games.next() {
            if game.is_err() && !has_a_game && number > MOST_ERRORS_BEFORE_A_GAME {
                let cause = "no game so far could be read, so the rest is skipped";
                self.fail(FileError::new(self.source.name(), cause));
                break;
            }
            let Ok(game) = game.map_err(|error| self.fail(error)) else { continue };
            has_a_game = true;
            // A pipe's first game is answered without waiting to see whether a second comes.
            let has_others = number > 1 || !may_wait && games.peek().is_some();
            self.take(number, has_others, game, visit)?;
        }
        Ok(())
    }

    fn take(
        &mut self,
        number: usize,
        has_others: bool,
        game: Entry,
        visit: &mut impl FnMut(Origin<'_>, Entry) -> Visit,
    ) -> Result<(), Box<dyn Error>> {
        self.is_whole &= game.is_whole;
        for doubt in &game.doubts {
            if self.told.len() < MOST_DOUBTS && self.told.insert(doubt.cause().into()) {
                warn(doubt);
            }
        }
        if self.uses == Uses::MainLine || !game.tree_goes_on {
            game.warning.iter().for_each(warn);
        }
        let origin = Origin { source: self.source, number: has_others.then_some(number) };
        if let Err(cause) = visit(origin, game)? {
            self.fail(FileError::new(self.source.name(), format!("game {number}: {cause}")));
        }
        Ok(())
    }
}
