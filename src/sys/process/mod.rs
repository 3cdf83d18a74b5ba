//! A child process that can be talked to with deadlines, and that takes its own children with it.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use self::unix as platform;
#[cfg(windows)]
use self::windows as platform;
use std::io;
use std::process::{Child, ChildStderr, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// Whether [`Process::peak_memory`] works on this system.
pub(crate) const MEASURES_MEMORY: bool = cfg!(any(target_os = "linux", windows));

/// A running program and all that it starts. They are killed when this is dropped, and also if
/// this process ends in any other way. Ctrl-C does not reach them.
pub(crate) struct Process {
    child: Child,
    link: platform::Link,
}

impl Process {
    /// Also returns the standard error, which the caller must keep reading.
    pub(crate) fn spawn(command: &mut Command) -> io::Result<(Self, ChildStderr)> {
        platform::isolate(command);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn()?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(input), Some(output), Some(errors)) = pipes else {
            unreachable!("all are piped")
        };
        match platform::Link::new(&child, input, output) {
            Ok(link) => Ok((Self { child, link }, errors)),
            Err(error) => {
                let _ = child.kill();
                let _ = child.wait();
                Err(error)
            }
        }
    }

    /// Writes without waiting. The error is `WouldBlock` if the program has long stopped reading.
    pub(crate) fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.link.send(bytes)
    }

    /// The next piece of output, which is empty at the end of it, or `None` if none came in time.
    pub(crate) fn receive(&mut self, timeout: Duration) -> Option<&[u8]> {
        self.link.receive(timeout)
    }

    /// How the program ended, if it has or does so in time.
    pub(crate) fn exit_status(&mut self, timeout: Duration) -> Option<ExitStatus> {
        let (started, mut pause) = (Instant::now(), Duration::from_micros(100));
        loop {
            let status = self.child.try_wait().ok()?;
            if status.is_some() || started.elapsed() >= timeout {
                return status;
            }
            std::thread::sleep(pause);
            pause = (pause * 2).min(Duration::from_millis(10));
        }
    }

    /// The most bytes that the program and its children have held.
    pub(crate) fn peak_memory(&self) -> u64 {
        self.link.peak_memory()
    }

    /// Whether the program is known to have closed its end of its input.
    pub(crate) fn has_closed_input(&self) -> bool {
        self.link.has_closed_input()
    }

    /// Notes what the program has started, which can no longer be traced to it once it has ended.
    pub(crate) fn note_descendants(&mut self) {
        // On Windows the job object knows them.
        #[cfg(unix)]
        self.link.note_descendants();
    }

    pub(crate) fn close_input(&mut self) {
        self.link.close_input();
    }

    /// Closes the program's input and gives it some time to end by itself.
    pub(crate) fn finish(mut self, timeout: Duration) {
        self.close_input();
        self.exit_status(timeout);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.link.kill_all();
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
