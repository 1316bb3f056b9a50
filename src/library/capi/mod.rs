//! The library for C, and for every language that can call it. cbindgen makes the header from these
//! files, so their docs are written for a reader of C.
//!
//! `Option<&mut T>` and `Option<Box<T>>` are passed as pointers that may be null.
#![allow(unsafe_code)]

mod audio_sync;
mod edge;
mod limiter;
mod pacer;
mod sleeper;
mod timestep;

use std::ffi::{CString, c_char};
use std::sync::LazyLock;

use crate::library::limiter::Method;
use crate::library::time::{Clock, RealClock};

/// The time in nanoseconds, on the clock of all deadlines and vblank times. That is `CLOCK_MONOTONIC`
/// on Linux, `QueryPerformanceCounter` on Windows and `mach_absolute_time` on macOS.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_now_ns() -> i64 {
    RealClock::new().now()
}

/// The id of a method, counted from 0, or NULL after the last. Other systems' methods are listed
/// too. Do not free the text.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_method_id(index: usize) -> *const c_char {
    static IDS: LazyLock<Vec<CString>> =
        LazyLock::new(|| Method::ALL.iter().flat_map(|method| CString::new(method.id())).collect());
    IDS.get(index).map_or(std::ptr::null(), |id| id.as_ptr())
}
