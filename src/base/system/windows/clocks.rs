//! The clocks that a game might read on Windows.

use windows_sys::Wdk::System::SystemInformation::NtQueryTimerResolution;
use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::System::SystemInformation::{
    GetSystemTimeAsFileTime, GetSystemTimePreciseAsFileTime, GetTickCount64,
};

use crate::base::system::SystemClock;
use crate::library::os::counter;
use crate::library::os::windows::clocks::{TIMEBASE, UNIT, units};

/// What the system claims of its timer's resolution, in nanoseconds.
#[derive(Clone, Copy)]
pub(super) struct Resolution {
    pub default: u64,
    pub finest: u64,
    pub current: u64,
}

impl Resolution {
    pub fn claimed() -> Option<Self> {
        let (mut coarsest, mut finest, mut current) = (0, 0, 0);
        // SAFETY: the three integers outlive the call.
        let status =
            unsafe { NtQueryTimerResolution(&raw mut coarsest, &raw mut finest, &raw mut current) };
        let [default, finest, current] =
            [coarsest, finest, current].map(|units| u64::from(units) * UNIT as u64);
        (status == 0).then_some(Self { default, finest, current })
    }
}

/// Every clock that a game might read, the one that `now` reads first.
pub fn clocks() -> Vec<SystemClock> {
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
