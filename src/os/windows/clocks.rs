//! The clocks of Windows.

use std::sync::LazyLock;

use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::Media::timeGetTime;
use windows_sys::Win32::System::Performance::{QueryPerformanceCounter, QueryPerformanceFrequency};

use crate::os::Nanos;
use crate::os::portable::timebase::Timebase;

/// The unit in which Windows gives most times.
pub(super) const UNIT: Nanos = 100;

/// The counter's frequency is fixed at boot.
static TIMEBASE: LazyLock<Timebase> = LazyLock::new(|| {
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
pub(super) fn units(time: FILETIME) -> u64 {
    u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime)
}

/// What the system claims of its timer's resolution, in nanoseconds.
#[cfg(feature = "cli")]
#[derive(Clone, Copy)]
pub(super) struct Resolution {
    pub default: u64,
    pub finest: u64,
    pub current: u64,
}

#[cfg(feature = "cli")]
impl Resolution {
    pub fn claimed() -> Option<Self> {
        use windows_sys::Wdk::System::SystemInformation::NtQueryTimerResolution;

        let (mut coarsest, mut finest, mut current) = (0, 0, 0);
        // SAFETY: the three integers outlive the call.
        let status =
            unsafe { NtQueryTimerResolution(&raw mut coarsest, &raw mut finest, &raw mut current) };
        let [default, finest, current] =
            [coarsest, finest, current].map(|units| u64::from(units) * UNIT as u64);
        (status == 0).then_some(Self { default, finest, current })
    }
}

/// Every clock that a game might read, the one that [`now`] reads first.
#[cfg(feature = "cli")]
pub fn clocks() -> Vec<crate::os::SystemClock> {
    use windows_sys::Win32::System::SystemInformation::{
        GetSystemTimeAsFileTime, GetSystemTimePreciseAsFileTime, GetTickCount64,
    };

    use crate::os::SystemClock;

    fn calendar(call: unsafe extern "system" fn(*mut FILETIME)) -> u64 {
        let mut time = FILETIME::default();
        // SAFETY: both calls only write to the time, which outlives them.
        unsafe { call(&raw mut time) };
        units(time)
    }

    let clock = |name, read, tick_ns, claimed_resolution_ns| SystemClock {
        name,
        read,
        tick_ns,
        claimed_resolution_ns,
        bits: 63,
    };
    // With no word from the timer, all that a clock claims is its unit.
    let (default, current) = Resolution::claimed()
        .map_or((0.0, 0.0), |timer| (timer.default as f64, timer.current as f64));
    let (tick, unit) = (TIMEBASE.tick_ns(), UNIT as f64);
    vec![
        clock("QueryPerformanceCounter", counter, tick, tick),
        SystemClock::milliseconds("timeGetTime", current.max(1e6)),
        // SAFETY: takes no pointers.
        clock("GetTickCount64", || unsafe { GetTickCount64() }, 1e6, default.max(1e6)),
        clock(
            "GetSystemTimePreciseAsFileTime",
            || calendar(GetSystemTimePreciseAsFileTime),
            unit,
            unit.max(tick),
        ),
        clock(
            "GetSystemTimeAsFileTime",
            || calendar(GetSystemTimeAsFileTime),
            unit,
            current.max(unit),
        ),
    ]
}
