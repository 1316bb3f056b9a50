//! The clocks of macOS.

use std::sync::LazyLock;

use mach2::mach_time::{mach_absolute_time, mach_timebase_info};

use crate::os::Nanos;
use crate::os::portable::timebase::Timebase;

/// The tick of the mach clocks, which differs between Intel, Apple Silicon and Rosetta.
pub(super) static TIMEBASE: LazyLock<Timebase> = LazyLock::new(|| {
    let mut tick = mach_timebase_info::default();
    // SAFETY: the struct outlives the call, which cannot fail.
    unsafe { mach_timebase_info(&raw mut tick) };
    Timebase::new(tick.numer.into(), tick.denom.into())
});

/// The monotonic clock.
pub fn now() -> Nanos {
    TIMEBASE.to_nanos(counter())
}

/// Milliseconds since boot in 32 bits, as ported games derive them.
pub fn millis() -> u32 {
    (now() / 1_000_000) as u32
}

/// The performance counter.
pub fn counter() -> u64 {
    // SAFETY: takes no pointers.
    unsafe { mach_absolute_time() }
}

pub fn counter_hz() -> u64 {
    TIMEBASE.hz()
}

/// The counter that goes on through a suspend.
#[cfg(feature = "cli")]
pub(super) fn continuous() -> u64 {
    // SAFETY: takes no pointers.
    unsafe { mach2::mach_time::mach_continuous_time() }
}

/// Every clock that a game might read, the one that [`now`] reads first.
#[cfg(feature = "cli")]
pub fn clocks() -> Vec<crate::os::SystemClock> {
    use crate::os::SystemClock;
    use crate::os::posix::clock;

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
