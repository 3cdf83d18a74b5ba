//! Runs the real executables.
#![allow(dead_code, reason = "each test program uses its own share of these")]

pub mod deadline;

use deadline::Process;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Output, Stdio};
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::{Duration, Instant};

pub const CONNECT4: &str = env!("CARGO_BIN_EXE_connect4-flagstone");
pub const GOMOKU: &str = env!("CARGO_BIN_EXE_pbrain-flagstone");

/// A command with every stream piped and no logging.
pub fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.env_remove("RUST_LOG").env_remove("FLAGSTONE_LOG");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Pipes in the whole input and waits for the end.
#[track_caller]
pub fn feed(command: &mut Command, input: &[u8]) -> Output {
    let mut process = Process::start(command);
    let (mut stdin, input) = (process.child.stdin.take().unwrap(), input.to_vec());
    // The program may end before it has read everything.
    std::thread::spawn(move || stdin.write_all(&input));
    process.finish()
}

/// Whether a line shows how far a search has come. How many there are differs from run to run.
pub fn is_progress(line: &str) -> bool {
    line.starts_with("MESSAGE depth ") && line.contains(" n/ms ")
}

/// An engine's replies to a piped script, less its progress.
pub fn replies(program: &str, script: impl AsRef<[u8]>) -> Vec<String> {
    all_lines(program, script).into_iter().filter(|line| !is_progress(line)).collect()
}

/// An engine's output for a piped script. It must end well, and keep standard error empty.
pub fn all_lines(program: &str, script: impl AsRef<[u8]>) -> Vec<String> {
    let output = feed(&mut command(program), script.as_ref());
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap().lines().map(String::from).collect()
}

/// The word after `field` in a report line.
pub fn field<'a>(report: &'a str, field: &str) -> &'a str {
    report.split(' ').skip_while(|&word| word != field).nth(1).unwrap_or_else(|| panic!("{report}"))
}

/// An engine that is talked to line by line, less its progress. It is killed when dropped.
pub struct Conversation {
    pub process: Process,
    lines: Receiver<std::io::Result<String>>,
    /// When the test last spoke. All that it then reads must come within one deadline.
    last_sent: Instant,
}

impl Conversation {
    pub fn start(program: &str) -> Self {
        Self::of(command(program))
    }

    pub fn of(mut command: Command) -> Self {
        let mut process = Process::start_for_reading(&mut command);
        let output = BufReader::new(process.child.stdout.take().unwrap());
        let (sender, lines) = sync_channel(64);
        let mut lines_read = output.lines().filter(|line| !line.as_deref().is_ok_and(is_progress));
        std::thread::spawn(move || lines_read.try_for_each(|line| sender.send(line)));
        Self { process, lines, last_sent: Instant::now() }
    }

    pub fn send(&mut self, lines: &str) {
        writeln!(self.process.child.stdin.as_mut().unwrap(), "{lines}").unwrap();
        self.last_sent = Instant::now();
    }

    /// The next line, or `None` once the engine has ended.
    pub fn receive(&mut self) -> Option<String> {
        let line = deadline::receive(&self.lines, self.last_sent, "the engine answered")?;
        Some(line.unwrap().trim_end().into())
    }

    /// Reads on until a line holds `text`, and returns whether one did before the end.
    pub fn says(&mut self, text: &str) -> bool {
        std::iter::from_fn(|| self.receive()).any(|line| line.contains(text))
    }

    /// Sends a request, and returns the reply after any messages.
    pub fn ask(&mut self, lines: &str) -> String {
        self.send(lines);
        std::iter::from_fn(|| self.receive()).find(|line| !line.starts_with("MESSAGE ")).unwrap()
    }

    /// The most bytes that the process has had in memory, as Linux counts them.
    pub fn peak_memory(&self) -> u64 {
        let id = self.process.child.id();
        let status = std::fs::read_to_string(format!("/proc/{id}/status")).unwrap();
        let mut words = status.split_whitespace().skip_while(|&word| word != "VmHWM:");
        words.nth(1).unwrap().parse::<u64>().unwrap() * 1024
    }

    /// Sends a line again and again, since on a busy machine the search that it is meant to
    /// interrupt may be slow to begin.
    pub fn keep_sending(&mut self, line: &'static str) {
        let mut input = self.process.child.stdin.take().unwrap();
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(150));
            while writeln!(input, "{line}").is_ok() {
                std::thread::sleep(Duration::from_millis(150));
            }
        });
    }
}
