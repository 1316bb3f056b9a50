//! The POSIX clocks, which all Unix systems share.

use super::Nanos;

pub const SECOND: Nanos = 1_000_000_000;

/// Calls `clock_gettime` or `clock_getres`. Neither can fail for the clocks that the back ends name.
pub fn query(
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

pub fn read(clock: libc::clockid_t) -> Nanos {
    query(libc::clock_gettime, clock)
}

pub fn timespec(time: Nanos) -> libc::timespec {
    // SAFETY: a timespec is integers, and padding on some targets; zero is valid for all of them.
    let mut spec: libc::timespec = unsafe { std::mem::zeroed() };
    spec.tv_sec = (time / SECOND) as _;
    spec.tv_nsec = (time % SECOND) as _;
    spec
}

/// The CPU time that the calling thread has used.
pub fn thread_cpu_time() -> Nanos {
    read(libc::CLOCK_THREAD_CPUTIME_ID)
}
