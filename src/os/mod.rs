//! What each system offers for reading time and waiting. The only unsafe code is here.
//!
//! Every back end exports the same names, and makes no decisions of its own.
#![allow(unsafe_code, clippy::disallowed_methods)]

#[cfg(feature = "cli")]
mod facts;
mod primitive;

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
use linux as system;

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
