//! `flagstone study`.

use super::Finish;
use super::analyze::empty_board;
use super::games::FileOptions;
use super::play::FrontEnd;
use super::reporting::NetworkOption;
use crate::game::GameKind;
use crate::text::study::{Settings, Study, Subject};
use crate::text::{Home, Request};
use std::num::NonZeroUsize;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "\
With nothing to open, it goes on with the unsaved work that was left last.

Examples:
  flagstone study openings.lib
  flagstone study h8i9j8 --rule renju
  flagstone study connect4
  flagstone study rapfi.db")]
pub(super) struct Arguments {
    /// A file or a folder, moves, a link, or `gomoku` or `connect4` for an empty board
    #[arg(value_name = "FILE|POSITION")]
    words: Vec<PathBuf>,
    /// The position database that keeps the results [default: positions.db in the data folder]
    #[arg(long, value_name = "FILE")]
    database: Option<PathBuf>,
    /// Open no database
    #[arg(long, conflicts_with = "database")]
    no_database: bool,
    /// How many of the best moves to show [default: 3, or every column]
    #[arg(long, value_name = "N")]
    lines: Option<NonZeroUsize>,
    /// The threads of the Gomoku engine [default: 1]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The size of the engine's table [default: 64]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u64).range(1..=1024))]
    hash_mb: Option<u64>,
    #[command(flatten)]
    network: NetworkOption,
    #[command(flatten)]
    reading: FileOptions,
    #[command(flatten)]
    front_end: FrontEnd,
}

impl Arguments {
    fn subject(&self) -> Result<Subject, String> {
        let board = self.reading.assumptions();
        let kind = match &self.words[..] {
            [] if board.rule.is_none() && board.size.is_none() => return Ok(Subject::Latest),
            [] => Some(GameKind::Gomoku),
            [word] => empty_board(word),
            _ => None,
        };
        match (kind, &self.words[..]) {
            (Some(GameKind::Connect4), _) if board.rule.is_some() => {
                Err("--rule is for Gomoku only".into())
            }
            (Some(kind), _) => Ok(Subject::Empty(kind, board)),
            (None, [folder]) if folder.is_dir() => Ok(Subject::file(folder.clone())),
            (None, words) => {
                Ok(Subject::Games(Request::new(words)?.source, self.reading.game(), board))
            }
        }
    }
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let (mut settings, subject) = (Settings::new(&Home::find()), arguments.subject()?);
    (settings.lines, settings.threads) = (arguments.lines, arguments.threads);
    settings.table_bytes = arguments.hash_mb.map_or(settings.table_bytes, |size| size << 20);
    settings.network.clone_from(&arguments.network.network);
    let study = if arguments.no_database {
        Study::begin(&settings, subject)
    } else if let Some(path) = &arguments.database {
        settings.open_database(Some(path)).and_then(|()| Study::begin(&settings, subject))
    } else {
        Study::with_usual_database(settings, subject)
    };
    arguments.front_end.study(study?)
}
