//! Runs `flagstone match`, and the commands that go with it, in a folder of its own.
#![allow(dead_code, reason = "each test program uses its own share of these")]

use serde_json::Value;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

pub struct Folder(tempfile::TempDir);

/// What a run printed.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub table: String,
    pub messages: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            table: text(output.stdout),
            messages: text(output.stderr),
        }
    }
}

impl Run {
    /// The table's lines, with single spaces.
    pub fn has_row(&self, start: &str) -> bool {
        let squeezed = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
        self.table.lines().any(|line| squeezed(line).starts_with(start))
    }
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn program(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_flagstone"));
        command.current_dir(&self.0).env_remove("RUST_LOG").env_remove("FLAGSTONE_LOG");
        command
    }

    /// Runs `flagstone` with these words.
    pub fn run(&self, words: &str) -> Run {
        self.program().args(words.split(' ')).output().unwrap().into()
    }

    /// As `run`, for a command that must end well.
    pub fn succeed(&self, words: &str) -> Run {
        let run = self.run(words);
        assert_eq!(run.status, Some(0), "{words}: {run:?}");
        run
    }

    /// The match, kept in `out`. Options that are written after an engine, past ` -- `, follow it.
    pub fn command(&self, options: &str, engines: &[&str]) -> Command {
        let mut command = self.program();
        command.arg("match").args(options.split(' ')).args(["--out", "out"]);
        for engine in engines {
            let (engine, own) = engine.split_once(" -- ").unwrap_or((engine, ""));
            command.args(["--engine", engine]).args(own.split_whitespace());
        }
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs a match that must end well.
    pub fn play(&self, options: &str, engines: &[&str]) -> Run {
        let run = Run::from(self.command(options, engines).output().unwrap());
        assert_eq!(run.status, Some(0), "{run:?}");
        run
    }

    /// Runs a match that must be refused, and returns the message.
    pub fn refusal(&self, options: &str, engines: &[&str]) -> String {
        let run = Run::from(self.command(options, engines).output().unwrap());
        assert!(matches!(run.status, Some(1 | 2)) && run.table.is_empty(), "{run:?}");
        run.messages
    }

    /// The logged games, in the order of the schedule.
    pub fn games(&self) -> Vec<Value> {
        let log = self.read("out/games.jsonl");
        let mut games: Vec<Value> =
            log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        games.sort_by_key(|game| game["number"].as_u64());
        games
    }

    /// One field of each game, as text.
    pub fn column(&self, field: &str) -> Vec<String> {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        self.games().iter().map(|game| text(&game[field])).collect()
    }
}

/// The command for `mock-engine.sh` with these actions.
pub fn mock(actions: &[&str]) -> String {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/common/mock-engine.sh");
    shell_words::join(["sh", script].iter().chain(actions))
}

/// The wait is long enough for the busiest machine, and only a failure takes it all.
pub fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(started.elapsed() < Duration::from_secs(60), "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}
