//! The clocks of Linux.

use crate::os::Nanos;
pub(super) use crate::os::posix::timespec;
use crate::os::posix::{SECOND, read};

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

/// Every clock that a game might read, the one that [`now`] reads first.
#[cfg(feature = "cli")]
pub fn clocks() -> Vec<crate::os::SystemClock> {
    use crate::os::SystemClock;
    use crate::os::posix::clock;

    vec![
        clock::<{ libc::CLOCK_MONOTONIC }>("CLOCK_MONOTONIC"),
        clock::<{ libc::CLOCK_MONOTONIC_RAW }>("CLOCK_MONOTONIC_RAW"),
        clock::<{ libc::CLOCK_MONOTONIC_COARSE }>("CLOCK_MONOTONIC_COARSE"),
        clock::<{ libc::CLOCK_BOOTTIME }>("CLOCK_BOOTTIME"),
        clock::<{ libc::CLOCK_REALTIME }>("CLOCK_REALTIME"),
        clock::<{ libc::CLOCK_REALTIME_COARSE }>("CLOCK_REALTIME_COARSE"),
        clock::<{ libc::CLOCK_TAI }>("CLOCK_TAI"),
        SystemClock::milliseconds("32-bit milliseconds", 1e6),
    ]
}
