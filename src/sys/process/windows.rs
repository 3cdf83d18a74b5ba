//! Windows: a job object, and a thread for each pipe, since anonymous pipes cannot be polled.

use std::io::{self, ErrorKind, Read, Write};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, ChildStdin, ChildStdout, Command};
use std::ptr::{null, null_mut};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, TrySendError, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION as JobLimits,
    JobObjectExtendedLimitInformation as LIMITS, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, OpenThread, ResumeThread, THREAD_SUSPEND_RESUME,
};

/// How many pieces may wait in either direction.
const BACKLOG: usize = 64;
const LIMITS_BYTES: u32 = size_of::<JobLimits>() as u32;

/// The program starts suspended, so that it is in the job before it can start a child.
pub(super) fn isolate(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_SUSPENDED);
}

pub(super) struct Link {
    job: OwnedHandle,
    input: Option<SyncSender<Vec<u8>>>,
    /// It ends when a write fails.
    writer: JoinHandle<io::Result<()>>,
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
        resume(child)?;
        let (input, to_write) = sync_channel::<Vec<u8>>(BACKLOG);
        let (read, output) = sync_channel(BACKLOG);
        let writer = thread::Builder::new()
            .spawn(move || to_write.iter().try_for_each(|piece| stdin.write_all(&piece)))?;
        thread::Builder::new().spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = stdout.read(&mut buffer) {
                if read.send(buffer[..length].to_vec()).is_err() {
                    break;
                }
            }
        })?;
        Ok(Self { job, input: Some(input), writer, output, piece: Vec::new() })
    }

    pub(super) fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        let input = self.input.as_ref().ok_or(ErrorKind::BrokenPipe)?;
        input.try_send(bytes.to_vec()).map_err(|error| match error {
            TrySendError::Full(_) => ErrorKind::WouldBlock.into(),
            TrySendError::Disconnected(_) => ErrorKind::BrokenPipe.into(),
        })
    }

    pub(super) fn has_closed_input(&self) -> bool {
        self.input.is_some() && self.writer.is_finished()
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
    // SAFETY: both arguments may be null, and the handle is new.
    let job = unsafe { owned(CreateJobObjectW(null(), null())) }?;
    let handle = job.as_raw_handle();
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

/// Lets a suspended child run. The standard library does not give out the handle of its thread, so
/// that is looked up among all threads.
fn resume(child: &Child) -> io::Result<()> {
    // SAFETY: the call takes no pointers, and the handle is new.
    let threads = unsafe { owned(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0)) }?;
    let mut entry =
        THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
    // SAFETY: the handle is open, and the entry states its own size.
    let mut has_entry = unsafe { Thread32First(threads.as_raw_handle(), &raw mut entry) } != 0;
    while has_entry {
        if entry.th32OwnerProcessID == child.id() {
            // SAFETY: the call takes no pointers, and the handle is new.
            let thread =
                unsafe { owned(OpenThread(THREAD_SUSPEND_RESUME, 0, entry.th32ThreadID)) }?;
            // SAFETY: the handle is open.
            if unsafe { ResumeThread(thread.as_raw_handle()) } == u32::MAX {
                return Err(io::Error::last_os_error());
            }
        }
        // SAFETY: as for the first entry.
        has_entry = unsafe { Thread32Next(threads.as_raw_handle(), &raw mut entry) } != 0;
    }
    Ok(())
}

/// The handle that a call has just returned, or that call's error.
///
/// # Safety
/// Nothing else may own the handle.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the handle is open, and the caller promises that it is ours alone.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}
