//! The few things that need the operating system directly.
#![allow(unsafe_code)]

#[cfg(feature = "cli")]
pub(crate) mod process;

use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::atomic::AtomicU64;

/// A zeroed array for a hash table. It starts on a cache line, and takes real memory only as it
/// is touched, so that making a large one costs no thinking time.
pub(crate) struct ZeroedWords {
    allocation: NonNull<u8>,
    /// Bytes from the start of the allocation to the first word.
    padding: usize,
    len: usize,
}

// SAFETY: the allocation is owned exclusively and is only ever viewed as atomics.
unsafe impl Send for ZeroedWords {}
// SAFETY: as above.
unsafe impl Sync for ZeroedWords {}

impl ZeroedWords {
    /// `len` zero words, or `None` if the system has no room for them.
    pub(crate) fn new(len: usize) -> Option<Self> {
        let bytes = isize::try_from(len.checked_mul(8)?.checked_add(pages::ALIGNMENT)?).ok()?;
        let allocation = pages::allocate(bytes as usize)?;
        let padding = allocation.addr().get().wrapping_neg() % pages::ALIGNMENT;
        Some(Self { allocation, padding, len })
    }
}

impl Deref for ZeroedWords {
    type Target = [AtomicU64];

    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: `padding` is less than the spare `ALIGNMENT` bytes, so `len` aligned words lie
        // within the allocation, which lives as long as `self`. Zero is a valid atomic.
        unsafe {
            std::slice::from_raw_parts(self.allocation.add(self.padding).cast().as_ptr(), self.len)
        }
    }
}

impl Drop for ZeroedWords {
    fn drop(&mut self) {
        // SAFETY: this is the pointer and size that `new` allocated, and no borrow outlives `self`.
        unsafe { pages::release(self.allocation, self.len * 8 + pages::ALIGNMENT) }
    }
}

/// Maps pages directly, which returns them to the system on release and allows huge pages.
#[cfg(target_os = "linux")]
mod pages {
    use std::ptr::{NonNull, null_mut};

    /// The size of a huge page.
    pub(super) const ALIGNMENT: usize = 2 << 20;

    pub(super) fn allocate(bytes: usize) -> Option<NonNull<u8>> {
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let kind = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: a new anonymous mapping at an address of the kernel's choice aliases nothing.
        let start = unsafe { libc::mmap(null_mut(), bytes, access, kind, -1, 0) };
        if start == libc::MAP_FAILED {
            return None;
        }
        // SAFETY: the range is the mapping just made. The call is a hint, so failure is harmless.
        unsafe { libc::madvise(start, bytes, libc::MADV_HUGEPAGE) };
        NonNull::new(start.cast())
    }

    /// # Safety
    /// `start` and `bytes` must be those of one `allocate` call, and unused afterwards.
    pub(super) unsafe fn release(start: NonNull<u8>, bytes: usize) {
        // SAFETY: the caller's promise.
        unsafe { libc::munmap(start.as_ptr().cast(), bytes) };
    }
}

/// Asks the allocator for byte alignment only: with more, it would write the zeros itself.
#[cfg(not(target_os = "linux"))]
mod pages {
    use std::alloc::{Layout, alloc_zeroed, dealloc};
    use std::ptr::NonNull;

    /// The size of a cache line.
    pub(super) const ALIGNMENT: usize = 64;

    pub(super) fn allocate(bytes: usize) -> Option<NonNull<u8>> {
        let layout = Layout::from_size_align(bytes, 1).ok()?;
        // SAFETY: the size includes `ALIGNMENT`, so it is not zero.
        NonNull::new(unsafe { alloc_zeroed(layout) })
    }

    /// # Safety
    /// `start` and `bytes` must be those of one `allocate` call, and unused afterwards.
    pub(super) unsafe fn release(start: NonNull<u8>, bytes: usize) {
        // SAFETY: the caller's promise; `allocate` checked this layout.
        unsafe { dealloc(start.as_ptr(), Layout::from_size_align_unchecked(bytes, 1)) }
    }
}

/// Asks for the pages of memory that is about to be filled all at once, which on Linux takes far
/// less time than a fault for each.
pub(crate) fn populate<T>(memory: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        const PAGE_BYTES: usize = 4096;
        let (start, bytes) = (memory.as_mut_ptr().cast::<u8>(), size_of_val(memory));
        let skipped = start.align_offset(PAGE_BYTES).min(bytes);
        // SAFETY: the range lies in the slice, and the call changes no byte of it. It is a hint, so
        // failure is harmless.
        unsafe {
            libc::madvise(start.add(skipped).cast(), bytes - skipped, libc::MADV_POPULATE_WRITE)
        };
    }
    #[cfg(not(target_os = "linux"))]
    let _ = memory;
}

/// Waits until nobody reads standard output any more, which for a file is for ever. Returns false
/// if the system cannot tell without writing, as Windows cannot.
pub(crate) fn wait_for_output_to_close() -> bool {
    #[cfg(unix)]
    while !has_no_reader(libc::STDOUT_FILENO) {
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    cfg!(unix)
}

/// Whether the other end of a pipe that we write to has been closed.
///
/// It asks about writing, which is nearly always possible, so it cannot wait for the answer to
/// change. With no event asked for, macOS would never report the hang-up.
#[cfg(unix)]
fn has_no_reader(pipe: std::os::fd::RawFd) -> bool {
    let mut request = libc::pollfd { fd: pipe, events: libc::POLLOUT, revents: 0 };
    // SAFETY: the pointer is to one valid request, as the count says.
    let is_ready = unsafe { libc::poll(&raw mut request, 1, 0) } > 0;
    is_ready && request.revents & (libc::POLLERR | libc::POLLHUP) != 0
}

/// Lets every other program go first. On Linux this holds for the calling thread and those that it
/// starts later. A refusal leaves the priority as it was, which harms no result.
#[cfg(feature = "cli")]
pub(crate) fn lower_priority() {
    #[cfg(unix)]
    // SAFETY: the call takes no pointer.
    unsafe {
        libc::setpriority(libc::PRIO_PROCESS, 0, 19);
    }
    #[cfg(windows)]
    // SAFETY: the handle of the current process is always valid.
    unsafe {
        use windows_sys::Win32::System::Threading::{
            GetCurrentProcess, IDLE_PRIORITY_CLASS, SetPriorityClass,
        };
        SetPriorityClass(GetCurrentProcess(), IDLE_PRIORITY_CLASS);
    }
}

/// Starts loading the cache line that holds `value`, where the processor has a stable way to.
#[inline]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither reads nor writes.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch neither reads nor writes, and changes no register.
    unsafe {
        let address = std::ptr::from_ref(value);
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, preserves_flags, readonly));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = value;
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::Ordering::Relaxed;

    #[test]
    fn words_are_zero_aligned_and_writable() {
        let words = ZeroedWords::new(1000).unwrap();
        assert_eq!(words.as_ptr().addr() % 64, 0);
        assert!(words.iter().all(|word| word.swap(7, Relaxed) == 0));
        assert_eq!(words[999].load(Relaxed), 7);
    }

    #[test]
    fn an_impossible_size_is_refused() {
        assert!(ZeroedWords::new(usize::MAX / 9).is_none());
    }
}
