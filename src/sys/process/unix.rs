//! Unix: a process group, and pipes that the asking thread polls itself, with no hand-over.

use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

pub(super) fn isolate(command: &mut Command) {
    command.process_group(0);
}

pub(super) struct Link {
    /// The program's process id, and so its group's.
    group: libc::pid_t,
    warden: Option<Child>,
    /// Those that the program had when it was asked to end.
    descendants: Vec<libc::pid_t>,
    input: Option<ChildStdin>,
    output: ChildStdout,
    buffer: Vec<u8>,
}

impl Link {
    pub(super) fn new(child: &Child, input: ChildStdin, output: ChildStdout) -> io::Result<Self> {
        // SAFETY: `input` keeps the descriptor open, and this changes only its flags.
        if unsafe { libc::fcntl(input.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) } < 0 {
            return Err(io::Error::last_os_error());
        }
        let group = child.id() as libc::pid_t;
        Ok(Self {
            group,
            warden: warden(group).ok(),
            descendants: Vec::new(),
            input: Some(input),
            output,
            buffer: vec![0; 16 << 10],
        })
    }

    pub(super) fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.input.as_mut().ok_or(ErrorKind::BrokenPipe)?.write_all(bytes)
    }

    pub(super) fn has_closed_input(&self) -> bool {
        self.input.as_ref().is_some_and(|input| crate::sys::has_no_reader(input.as_raw_fd()))
    }

    pub(super) fn note_descendants(&mut self) {
        self.descendants = self.family().split_off(1);
    }

    pub(super) fn close_input(&mut self) {
        self.input = None;
    }

    pub(super) fn receive(&mut self, timeout: Duration) -> Option<&[u8]> {
        let mut request =
            libc::pollfd { fd: self.output.as_raw_fd(), events: libc::POLLIN, revents: 0 };
        let millis = timeout.as_micros().div_ceil(1000).try_into().unwrap_or(libc::c_int::MAX);
        // SAFETY: the pointer is to one valid request, as the count says.
        if unsafe { libc::poll(&raw mut request, 1, millis) } <= 0 {
            return None;
        }
        match self.output.read(&mut self.buffer) {
            Err(error) if error.kind() == ErrorKind::Interrupted => None,
            result => Some(&self.buffer[..result.unwrap_or(0)]),
        }
    }

    /// The sum of each process's peak resident set.
    pub(super) fn peak_memory(&self) -> u64 {
        let peak = |id: libc::pid_t| {
            let status = fs::read_to_string(format!("/proc/{id}/status")).ok()?;
            status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok()
        };
        self.family().into_iter().filter_map(peak).sum::<u64>() * 1024
    }

    pub(super) fn kill_all(&mut self) {
        // A descendant may have left the group, as one under `timeout` does.
        let descendants = self.family().into_iter().skip(1).chain(self.descendants.drain(..));
        for target in descendants.chain([-self.group]) {
            // SAFETY: the call takes no pointers. The warden keeps the group's id from reuse.
            unsafe { libc::kill(target, libc::SIGKILL) };
        }
        if let Some(warden) = &mut self.warden {
            let _ = warden.wait();
        }
    }

    /// The program, then its descendants where `/proc` lists them, as on Linux.
    fn family(&self) -> Vec<libc::pid_t> {
        let (mut family, mut next) = (vec![self.group], 0);
        while let Some(parent) = family.get(next) {
            for thread in
                fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten()
            {
                let children =
                    fs::read_to_string(thread.path().join("children")).unwrap_or_default();
                family.extend(
                    children.split_whitespace().filter_map(|id| id.parse::<libc::pid_t>().ok()),
                );
            }
            next += 1;
        }
        family
    }
}

/// Starts a member of the group that sleeps on a pipe from us, and kills the group when that
/// closes. No handler of ours runs after `kill -9`, but the system still closes the pipe.
fn warden(group: libc::pid_t) -> io::Result<Child> {
    Command::new("/bin/sh")
        .args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"])
        .process_group(group)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
}
