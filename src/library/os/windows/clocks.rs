//! The clocks of Windows.

use std::sync::LazyLock;

use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::Media::timeGetTime;
use windows_sys::Win32::System::Performance::{QueryPerformanceCounter, QueryPerformanceFrequency};

use crate::library::os::Nanos;
use crate::library::os::portable::timebase::Timebase;

/// The unit in which Windows gives most times.
pub const UNIT: Nanos = 100;

/// The counter's frequency is fixed at boot.
pub static TIMEBASE: LazyLock<Timebase> = LazyLock::new(|| {
    let mut hz = 0;
    // SAFETY: the integer outlives the call, which cannot fail.
    unsafe { QueryPerformanceFrequency(&raw mut hz) };
    Timebase::new(1_000_000_000, hz as u64)
});

/// The monotonic clock.
pub fn now() -> Nanos {
    TIMEBASE.to_nanos(counter())
}

/// Milliseconds since boot in 32 bits.
pub fn millis() -> u32 {
    // SAFETY: takes no pointers.
    unsafe { timeGetTime() }
}

/// The performance counter.
pub fn counter() -> u64 {
    let mut ticks = 0;
    // SAFETY: the integer outlives the call, which cannot fail.
    unsafe { QueryPerformanceCounter(&raw mut ticks) };
    ticks as u64
}

pub fn counter_hz() -> u64 {
    TIMEBASE.hz()
}

/// A time in units of [`UNIT`].
pub fn units(time: FILETIME) -> u64 {
    u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime)
}
