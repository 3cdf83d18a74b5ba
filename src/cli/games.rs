//! Reads the games that a command line names, and reports each fault as it comes.

use crate::gomoku::Rule;
use crate::notation;
use crate::record::formats::GameFile;
use crate::record::{AnyRecord, Assumptions, FileError};
use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// A file with this many faults and no game is something else altogether.
const MOST_ERRORS_BEFORE_A_GAME: usize = 10;

/// What a file may leave out.
#[derive(clap::Args)]
pub(super) struct AssumptionOptions {
    /// The rule, where a file has none: freestyle, standard, renju, caro or standard-caro
    #[arg(long)]
    rule: Option<Rule>,
    /// The board, where a file has none: 20 or 8x7
    #[arg(long, value_parser = notation::size)]
    size: Option<(u32, u32)>,
}

impl AssumptionOptions {
    pub(super) fn assumptions(&self) -> Assumptions {
        Assumptions { rule: self.rule, size: self.size }
    }
}

/// Where a game came from.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) path: &'a Path,
    /// Its number, if it is one of several there.
    pub(super) number: Option<usize>,
}

impl Source<'_> {
    pub(super) fn name(self) -> String {
        let number = self.number.map(|number| format!(", game {number}"));
        format!("{}{}", self.path.display(), number.unwrap_or_default())
    }
}

/// The inner error is a fault of this game alone. The outer one ends the command.
pub(super) type Visit = Result<Result<(), String>, Box<dyn Error>>;

/// Visits every game that can be read, or in each file `only` the one of that number. The status
/// is a failure if any could not be read, or was refused.
pub(super) fn each_game(
    files: &[PathBuf],
    assumptions: Assumptions,
    only: Option<usize>,
    mut visit: impl FnMut(Source<'_>, AnyRecord) -> Visit,
) -> super::Finish {
    let mut status = ExitCode::SUCCESS;
    let mut fail = |error: FileError| {
        let _ = writeln!(io::stderr(), "error: {error}");
        status = ExitCode::FAILURE;
    };
    for path in files {
        let (path, file) = match path.to_str() {
            Some("-") => (Path::new("stdin"), GameFile::read(Path::new("stdin"), io::stdin())),
            _ => (path.as_path(), GameFile::open(path)),
        };
        let Ok(file) = file.map_err(&mut fail) else { continue };
        let mut has_a_game = false;
        let mut games = (1..).zip(file.games(assumptions)).peekable();
        while let Some((number, game)) = games.next() {
            let is_last = games.peek().is_none();
            if let Some(wanted) = only.filter(|&wanted| wanted != number) {
                if is_last && number < wanted {
                    let cause = format!("there is no game {wanted}: the last is {number}");
                    fail(FileError::new(path, cause));
                }
                continue;
            }
            if game.is_err() && !has_a_game && only.is_none() && number > MOST_ERRORS_BEFORE_A_GAME
            {
                fail(FileError::new(path, "no game so far could be read, so the rest is skipped"));
                break;
            }
            let Ok(game) = game.map_err(&mut fail) else { continue };
            has_a_game = true;
            if let Some(warning) = game.warning {
                let _ = writeln!(io::stderr(), "warning: {warning}");
            }
            let source = Source { path, number: (number > 1 || !is_last).then_some(number) };
            if let Err(cause) = visit(source, game.record)? {
                fail(FileError::new(path, format!("game {number}: {cause}")));
            }
        }
    }
    Ok(status)
}
