//! The clocks of macOS.

use std::sync::LazyLock;

use mach2::mach_time::{mach_absolute_time, mach_timebase_info};

use crate::library::os::Nanos;
use crate::library::os::portable::timebase::Timebase;

/// The tick of the mach clocks, which differs between Intel, Apple Silicon and Rosetta.
pub static TIMEBASE: LazyLock<Timebase> = LazyLock::new(|| {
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
