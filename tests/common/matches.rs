//! Runs `flagstone match`, and the commands that go with it, in a folder of its own.
#![allow(dead_code, unused_imports, reason = "each test program uses its own share of these")]

#[allow(clippy::duplicate_mod, reason = "a test program may use this file without `common`")]
#[path = "deadline.rs"]
mod deadline;

pub use deadline::{Process, wait_until};
use serde_json::Value;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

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
    fn of(command: &mut Command) -> Self {
        Process::start(command).finish().into()
    }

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
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs `flagstone` with these words.
    pub fn run(&self, words: &str) -> Run {
        Run::of(self.program().args(words.split(' ')))
    }

    /// Starts `flagstone` with these words, and kills it once the condition holds.
    ///
    /// It fails if the run ended before the kill, since resuming a finished run shows nothing. So
    /// that scheduling cannot decide this, give the run far more work than it could ever finish.
    #[track_caller]
    pub fn kill_when(&self, words: &str, mut has_happened: impl FnMut() -> bool) {
        let mut run = Process::start(self.program().args(words.split(' ')));
        wait_until(&format!("it is time to kill {words}"), || has_happened() || run.has_ended());
        run.kill();
    }

    /// As `run`, for a command that must end well.
    pub fn succeed(&self, words: &str) -> Run {
        let run = self.run(words);
        assert_eq!(run.status, Some(0), "{words}: {run:?}");
        run
    }

    /// The match, kept in `out`. Options that are written after an engine, past ` -- `, follow it.
    /// Unless the options say otherwise, engines have ample time to start.
    pub fn command(&self, options: &str, engines: &[&str]) -> Command {
        let mut command = self.program();
        command.arg("match").args(options.split(' ')).args(["--out", "out"]);
        if !options.contains("--startup-ms") {
            command.args(["--startup-ms", "60000"]);
        }
        for engine in engines {
            let (engine, own) = engine.split_once(" -- ").unwrap_or((engine, ""));
            command.args(["--engine", engine]).args(own.split_whitespace());
        }
        command
    }

    /// Runs a match that must end well.
    pub fn play(&self, options: &str, engines: &[&str]) -> Run {
        let run = Run::of(&mut self.command(options, engines));
        assert_eq!(run.status, Some(0), "{run:?}");
        run
    }

    /// Runs a match that must be refused, and returns the message.
    pub fn refusal(&self, options: &str, engines: &[&str]) -> String {
        let run = Run::of(&mut self.command(options, engines));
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
