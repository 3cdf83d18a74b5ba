//! `flagstone solve`.

use super::Finish;
use super::lines::Input;
use crate::connect4::{Position, Size, Solver};
use crate::game::{Game, GameKind, Outcome, Side};
use crate::notation::moves::is_separator;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::fmt::Display;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::time::Duration;

/// How the empty board is written, since an empty line is skipped.
const EMPTY_BOARD: &str = "start";

#[derive(clap::Args)]
#[command(after_help = "\
A score is for the side to move: 0 is a draw, and a win is higher the sooner it comes.
On 7x6 it is 22 less the winner's stones at the end, negative if the mover loses.

Examples:
  flagstone solve --all start    every first move
  flagstone solve 4453           one position
  flagstone solve games.txt      one position a line")]
pub(super) struct Arguments {
    /// Positions as columns from 1 (4453, or `start` for the empty board), or files with one
    /// position a line. With none, or with -, standard input is read
    #[arg(value_name = "POSITION|FILE")]
    inputs: Vec<std::ffi::OsString>,
    /// Also print the score of each column, or x where it cannot be played
    #[arg(long)]
    all: bool,
    /// Each line ends in a known score: report those that differ
    #[arg(long)]
    check: bool,
    /// Search even where the opening book has the answer
    #[arg(long)]
    no_book: bool,
    /// The threads that work on each position
    #[arg(long, value_name = "N", default_value = "1")]
    threads: NonZeroUsize,
    /// The hash table's size in MiB
    #[arg(long = "hash-mb", value_name = "N", default_value = "64", value_parser = mebibytes)]
    table_bytes: usize,
    /// Columns x rows. On a board wider than 9, commas separate the moves
    #[arg(long, value_name = "WxH", default_value = "7x6")]
    size: Size,
}

pub(super) fn mebibytes(text: &str) -> Result<usize, String> {
    let mebibytes = text.parse::<NonZeroUsize>().map_err(|_| "expected a whole number above 0")?;
    mebibytes.get().checked_mul(1 << 20).ok_or_else(|| "no machine has that much memory".into())
}

struct Run<'a> {
    arguments: &'a Arguments,
    solver: Solver,
    spinner: ProgressBar,
    solved: u64,
    faults: u64,
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let mut solver = Solver::new(arguments.table_bytes)?;
    solver.set_book(!arguments.no_book);
    solver.set_threads(arguments.threads);
    let style = ProgressStyle::with_template("{spinner} {elapsed}: {msg}")?;
    let spinner =
        ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr()).with_style(style);
    let mut run = Run { arguments, solver, spinner, solved: 0, faults: 0 };

    if arguments.inputs.is_empty() {
        if io::stdin().is_terminal() {
            eprintln!(
                "Type one position a line, such as 4453, or `{EMPTY_BOARD}`. End the input to quit."
            );
        }
        run.read("standard input", Ok(Input::new(io::stdin())))?;
    }
    for (number, input) in (1..).zip(&arguments.inputs) {
        match input.to_str() {
            Some("-") => run.read("standard input", Ok(Input::new(io::stdin())))?,
            Some(text) if is_position(text) => run.solve(&format!("argument {number}"), text)?,
            _ => run.read(&input.display().to_string(), File::open(input).map(Input::new))?,
        }
    }
    if arguments.check && run.solved + run.faults == 0 {
        return Err("there was no position to check".into());
    } else if arguments.check {
        run.complain(&format!("{} solved; {} wrong or unreadable", run.solved, run.faults));
    }
    Ok(if run.faults == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Whether an argument is a position. A file with such a name can be given as `./4453`.
fn is_position(text: &str) -> bool {
    let rest = strip_empty_board(text.trim()).unwrap_or(text);
    rest.chars().all(|c| c.is_ascii_digit() || is_separator(c) || "+-".contains(c))
}

fn strip_empty_board(text: &str) -> Option<&str> {
    let (word, rest) = text.split_at_checked(EMPTY_BOARD.len())?;
    word.eq_ignore_ascii_case(EMPTY_BOARD).then_some(rest)
}

impl Run<'_> {
    /// Solves each line of an input. Only a failure to write is an error.
    fn read(&mut self, name: &str, input: io::Result<Input>) -> io::Result<()> {
        let unreadable =
            |error| self.fault(&format!("{name} is neither a position nor a readable file"), error);
        for (number, text) in (1u64..).zip(input.map_err(unreadable).into_iter().flatten()) {
            let place = format!("{name}, line {number}");
            match text {
                Ok(text) if text.trim().is_empty() || text.trim_start().starts_with('#') => {}
                Ok(text) => self.solve(&place, &text)?,
                Err(cause) => self.fault(&place, cause),
            }
        }
        Ok(())
    }

    fn solve(&mut self, place: &str, text: &str) -> io::Result<()> {
        let Ok((position, known)) = self.parse(text.trim()).map_err(|e| self.fault(place, e))
        else {
            return Ok(());
        };
        let moves =
            if position.moves().is_empty() { EMPTY_BOARD.into() } else { position.to_string() };
        if !self.spinner.is_hidden() {
            self.spinner.reset();
            self.spinner.set_message(format!("solving {moves} ({} done)", self.solved));
            self.spinner.enable_steady_tick(Duration::from_millis(120));
        }
        let columns =
            if self.arguments.all { self.solver.solve_columns(&position) } else { Vec::new() };
        let score =
            columns.iter().flatten().copied().max().unwrap_or_else(|| self.solver.solve(&position));
        self.spinner.finish_and_clear();
        self.solved += 1;

        let columns =
            columns.iter().map(|score| score.map_or("x".into(), |score| score.to_string()));
        let words: Vec<String> = [moves, score.to_string()].into_iter().chain(columns).collect();
        writeln!(io::stdout(), "{}", words.join(" "))?;
        if io::stdout().is_terminal() && !self.arguments.check {
            self.complain(&format!("  {}", explain(&position, score)));
        }
        if let Some(known) = known.filter(|&known| known != score) {
            self.fault(place, format!("the score is {score}, not {known}"));
        }
        Ok(())
    }

    /// The position on a line, and the known score if one is asked for.
    fn parse(&self, mut text: &str) -> Result<(Position, Option<i32>), String> {
        let mut known = None;
        if self.arguments.check {
            let split = text
                .rsplit_once(is_separator)
                .and_then(|(moves, score)| Some((moves, score.parse().ok()?)));
            let (moves, score) = split.ok_or("expected the moves, a space, and the known score")?;
            (text, known) = (moves, Some(score));
        } else {
            self.arguments.size.refuse_scores(text)?;
        }
        let position =
            Position::parse(self.arguments.size, strip_empty_board(text).unwrap_or(text));
        let position = position.map_err(|error| error.to_string())?;
        match (position.outcome(), position.moves()) {
            (Some(Outcome::Win(_)), moves @ [.., last]) => {
                Err(format!("move {} (column {last}): game already won by this move", moves.len()))
            }
            _ => Ok((position, known)),
        }
    }

    fn fault(&mut self, place: &str, cause: impl Display) {
        self.faults += 1;
        self.complain(&format!("{place}: {cause}"));
    }

    fn complain(&self, line: &str) {
        let _ = self.spinner.suspend(|| writeln!(io::stderr(), "{line}"));
    }
}

/// The score in words, for a person at a terminal.
fn explain(position: &Position, score: i32) -> String {
    let name = |side: Side| GameKind::Connect4.colours()[side];
    let (mover, played) = (position.side_to_move(), position.moves().len() as i32);
    if score == 0 {
        return format!("{} to move: a draw with best play", name(mover));
    }
    let winner = if score > 0 { mover } else { !mover };
    let stones = (position.size().area() as i32 + 1 - winner as i32) / 2 + 1 - score.abs();
    let last_move = 2 * stones - 1 + winner as i32;
    let (mover, winner, plies) = (name(mover), name(winner), last_move - played);
    format!("{mover} to move: {winner} wins on move {last_move}, {plies} from now")
}
