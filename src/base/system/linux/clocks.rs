//! The clocks that a game might read on Linux.

use crate::base::system::SystemClock;
use crate::base::system::posix::clock;

/// Every clock that a game might read, the one that `now` reads first.
pub fn clocks() -> Vec<SystemClock> {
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
