//! An engine as a process: its arguments, its log and its standard streams.

use super::dialect::Dialect;
use super::inbox::Inbox;
use super::server::Server;
use super::wire::Reply;
use crate::sys;
use env_logger::{Builder, Env, Target};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

pub(super) fn run<D: Dialect>() -> ExitCode {
    if let Some(text) = std::env::args_os().skip(1).find_map(|flag| answer_to::<D>(flag.to_str()?))
    {
        // A reader that has gone away, as `head` does, is no failure.
        let _ = writeln!(io::stdout(), "{text}");
        return ExitCode::SUCCESS;
    }
    let dialect = match D::from_arguments(std::env::args_os().skip(1)) {
        Ok(dialect) => dialect,
        Err(cause) => {
            let _ = writeln!(io::stderr(), "error: {cause}");
            return ExitCode::FAILURE;
        }
    };
    let log_fault = start_log().err();
    let greeting = io::stdin().is_terminal().then(|| {
        let [start, first_move] = D::FIRST_COMMANDS;
        format!(
            "This is a {} engine for GUIs and managers. To begin, type {start}, then {first_move}; \
             END quits. To play in the text mode, run flagstone.",
            D::GAME.title()
        )
    });
    let inbox = Inbox::reading(io::stdin(), sys::wait_for_output_to_close);
    let mut server = Server::new(dialect, inbox, io::stdout());
    let mut messages = log_fault.into_iter().chain(greeting);
    if messages.all(|message| server.say(&Reply::Message.with(message)).is_continue()) {
        let _ = server.run();
    }
    ExitCode::SUCCESS
}

/// The text that a flag asks for. Every other argument is ignored, since GUIs pass their own.
fn answer_to<D: Dialect>(flag: &str) -> Option<String> {
    let (program, game, [start, first_move]) = (D::PROGRAM, D::GAME.title(), D::FIRST_COMMANDS);
    let options = D::OPTIONS;
    match flag {
        "--version" | "-V" => Some(format!("{program} {}", env!("CARGO_PKG_VERSION"))),
        "--help" | "-h" => Some(format!(
            "\
Flagstone's {game} engine. It reads commands on standard input and replies on
standard output, as protocol.md describes. Give it to a GUI or a match manager, or try:

  printf '{start}\\n{first_move}\\nEND\\n' | {program}

Usage: {program} [OPTIONS]

Options:
{options}  -h, --help          Print help
  -V, --version       Print version
Other arguments are ignored.

Environment:
  FLAGSTONE_LOG=FILE  Append the exchange and the search to FILE
  RUST_LOG=LEVEL      Log at this level (info, debug), to standard error if no FILE is set"
        )),
        _ => None,
    }
}

/// Standard error stays silent unless `RUST_LOG` asks, because Piskvork reads it as a reply.
fn start_log() -> Result<(), String> {
    let path = std::env::var_os("FLAGSTONE_LOG").filter(|path| !path.is_empty());
    let open = |path: OsString| {
        let file = File::options().create(true).append(true).open(&path);
        file.map_err(|error| {
            format!("cannot open FLAGSTONE_LOG {:?}: {error}", path.to_string_lossy())
        })
    };
    let file = path.map(open).transpose();
    let level = if matches!(file, Ok(Some(_))) { "debug" } else { "off" };
    let mut logger = Builder::from_env(Env::default().default_filter_or(level));
    logger.format_timestamp_millis().format_target(false);
    let result = file.map(|file| {
        if let Some(file) = file {
            logger.target(Target::Pipe(Box::new(file)));
        }
    });
    // A program that embeds the engine may have a logger of its own already.
    let _ = logger.try_init();
    result
}
