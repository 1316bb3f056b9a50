//! The samples of one thread, through `perf_event_open`.

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};

use perf_event_open_sys::bindings as perf;

use super::sample::{CodeSample, SAMPLE_PERIOD};

/// It holds 0.3 s of samples. Several fit into what any user may lock.
const BUFFER: usize = 128 << 10;
/// Enough for the frames of libc and of our own library that lie above the game's.
const STACK: u32 = 768;
/// The frame pointer and the stack pointer, as the kernel numbers them.
const REGISTERS: u64 = if cfg!(target_arch = "x86_64") { 1 << 6 | 1 << 7 } else { 1 << 29 | 1 << 31 };

pub struct Sampler {
    event: OwnedFd,
    /// A page that says how far each side has come, and then the buffer.
    mapping: *mut u8,
    page: usize,
}

impl Sampler {
    /// The error's kind is `PermissionDenied` where the system forbids it.
    pub fn open(thread: u32) -> io::Result<Self> {
        let mut event = perf::perf_event_attr {
            size: size_of::<perf::perf_event_attr>() as u32,
            type_: perf::PERF_TYPE_SOFTWARE,
            config: perf::PERF_COUNT_SW_TASK_CLOCK.into(),
            sample_type: (perf::PERF_SAMPLE_IP
                | perf::PERF_SAMPLE_TIME
                | perf::PERF_SAMPLE_REGS_USER
                | perf::PERF_SAMPLE_STACK_USER)
                .into(),
            sample_regs_user: REGISTERS,
            sample_stack_user: STACK,
            clockid: libc::CLOCK_MONOTONIC,
            ..Default::default()
        };
        event.__bindgen_anon_1.sample_period = SAMPLE_PERIOD as u64;
        event.set_use_clockid(1);
        event.set_exclude_kernel(1);
        event.set_exclude_hv(1);
        // SAFETY: the struct outlives the call, the descriptor is new, and so is the mapping.
        unsafe {
            let flags = perf::PERF_FLAG_FD_CLOEXEC.into();
            let file = perf_event_open_sys::perf_event_open(&raw mut event, thread as i32, -1, -1, flags);
            if file < 0 {
                return Err(io::Error::last_os_error());
            }
            let (file, page) = (OwnedFd::from_raw_fd(file), libc::sysconf(libc::_SC_PAGESIZE) as usize);
            let (access, shared) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED);
            let at = libc::mmap(std::ptr::null_mut(), page + BUFFER, access, shared, file.as_raw_fd(), 0);
            if at == libc::MAP_FAILED {
                return Err(io::ErrorKind::OutOfMemory.into());
            }
            Ok(Self { event: file, mapping: at.cast(), page })
        }
    }

    /// It runs when it is new.
    pub fn set_running(&self, is_running: bool) {
        use perf_event_open_sys::ioctls::{DISABLE, ENABLE};
        // SAFETY: the descriptor is an event's, and neither request reads memory.
        unsafe { (if is_running { ENABLE } else { DISABLE })(self.event.as_raw_fd(), 0) };
    }

    /// The samples since the last call, oldest first.
    pub fn take(&mut self) -> Vec<CodeSample> {
        #[allow(clippy::cast_ptr_alignment, reason = "a mapping begins at a page")]
        let page = self.mapping.cast::<perf::perf_event_mmap_page>();
        // SAFETY: the first page is that struct. The kernel leaves the bytes between its tail and
        // its head alone until the tail has moved, and both copies stay inside the buffer.
        let records = unsafe {
            let head = AtomicU64::from_ptr(&raw mut (*page).data_head).load(Acquire);
            let tail = AtomicU64::from_ptr(&raw mut (*page).data_tail);
            let from = tail.load(Acquire);
            let (start, length) = (from as usize % BUFFER, ((head - from) as usize).min(BUFFER));
            let (buffer, first) = (self.mapping.add(self.page), length.min(BUFFER - start));
            let pieces = [(buffer.add(start), first), (buffer, length - first)];
            let records = pieces.map(|(at, length)| std::slice::from_raw_parts(at, length)).concat();
            tail.store(head, Release);
            records
        };
        let (mut rest, mut samples) = (&records[..], Vec::new());
        while let Some(&[a, b, c, d, _, _, low, high]) = rest.first_chunk() {
            let size = usize::from(u16::from_ne_bytes([low, high]));
            let Some(body) = rest.get(8..size) else { break };
            let is_sample = u32::from_ne_bytes([a, b, c, d]) == perf::PERF_RECORD_SAMPLE;
            samples.extend(is_sample.then(|| sample(body)).flatten());
            rest = &rest[size..];
        }
        samples
    }
}

fn sample(body: &[u8]) -> Option<CodeSample> {
    let word = |at: usize| Some(u64::from_ne_bytes(*body.get(8 * at..)?.first_chunk()?));
    if word(2)? == u64::from(perf::PERF_SAMPLE_REGS_ABI_NONE) {
        return None;
    }
    let room = word(5)? as usize;
    let filled = word(6 + room / 8).map_or(0, |filled| room.min(filled as usize));
    Some(CodeSample {
        instruction: word(0)?,
        at: word(1)? as i64,
        frame_pointer: word(3)?,
        stack_pointer: word(4)?,
        stack: body.get(48..48 + filled)?.to_vec(),
    })
}

impl Drop for Sampler {
    fn drop(&mut self) {
        // SAFETY: it is our own mapping, and no borrow of it is left.
        unsafe { libc::munmap(self.mapping.cast(), self.page + BUFFER) };
    }
}
