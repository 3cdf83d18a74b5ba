//! Windows: a job object, and a thread for each pipe, since anonymous pipes cannot be polled.

use std::io::{self, ErrorKind, Read, Write};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, ChildStdin, ChildStdout, Command};
use std::ptr::{null, null_mut};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, TrySendError, sync_channel};
use std::thread;
use std::time::Duration;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION as JobLimits,
    JobObjectExtendedLimitInformation as LIMITS, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

/// How many pieces may wait in either direction.
const BACKLOG: usize = 64;
const LIMITS_BYTES: u32 = size_of::<JobLimits>() as u32;

pub(super) fn isolate(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
}

pub(super) struct Link {
    job: OwnedHandle,
    input: Option<SyncSender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
    piece: Vec<u8>,
}

impl Link {
    pub(super) fn new(
        child: &Child,
        mut stdin: ChildStdin,
        mut stdout: ChildStdout,
    ) -> io::Result<Self> {
        let job = job_for(child)?;
        let (input, to_write) = sync_channel::<Vec<u8>>(BACKLOG);
        let (read, output) = sync_channel(BACKLOG);
        thread::Builder::new()
            .spawn(move || to_write.iter().try_for_each(|piece| stdin.write_all(&piece)))?;
        thread::Builder::new().spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = stdout.read(&mut buffer) {
                if read.send(buffer[..length].to_vec()).is_err() {
                    break;
                }
            }
        })?;
        Ok(Self { job, input: Some(input), output, piece: Vec::new() })
    }

    pub(super) fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        let input = self.input.as_ref().ok_or(ErrorKind::BrokenPipe)?;
        input.try_send(bytes.to_vec()).map_err(|error| match error {
            TrySendError::Full(_) => ErrorKind::WouldBlock.into(),
            TrySendError::Disconnected(_) => ErrorKind::BrokenPipe.into(),
        })
    }

    pub(super) fn close_input(&mut self) {
        self.input = None;
    }

    pub(super) fn receive(&mut self, timeout: Duration) -> Option<&[u8]> {
        self.piece = match self.output.recv_timeout(timeout) {
            Err(RecvTimeoutError::Timeout) => return None,
            result => result.unwrap_or_default(),
        };
        Some(&self.piece)
    }

    /// The job's peak of committed memory.
    pub(super) fn peak_memory(&self) -> u64 {
        let (job, mut limits) = (self.job.as_raw_handle(), JobLimits::default());
        // SAFETY: the handle is open, and the buffer has the type and size that the class needs.
        unsafe {
            QueryInformationJobObject(
                job,
                LIMITS,
                (&raw mut limits).cast(),
                LIMITS_BYTES,
                null_mut(),
            )
        };
        limits.PeakJobMemoryUsed as u64
    }

    pub(super) fn kill_all(&mut self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
    }
}

/// Puts the child in a job that dies with its handle, and shows no dialog after a crash.
fn job_for(child: &Child) -> io::Result<OwnedHandle> {
    // SAFETY: both arguments may be null.
    let handle = unsafe { CreateJobObjectW(null(), null()) };
    if handle.is_null() {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the handle is new, open and ours alone.
    let job = unsafe { OwnedHandle::from_raw_handle(handle) };
    let mut limits = JobLimits::default();
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    // SAFETY: both handles are open, and the buffer has the type and size that the class needs.
    let joined = unsafe {
        SetInformationJobObject(handle, LIMITS, (&raw const limits).cast(), LIMITS_BYTES) != 0
            && AssignProcessToJobObject(handle, child.as_raw_handle()) != 0
    };
    if joined { Ok(job) } else { Err(io::Error::last_os_error()) }
}
