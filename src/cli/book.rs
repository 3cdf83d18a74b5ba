//! `flagstone book`.

use super::Finish;
use super::lab::{Threads, progress_bar};
use super::solve::mebibytes;
use crate::connect4::book::Book;
use crate::connect4::{Position, Size};
use crate::game::Game;
use crate::lab::book::{Builder, QUICK_NODES, Store};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The book to write. If it exists, the build goes on from where it stopped
    file: PathBuf,
    /// Hold every position with up to this many stones
    #[arg(long, value_name = "N", default_value_t = Book::ALL_THROUGH)]
    stones: usize,
    /// Build only the part that follows these moves
    #[arg(long, value_name = "MOVES")]
    from: Option<String>,
    /// Only sort the entries found so far, which makes an unfinished book usable
    #[arg(long, conflicts_with_all = ["stones", "from"])]
    sort: bool,
    #[command(flatten)]
    threads: Threads,
    /// The hash table's size in MiB. More is faster
    #[arg(long = "hash-mb", value_name = "N", default_value = "2048", value_parser = mebibytes)]
    table_bytes: usize,
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    const MOST_PLIES: usize = 10;
    let root = Position::parse(Size::default(), arguments.from.as_deref().unwrap_or_default())?;
    let given = root.moves().len();
    if root.outcome().is_some() {
        return Err("--from: the game is over".into());
    } else if !(given..=given + MOST_PLIES).contains(&arguments.stones) {
        return Err(format!("--stones must be from {given} to {}", given + MOST_PLIES).into());
    }
    let name = arguments.file.display();
    if arguments.sort && !arguments.file.exists() {
        return Err(format!("there is no {name} to sort").into());
    }
    let store =
        Store::open(&arguments.file).map_err(|error| format!("cannot use {name}: {error}"))?;
    if !arguments.sort {
        let bar = progress_bar();
        let builder = Builder {
            store: &store,
            root,
            all_through: arguments.stones,
            quick_nodes: QUICK_NODES,
            threads: arguments.threads.count(),
            table_bytes: arguments.table_bytes,
            progress: &bar,
        };
        builder.build()?;
        bar.finish_and_clear();
    }
    let entries = store.finish().map_err(|error| format!("cannot write {name}: {error}"))?;
    writeln!(io::stdout(), "{name}: {entries} entries")?;
    Ok(ExitCode::SUCCESS)
}
