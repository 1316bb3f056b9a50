//! The CPU time of a thread.

use std::sync::LazyLock;

use windows_sys::Win32::Foundation::{FILETIME, HANDLE};
use windows_sys::Win32::System::Threading::{GetCurrentThread, GetThreadTimes};
use windows_sys::Win32::System::WindowsProgramming::QueryThreadCycleTime;
use windows_sys::core::BOOL;

use super::clocks::{UNIT, now, units};
use crate::library::os::Nanos;
use crate::library::os::portable::cycles::cycle_length;

/// The length of a cycle, where cycles are counted. Finding it takes 4 ms, once.
pub static CYCLE_NS: LazyLock<Option<f64>> = LazyLock::new(|| cycle_length(now, cycles));

/// `GetThreadTimes` or `GetProcessTimes`.
type GetTimes = unsafe extern "system" fn(
    HANDLE,
    *mut FILETIME,
    *mut FILETIME,
    *mut FILETIME,
    *mut FILETIME,
) -> BOOL;

/// The CPU time that the calling thread has used.
pub fn thread_cpu_time() -> Nanos {
    match *CYCLE_NS {
        Some(length) => cycles().map(|count| (count as f64 * length) as Nanos),
        None => charged(GetThreadTimes, GetCurrentThread),
    }
    // Neither call fails for a thread that asks about itself.
    .unwrap_or_default()
}

fn cycles() -> Option<u64> {
    let mut count = 0;
    // SAFETY: a thread's own handle is always valid, and the integer outlives the call.
    (unsafe { QueryThreadCycleTime(GetCurrentThread(), &raw mut count) } != 0).then_some(count)
}

/// The time that clock ticks have charged to the calling thread or process.
pub fn charged(call: GetTimes, own: unsafe extern "system" fn() -> HANDLE) -> Option<Nanos> {
    let [mut created, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: one's own handle is always valid, and the four times outlive the call.
    let done =
        unsafe { call(own(), &raw mut created, &raw mut ended, &raw mut kernel, &raw mut user) };
    (done != 0).then(|| (units(kernel) + units(user)) as Nanos * UNIT)
}
