//! What each system offers for reading time and waiting. The only unsafe code is here.
//!
//! Every back end exports the same names, and makes no decisions of its own: those are in
//! `portable`, whose tests run on every system.
#![allow(unsafe_code, clippy::disallowed_methods)]

#[cfg(not(any(target_os = "linux", target_os = "windows", target_os = "macos")))]
compile_error!("Tickscope has back ends for Linux, Windows and macOS, and none for this system");

#[cfg(feature = "cli")]
mod facts;
#[cfg(all(feature = "cli", target_arch = "x86_64", not(target_os = "macos")))]
mod hypervisor;
mod portable;
#[cfg(unix)]
mod posix;
mod primitive;
#[cfg(test)]
mod tests;

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
use linux as system;

#[cfg(target_os = "macos")]
mod macos;
#[cfg(target_os = "macos")]
use macos as system;

#[cfg(target_os = "windows")]
mod windows;
#[cfg(target_os = "windows")]
use windows as system;

#[cfg(feature = "cli")]
pub use facts::{Activity, SystemClock, TimerFacts, calendar_time};
pub use primitive::{Primitive, Unavailable};
pub use system::{BEST_WAIT, PRIMITIVES, Waits, counter, counter_hz, millis, now, thread_cpu_time};
#[cfg(feature = "cli")]
pub use system::{
    MeasuringGuard, activity, clocks, has_display, leave_own_console, show_fatal_error, timer_facts,
};

/// An instant or a span of time, in nanoseconds. Instants count from an arbitrary origin.
pub type Nanos = i64;
