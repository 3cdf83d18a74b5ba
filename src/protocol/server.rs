//! Takes commands in order, and gives each exactly the reply that it is due.

use super::dialect::{Dialect, Refusal, Response};
use super::inbox::{Inbox, Received};
use super::limits::InfoLimits;
use super::unsupported::Unsupported;
use super::wire::command::{Keyword, Line, Numbers};
use super::wire::{DatabaseRequest, Reply};
use crate::search::Limits;
use std::io::Write;
use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Instant;

/// The most lines in one block. The largest board has 676 points.
const MAX_BLOCK_LINES: usize = 4096;

/// The command that a block belongs to.
#[derive(derive_more::Display)]
enum Opener {
    Keyword(Keyword),
    #[display("{}", _0.word)]
    Database(DatabaseRequest),
}

/// A block that has not yet reached its `DONE`.
struct Block {
    opener: Opener,
    /// The lines so far, or the first fault. After a fault nothing more is kept.
    lines: Result<Vec<Vec<i64>>, Refusal>,
}

impl Block {
    fn push(&mut self, numbers: Numbers) {
        let Ok(lines) = &mut self.lines else { return };
        let name = &self.opener;
        match numbers {
            _ if lines.len() == MAX_BLOCK_LINES => {
                self.lines = Err(format!("{name} has more than {MAX_BLOCK_LINES} lines"));
            }
            Ok(numbers) => lines.push(numbers),
            Err(cause) => self.lines = Err(format!("{name} line {}: {cause}", lines.len() + 1)),
        }
    }
}

pub(super) struct Server<D, W> {
    dialect: D,
    inbox: Inbox,
    output: W,
    info_limits: InfoLimits,
    block: Option<Block>,
    unsupported: Unsupported,
    /// When the last move went out. A request that was already waiting starts its clock here.
    last_move_sent: Option<Instant>,
}

impl<D: Dialect, W: Write> Server<D, W> {
    pub(super) fn new(dialect: D, inbox: Inbox, output: W) -> Self {
        let (info_limits, unsupported) = Default::default();
        Self { dialect, inbox, output, info_limits, block: None, unsupported, last_move_sent: None }
    }

    /// Serves until `END`, the end of input, or a reply that cannot be written.
    pub(super) fn run(mut self) -> ControlFlow<()> {
        while let Some(received) = self.inbox.next() {
            self.handle(received)?;
            if self.info_limits.pondering && self.block.is_none() {
                let limits = self.info_limits.limits();
                self.inbox.while_idle(|stop| self.dialect.ponder(&Limits { stop, ..limits }));
            }
        }
        self.abandon_block("the input ended")
    }

    fn handle(&mut self, Received { line, at }: Received) -> ControlFlow<()> {
        if D::knows(Keyword::YxBoard) && self.block.is_none() && self.unsupported.swallows(&line) {
            return self.unsupported.notice(&line).map_or(Continue(()), |notice| self.say(&notice));
        }
        match (line, &mut self.block) {
            (Line::Blank, _) => {}
            (Line::Info { key, value }, _) => self.set(&key, value),
            (Line::Command(keyword, numbers), _) if D::knows(keyword) => {
                self.command(keyword, numbers, at)?;
            }
            (Line::Database(request), _) => self.database(request)?,
            (Line::Other { numbers, .. }, Some(block)) => block.push(numbers),
            (Line::Other { word, .. }, None) => self.unknown(&word)?,
            (Line::Command(keyword, _), Some(block)) => {
                block.push(Err(format!("expected numbers, found '{keyword}'")));
            }
            (Line::Command(keyword, _), None) => self.unknown(&format!("'{keyword}'"))?,
        }
        Continue(())
    }

    fn set(&mut self, key: &str, value: Option<i128>) {
        if !value
            .is_some_and(|value| self.info_limits.set(key, value) || self.dialect.set(key, value))
        {
            log::info!("ignored INFO {key:?}: the key is not used, or its value is unusable");
        }
    }

    fn command(&mut self, keyword: Keyword, numbers: Numbers, at: Instant) -> ControlFlow<()> {
        if !matches!(keyword, Keyword::Done | Keyword::YxStop) {
            self.abandon_block(&format!("{keyword} came"))?;
        }
        let response = match keyword {
            Keyword::End => return Break(()),
            // The inbox has already stopped whatever search this was meant for.
            Keyword::YxStop => Ok(Response::SILENCE),
            Keyword::About => Ok(Response::line(about())),
            _ if keyword.opens_block() => {
                let lines = match numbers {
                    _ if keyword.takes_a_count() => numbers.map(|count| vec![count]),
                    Ok(numbers) if numbers.is_empty() => Ok(Vec::new()),
                    _ => Err(format!("{keyword} must stand alone on its line")),
                };
                self.block = Some(Block { opener: Opener::Keyword(keyword), lines });
                Ok(Response::SILENCE)
            }
            Keyword::Done => match self.block.take() {
                Some(Block { opener, lines }) => lines.and_then(|lines| match opener {
                    Opener::Keyword(keyword) => self.dialect.block(keyword, &lines),
                    Opener::Database(it) => self.dialect.database(&it, &lines).map(Response::Lines),
                }),
                None => Err("DONE came without BOARD".into()),
            },
            _ => numbers.and_then(|numbers| self.dialect.command(keyword, &numbers)),
        };
        match response {
            Ok(Response::Lines(lines)) => lines.iter().try_for_each(|line| self.say(line)),
            Ok(Response::NewGame) => {
                self.info_limits.wind_clock();
                self.say(&Reply::Ok.to_string())
            }
            Ok(Response::Think(task)) => self.think(task, at),
            Err(cause) => self.refuse(&cause),
        }
    }

    fn database(&mut self, request: DatabaseRequest) -> ControlFlow<()> {
        self.abandon_block(&format!("{} came", request.word))?;
        if !D::knows(Keyword::YxBoard) {
            return self.unknown(&format!("'{}'", request.word));
        } else if request.word.takes_moves() {
            self.block = Some(Block { opener: Opener::Database(request), lines: Ok(Vec::new()) });
            return Continue(());
        }
        match self.dialect.database(&request, &[]) {
            Ok(lines) => lines.iter().try_for_each(|line| self.say(line)),
            Err(cause) => self.refuse(&cause),
        }
    }

    fn abandon_block(&mut self, event: &str) -> ControlFlow<()> {
        let Some(block) = self.block.take() else { return Continue(()) };
        self.refuse(&format!("{event} before the DONE of {}", block.opener))
    }

    fn think(&mut self, task: D::Task, asked_at: Instant) -> ControlFlow<()> {
        let started = self.last_move_sent.map_or(asked_at, |sent| sent.max(asked_at));
        let mut limits = self.info_limits.limits();
        limits.started = Some(started);
        let Some(choice) = self.inbox.during_search(|stop| {
            limits.stop = stop;
            self.dialect.think(task, &limits, &mut |line| {
                if write_line(&mut self.output, line).is_break() {
                    limits.stop.raise();
                }
            })
        }) else {
            return Break(());
        };
        match choice {
            Ok(choice) => {
                self.say(&Reply::Message.with(choice.message))?;
                choice.replies.iter().try_for_each(|reply| self.say(reply))?;
            }
            Err(cause) => self.refuse(&cause)?,
        }
        self.info_limits.charge(started.elapsed());
        self.last_move_sent = Some(Instant::now());
        Continue(())
    }

    fn refuse(&mut self, cause: &str) -> ControlFlow<()> {
        self.say(&Reply::Error.with(cause))
    }

    fn unknown(&mut self, quoted: &str) -> ControlFlow<()> {
        self.say(&Reply::Unknown.with(format_args!("command {quoted}")))
    }

    pub(super) fn say(&mut self, line: &str) -> ControlFlow<()> {
        write_line(&mut self.output, line)
    }
}

/// Writes a line in one piece, since some managers garble one that arrives in two.
fn write_line(output: &mut impl Write, line: &str) -> ControlFlow<()> {
    log::info!("> {line}");
    let written = output.write_all(format!("{line}\n").as_bytes());
    match written.and_then(|()| output.flush()) {
        Ok(()) => Continue(()),
        Err(error) => {
            log::info!("the output is closed: {error}");
            Break(())
        }
    }
}

fn about() -> String {
    let version = env!("CARGO_PKG_VERSION");
    format!(r#"name="Flagstone", version="{version}", author="The Flagstone authors""#)
}
