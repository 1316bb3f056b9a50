//! The clocks that a game might read on macOS.

use crate::base::system::SystemClock;
use crate::base::system::posix::clock;
use crate::library::os::counter;
use crate::library::os::macos::clocks::TIMEBASE;

/// The counter that goes on through a suspend.
pub(super) fn continuous() -> u64 {
    // SAFETY: takes no pointers.
    unsafe { mach2::mach_time::mach_continuous_time() }
}

/// Every clock that a game might read, the one that `now` reads first.
pub fn clocks() -> Vec<SystemClock> {
    let tick_ns = TIMEBASE.tick_ns();
    let mach =
        |name, read| SystemClock { name, read, tick_ns, claimed_resolution_ns: tick_ns, bits: 63 };
    vec![
        mach("mach_absolute_time", counter),
        mach("mach_continuous_time", continuous),
        clock::<{ libc::CLOCK_UPTIME_RAW }>("CLOCK_UPTIME_RAW"),
        clock::<{ libc::CLOCK_MONOTONIC_RAW }>("CLOCK_MONOTONIC_RAW"),
        clock::<{ libc::CLOCK_MONOTONIC }>("CLOCK_MONOTONIC"),
        clock::<{ libc::CLOCK_REALTIME }>("CLOCK_REALTIME"),
        SystemClock::milliseconds("32-bit milliseconds", 1e6),
    ]
}
