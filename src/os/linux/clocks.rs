//! The POSIX clocks.

use crate::os::Nanos;

const SECOND: Nanos = 1_000_000_000;

/// Calls `clock_gettime` or `clock_getres`. Neither can fail for the clocks named in this file.
fn query(
    call: unsafe extern "C" fn(libc::clockid_t, *mut libc::timespec) -> libc::c_int,
    clock: libc::clockid_t,
) -> Nanos {
    let mut time = timespec(0);
    // SAFETY: both calls only write to the timespec, which outlives them.
    unsafe { call(clock, &raw mut time) };
    #[allow(clippy::useless_conversion, reason = "the fields have 32 bits on some targets")]
    let nanos = Nanos::from(time.tv_sec) * SECOND + Nanos::from(time.tv_nsec);
    nanos
}

pub(super) fn read(clock: libc::clockid_t) -> Nanos {
    query(libc::clock_gettime, clock)
}

pub(super) fn timespec(time: Nanos) -> libc::timespec {
    // SAFETY: a timespec is integers, and padding on some targets; zero is valid for all of them.
    let mut spec: libc::timespec = unsafe { std::mem::zeroed() };
    spec.tv_sec = (time / SECOND) as _;
    spec.tv_nsec = (time % SECOND) as _;
    spec
}

/// The monotonic clock.
pub fn now() -> Nanos {
    read(libc::CLOCK_MONOTONIC)
}

/// Milliseconds since boot in 32 bits, as ported games derive them.
pub fn millis() -> u32 {
    (now() / 1_000_000) as u32
}

/// The performance counter, which SDL and GLFW also take from a monotonic clock here.
pub fn counter() -> u64 {
    now() as u64
}

pub fn counter_hz() -> u64 {
    SECOND as u64
}

/// The CPU time that the calling thread has used.
pub fn thread_cpu_time() -> Nanos {
    read(libc::CLOCK_THREAD_CPUTIME_ID)
}

/// Every clock that a game might read, the one that [`now`] reads first.
#[cfg(feature = "cli")]
pub fn clocks() -> Vec<crate::os::SystemClock> {
    use crate::os::SystemClock;

    fn posix<const ID: libc::clockid_t>(name: &'static str) -> SystemClock {
        SystemClock {
            name,
            read: || read(ID) as u64,
            tick_ns: 1.0,
            claimed_resolution_ns: query(libc::clock_getres, ID) as f64,
            bits: 63,
        }
    }

    vec![
        posix::<{ libc::CLOCK_MONOTONIC }>("CLOCK_MONOTONIC"),
        posix::<{ libc::CLOCK_MONOTONIC_RAW }>("CLOCK_MONOTONIC_RAW"),
        posix::<{ libc::CLOCK_MONOTONIC_COARSE }>("CLOCK_MONOTONIC_COARSE"),
        posix::<{ libc::CLOCK_BOOTTIME }>("CLOCK_BOOTTIME"),
        posix::<{ libc::CLOCK_REALTIME }>("CLOCK_REALTIME"),
        posix::<{ libc::CLOCK_REALTIME_COARSE }>("CLOCK_REALTIME_COARSE"),
        posix::<{ libc::CLOCK_TAI }>("CLOCK_TAI"),
        SystemClock {
            name: "32-bit milliseconds",
            read: || u64::from(millis()),
            tick_ns: 1e6,
            claimed_resolution_ns: 1e6,
            bits: 32,
        },
    ]
}
