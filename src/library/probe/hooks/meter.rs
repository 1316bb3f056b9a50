//! What the system has counted for this thread and this process, and the time spent on shaders.

use std::cell::Cell;
use std::mem::MaybeUninit;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicU32};

use super::process;
use crate::library::probe::ring::Counters;
use crate::library::time::{MICROSECOND, Nanos, SECOND};

struct ThreadTotals {
    compiling: Cell<Nanos>,
    drawing: Cell<Nanos>,
    draws: Cell<i64>,
    /// The process in which this thread opened its `schedstat`, and the descriptor.
    schedstat: Cell<(u32, i32)>,
}

thread_local! {
    static TOTALS: ThreadTotals = const {
        ThreadTotals {
            compiling: Cell::new(0),
            drawing: Cell::new(0),
            draws: Cell::new(0),
            schedstat: Cell::new((0, -1)),
        }
    };
}

static ALL_COMPILING: AtomicI64 = AtomicI64::new(0);

pub fn count_compile(length: Nanos) {
    TOTALS.with(|totals| totals.compiling.set(totals.compiling.get() + length));
    ALL_COMPILING.fetch_add(length, Relaxed);
}

pub fn count_draw(length: Nanos) {
    TOTALS.with(|totals| {
        totals.drawing.set(totals.drawing.get() + length);
        totals.draws.set(totals.draws.get() + 1);
    });
}

fn usage(whose: libc::c_int) -> libc::rusage {
    let mut usage = MaybeUninit::zeroed();
    // SAFETY: the struct holds only numbers, and outlives the call.
    unsafe {
        libc::getrusage(whose, usage.as_mut_ptr());
        usage.assume_init()
    }
}

fn nanos(time: libc::timeval) -> Nanos {
    time.tv_sec * SECOND + time.tv_usec * MICROSECOND
}

/// The CPU time of one of this process's threads. The clock's id is that of `pthread_getcpuclockid`.
pub fn cpu_time_of(thread: u32) -> Option<Nanos> {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the timespec outlives the call.
    let status = unsafe { libc::clock_gettime(!(thread as i32) << 3 | 6, &raw mut time) };
    (status == 0).then_some(time.tv_sec * SECOND + time.tv_nsec)
}

/// How long this thread has waited for a core. The descriptor is never closed or written, so nothing
/// is harmed if the game closes it and uses its number again.
fn run_delay(totals: &ThreadTotals) -> Option<Nanos> {
    /// A game that presents from ever new threads must not run out of descriptors.
    const MOST_OPEN: u32 = 8;
    static OPENED: AtomicU32 = AtomicU32::new(0);
    if totals.schedstat.get().0 != process::id() && OPENED.load(Relaxed) < MOST_OPEN {
        OPENED.fetch_add(1, Relaxed);
        let (path, flags) = (c"/proc/thread-self/schedstat", libc::O_RDONLY | libc::O_CLOEXEC);
        // SAFETY: the path ends in a zero.
        totals.schedstat.set((process::id(), unsafe { libc::open(path.as_ptr(), flags) }));
    }
    let (opener, file) = totals.schedstat.get();
    if opener != process::id() || file < 0 {
        return None;
    }
    let mut text = [0_u8; 80];
    // SAFETY: the buffer is as long as we say.
    let length = unsafe { libc::pread(file, text.as_mut_ptr().cast(), text.len(), 0) };
    let text = usize::try_from(length).ok().and_then(|length| str::from_utf8(&text[..length]).ok());
    let delay = text.and_then(|text| text.split(' ').nth(1)?.parse().ok());
    if delay.is_none() {
        totals.schedstat.set((opener, -1));
    }
    delay
}

/// The totals so far, given this thread's CPU time, which the system has just brought up to date.
pub fn read(cpu: Nanos) -> Counters {
    /// The unit of `ru_inblock` and `ru_oublock`.
    const BLOCK: i64 = 512;
    let (own, all) = (usage(libc::RUSAGE_THREAD), usage(libc::RUSAGE_SELF));
    TOTALS.with(|totals| Counters {
        cpu,
        system: nanos(own.ru_stime),
        queued: run_delay(totals).unwrap_or(0),
        blocks: own.ru_nvcsw,
        faults: own.ru_minflt,
        major_faults: own.ru_majflt,
        read: own.ru_inblock * BLOCK,
        written: own.ru_oublock * BLOCK,
        compiling: totals.compiling.get(),
        drawing: totals.drawing.get(),
        draws: totals.draws.get(),
        present: 0,
        others_cpu: nanos(all.ru_utime) + nanos(all.ru_stime) - cpu,
        others_faults: all.ru_minflt - own.ru_minflt,
        others_read: (all.ru_inblock - own.ru_inblock) * BLOCK,
        others_compiling: ALL_COMPILING.load(Relaxed) - totals.compiling.get(),
    })
}
