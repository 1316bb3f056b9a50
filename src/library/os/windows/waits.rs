//! The calls that sleep. `portable::win_waits` decides which to make.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::ptr::null;
use std::time::Duration;

use windows_sys::Win32::Media::{TIMERR_NOERROR, timeBeginPeriod, timeEndPeriod};
use windows_sys::Win32::System::Threading::{
    CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, CreateWaitableTimerExW, GetCurrentThread,
    GetThreadPriority, INFINITE, SetThreadPriority, SetWaitableTimer, Sleep, TIMER_ALL_ACCESS,
    WaitForSingleObject,
};

use crate::library::os::portable::wait_tables::WINDOWS;
use crate::library::os::portable::win_waits::{self, Calls};
use crate::library::os::{Nanos, Primitive};

/// The most accurate wait that needs no thread settings.
pub const BEST_WAIT: Primitive = WINDOWS.best_wait;

pub type Waits = win_waits::Waits<Win32>;

#[derive(Debug, Default)]
pub struct Win32;

impl Calls for Win32 {
    type Timer = OwnedHandle;

    fn now(&self) -> Nanos {
        super::now()
    }

    fn standard_sleep(&self, span: Nanos) {
        std::thread::sleep(Duration::from_nanos(span as u64));
    }

    fn sleep(&self, millis: u32) {
        // SAFETY: takes no pointers.
        unsafe { Sleep(millis) };
    }

    fn create_timer(&self) -> io::Result<OwnedHandle> {
        let flags = CREATE_WAITABLE_TIMER_HIGH_RESOLUTION;
        // SAFETY: the attributes and the name may be null.
        let timer = unsafe { CreateWaitableTimerExW(null(), null(), flags, TIMER_ALL_ACCESS) };
        if timer.is_null() {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the handle is new, so nothing else owns it.
        Ok(unsafe { OwnedHandle::from_raw_handle(timer) })
    }

    fn wait(&self, timer: &OwnedHandle, units: i64) {
        // A negative time is a span; a positive one would be a date, which can be adjusted.
        let (timer, due) = (timer.as_raw_handle(), -units);
        // SAFETY: the handle is open, the time outlives the call, and there is no callback.
        unsafe {
            if SetWaitableTimer(timer, &raw const due, 0, None, null(), 0) != 0 {
                WaitForSingleObject(timer, INFINITE);
            }
        }
    }

    fn begin_period(&self) -> bool {
        // SAFETY: takes no pointers.
        unsafe { timeBeginPeriod(1) == TIMERR_NOERROR }
    }

    fn end_period(&self) {
        // SAFETY: takes no pointers.
        unsafe { timeEndPeriod(1) };
    }

    fn priority(&self) -> i32 {
        // SAFETY: a thread's own handle is always valid.
        unsafe { GetThreadPriority(GetCurrentThread()) }
    }

    fn set_priority(&self, priority: i32) -> bool {
        // SAFETY: a thread's own handle is always valid.
        unsafe { SetThreadPriority(GetCurrentThread(), priority) != 0 }
    }
}

#[cfg(test)]
mod tests {
    use windows_sys::Win32::System::Threading::{THREAD_PRIORITY_HIGHEST, THREAD_PRIORITY_NORMAL};

    use super::*;

    #[test]
    fn a_precise_wait_leaves_the_thread_as_it_found_it() {
        let mut waits = Waits::default();
        waits.begin_precise(false);
        assert_eq!(Win32.priority(), THREAD_PRIORITY_HIGHEST);
        waits.end_precise();
        assert_eq!(Win32.priority(), THREAD_PRIORITY_NORMAL);
    }
}
