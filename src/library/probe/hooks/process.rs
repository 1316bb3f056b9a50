//! What this process has loaded the library for, and its tie to the recorder.

use std::fs::OpenOptions;
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use crate::library::probe::companions::{BROWSER_VARIABLE, is_browser, is_companion};
use crate::library::probe::name::program_name;
use crate::library::probe::ring::{NAME_BYTES, Ring, WORDS};
use crate::library::probe::surface::Purpose;
use crate::library::probe::{CAP_VARIABLE, LIBRARY_NAME, RING_VARIABLE};

pub struct Process {
    pub purpose: Purpose<'static>,
    /// False where only Vulkan has loaded the library, so that no sleep passes through it.
    pub sees_waits: bool,
}

static PROCESS: OnceLock<Process> = OnceLock::new();
static ID: AtomicU32 = AtomicU32::new(0);

/// None if there is neither a recorder nor a cap, and then every hook only passes its call on.
pub fn current() -> Option<&'static Process> {
    PROCESS.get()
}

pub fn id() -> u32 {
    ID.load(Relaxed)
}

pub fn join() {
    extern "C" fn note_id() {
        ID.store(std::process::id(), Relaxed);
    }
    let ring = map_ring();
    ring.inspect(|ring| ring.count_load());
    let standing_cap = std::env::var(CAP_VARIABLE).ok().and_then(|text| text.parse().ok());
    let is_aside = is_companion(&name())
        || (is_browser(&name()) && std::env::var_os(BROWSER_VARIABLE).is_none());
    if (ring.is_none() && standing_cap.is_none()) || is_aside {
        return;
    }
    note_id();
    // SAFETY: the handler only stores a number, and the library is never unloaded.
    unsafe { libc::pthread_atfork(None, None, Some(note_id)) };
    let preloads = std::env::var_os("LD_PRELOAD").unwrap_or_default();
    let sees_waits = preloads.to_string_lossy().contains(LIBRARY_NAME);
    PROCESS.get_or_init(|| Process { purpose: Purpose { ring, standing_cap }, sees_waits });
}

/// Maps all of the ring now, so that no later present pays for a page fault. Older kernels refuse.
pub fn touch_ring(ring: Ring<'_>) {
    let words = ring.words();
    // SAFETY: the range is our own mapping, and its contents do not change.
    unsafe {
        libc::madvise(
            words.as_ptr().cast_mut().cast(),
            size_of_val(words),
            libc::MADV_POPULATE_WRITE,
        )
    };
}

/// The file is closed again, since a game may close or count its descriptors.
fn map_ring() -> Option<Ring<'static>> {
    let mut options = OpenOptions::new();
    options.read(true).write(true).custom_flags(libc::O_NOFOLLOW);
    let opened = options.open(std::env::var_os(RING_VARIABLE)?);
    let file = opened.ok().or_else(super::handover::ring_file)?;
    let bytes = WORDS * size_of::<AtomicU64>();
    if file.metadata().ok()?.len() != bytes as u64 {
        return None;
    }
    let access = libc::PROT_READ | libc::PROT_WRITE;
    // SAFETY: the mapping is new, as long as the file, and never removed. Any bits are a valid word.
    Ring::new(unsafe {
        let at =
            libc::mmap(std::ptr::null_mut(), bytes, access, libc::MAP_SHARED, file.as_raw_fd(), 0);
        (at != libc::MAP_FAILED).then(|| std::slice::from_raw_parts(at.cast(), WORDS))?
    })
}

/// The program's name without its folder. Under Wine that is the Windows program's.
pub fn name() -> [u8; NAME_BYTES] {
    unsafe extern "C" {
        static program_invocation_name: *const libc::c_char;
    }
    // SAFETY: libc points it at the first argument, or at an empty string.
    let path = unsafe {
        let path = program_invocation_name;
        if path.is_null() { c"" } else { std::ffi::CStr::from_ptr(path) }
    };
    program_name(path.to_bytes())
}

/// The calling thread's name, padded with zeros.
pub fn thread_name() -> [u8; 16] {
    let mut name = [0; 16];
    // SAFETY: the kernel writes at most 16 bytes.
    unsafe { libc::prctl(libc::PR_GET_NAME, name.as_mut_ptr()) };
    name
}

pub fn thread_id() -> u32 {
    // SAFETY: takes no arguments. Old versions of glibc have no function for it.
    unsafe { libc::syscall(libc::SYS_gettid) as u32 }
}

#[inline]
pub fn is_recorded() -> bool {
    current().is_some_and(|process| process.purpose.ring.is_some())
}
