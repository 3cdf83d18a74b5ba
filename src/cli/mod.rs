//! The `flagstone` command line: arguments and wiring, one file for each subcommand.

mod analyze;
mod bench;
mod board;
mod book;
mod check;
mod convert;
mod games;
mod lab;
mod learn;
mod lines;
mod matches;
mod merge;
mod mine;
mod openings;
mod out_file;
mod play;
mod prove;
mod puzzles;
mod rate;
mod reporting;
mod review;
mod selfplay;
mod solve;
mod study;
mod train;
mod tune;
mod verify;

use clap::{Parser, Subcommand};
use std::error::Error;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

/// How a subcommand ends. An error is printed, and gives exit status 1.
type Finish = Result<ExitCode, Box<dyn Error>>;

/// Gomoku and Connect Four. With no command, it opens a menu for playing in the terminal.
#[derive(Parser)]
#[command(name = "flagstone", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    front_end: play::FrontEnd,
}

#[derive(Subcommand)]
enum Command {
    /// Play either game in the terminal
    Play(play::Arguments),
    /// Find the win, against the best defence
    Puzzles(puzzles::Arguments),
    /// Show the results, ratings and records of the games played here
    Scores,
    /// Explain a position: the best moves, the chances, the threats and the forbidden points
    #[command(alias = "analyse")]
    Analyze(analyze::Arguments),
    /// Go through a game: the move that lost it, the missed wins, and what to play instead
    Review(review::Arguments),
    /// Study a game or a library: variations, the engine's lines, proofs and a database
    Study(study::Arguments),
    /// Solve a Gomoku problem: find a forced win, and write its proof
    Prove(prove::Arguments),
    /// Check a proof against every legal defence
    Verify(verify::Arguments),
    /// Search a fixed set of Gomoku positions, and print the node count and the speed
    Bench(bench::Arguments),
    /// Build the Connect Four opening book
    Book(book::Arguments),
    /// Find out whether an engine will survive each Gomocup manager
    Check(check::Arguments),
    /// Convert, merge and turn games and libraries: SGF, .lib, .psq, links and more
    Convert(convert::Arguments),
    /// Play a match between engines, and rate them
    Match(Box<matches::Arguments>),
    /// Fit one rating list to matches and game files
    Rate(rate::Arguments),
    /// Write distinct, balanced openings for matches
    Openings(openings::Arguments),
    /// Mine proven, graded puzzles from self-play
    Mine(mine::Arguments),
    /// Find the exact scores of Connect Four positions
    Solve(solve::Arguments),
    /// Join the shards of a match or of self-play, and print the result
    Merge(merge::Arguments),
    /// Make the Gomoku network stronger, for as long as this runs
    Learn(learn::Arguments),
    /// Let the Gomoku engine play itself, for training
    Selfplay(selfplay::Arguments),
    /// Fit the Gomoku network to self-play games
    Train(train::Arguments),
    /// Tune the Gomoku search's parameters by self-play
    Tune(tune::Arguments),
}

/// Runs the front end: all of the `flagstone` program.
pub fn main() -> ExitCode {
    env_logger::init();
    let Arguments { command, front_end } = Arguments::parse();
    let finish = command.map_or_else(
        || front_end.open(None),
        |command| match command {
            Command::Play(arguments) => play::run(&arguments),
            Command::Puzzles(arguments) => puzzles::run(&arguments),
            Command::Scores => play::show_scores(),
            Command::Analyze(arguments) => analyze::run(&arguments),
            Command::Review(arguments) => review::run(&arguments),
            Command::Study(arguments) => study::run(&arguments),
            Command::Prove(arguments) => prove::run(&arguments),
            Command::Verify(arguments) => verify::run(&arguments),
            Command::Bench(arguments) => bench::run(&arguments),
            Command::Book(arguments) => book::run(&arguments),
            Command::Check(arguments) => check::run(&arguments),
            Command::Convert(arguments) => convert::run(&arguments),
            Command::Match(arguments) => matches::run(&arguments),
            Command::Rate(arguments) => rate::run(&arguments),
            Command::Openings(arguments) => openings::run(&arguments),
            Command::Mine(arguments) => mine::run(&arguments),
            Command::Solve(arguments) => solve::run(&arguments),
            Command::Merge(arguments) => merge::run(&arguments),
            Command::Learn(arguments) => learn::run(&arguments),
            Command::Selfplay(arguments) => selfplay::run(&arguments),
            Command::Train(arguments) => train::run(&arguments),
            Command::Tune(arguments) => tune::run(&arguments),
        },
    );
    finish.unwrap_or_else(|error| {
        // A reader that has gone away, as `head` does, is no failure.
        if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        let _ = writeln!(io::stderr(), "error: {error}");
        ExitCode::FAILURE
    })
}
