//! Waiting with a deadline, so that a program that hangs fails its test instead of stalling the run.
#![allow(dead_code, reason = "each test program uses its own share of these")]

use std::io::Read;
use std::process::{Child, Command, Output};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Far more than the busiest machine needs. Only a failure takes it all.
const DEADLINE: Duration = Duration::from_secs(300);

/// What is left of the deadline for something that began at `started`. It fails if nothing is.
#[track_caller]
fn time_left(started: Instant, what: &str) -> Duration {
    let left = DEADLINE.saturating_sub(started.elapsed());
    assert!(!left.is_zero(), "waited in vain until {what}");
    left
}

#[track_caller]
pub fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        std::thread::sleep(time_left(started, what).min(Duration::from_millis(2)));
    }
}

/// The next item, or `None` once the sender has gone. The deadline counts from `started`, so that
/// a program that chatters for ever without the awaited answer fails too.
#[track_caller]
pub fn receive<T>(items: &Receiver<T>, started: Instant, what: &str) -> Option<T> {
    match items.recv_timeout(time_left(started, what)) {
        Err(RecvTimeoutError::Timeout) => panic!("waited in vain until {what}"),
        item => item.ok(),
    }
}

/// The result of a thread, which may be blocked on a pipe.
#[track_caller]
pub fn join<T>(what: &str, thread: JoinHandle<T>) -> T {
    wait_until(what, || thread.is_finished());
    thread.join().unwrap()
}

/// A child process. It is killed when dropped, so a test that fails leaves nothing running.
pub struct Process {
    pub child: Child,
    name: String,
    /// The threads that collect standard output and standard error.
    collectors: [Option<JoinHandle<Vec<u8>>>; 2],
}

impl Process {
    /// Starts a command, and collects whichever of its outputs are piped.
    pub fn start(command: &mut Command) -> Self {
        let mut process = Self::start_for_reading(command);
        process.collectors[0] = process.child.stdout.take().map(collect);
        process
    }

    /// As `start`, but leaves standard output for the caller to take.
    pub fn start_for_reading(command: &mut Command) -> Self {
        let mut child = command.spawn().unwrap();
        let collectors = [None, child.stderr.take().map(collect)];
        Self { child, name: format!("{command:?}"), collectors }
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    /// Waits for the process to end by itself.
    #[track_caller]
    pub fn finish(&mut self) -> Output {
        let what = format!("the end of {}", self.name);
        wait_until(&what, || self.has_ended());
        let [stdout, stderr] = std::mem::take(&mut self.collectors)
            .map(|thread| thread.map(|thread| join(&what, thread)).unwrap_or_default());
        Output { status: self.child.wait().unwrap(), stdout, stderr }
    }

    /// Kills the process. It fails if that had ended already, since nothing was then interrupted.
    #[track_caller]
    pub fn kill(&mut self) {
        let had_ended = self.has_ended();
        self.child.kill().unwrap();
        let output = self.finish();
        // It may also have ended between the look and the kill, which only its status can tell.
        #[cfg(unix)]
        let was_killed = std::os::unix::process::ExitStatusExt::signal(&output.status) == Some(9);
        #[cfg(not(unix))]
        let was_killed = output.status.code() == Some(1);
        assert!(was_killed && !had_ended, "{} ended before the kill: {output:?}", self.name);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn collect(mut stream: impl Read + Send + 'static) -> JoinHandle<Vec<u8>> {
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).unwrap();
        bytes
    })
}
