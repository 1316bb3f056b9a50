//! What each system offers for reading time and waiting. Unsafe code is only here, in `capi`, in
//! `probe` and in `base::system`.
//!
//! Every back end exports the same names. What can be decided without a system call is in
//! `portable`, whose tests run on every system.
#![allow(unsafe_code, clippy::disallowed_methods)]

#[cfg(all(unix, not(target_os = "macos")))]
mod monotonic;
pub mod portable;
#[cfg(unix)]
pub mod posix;
mod primitive;
#[cfg(test)]
mod tests;

#[cfg(target_os = "linux")]
pub mod linux;
#[cfg(target_os = "linux")]
use linux as system;

#[cfg(target_os = "macos")]
pub mod macos;
#[cfg(target_os = "macos")]
use macos as system;

#[cfg(target_os = "windows")]
pub mod windows;
#[cfg(target_os = "windows")]
use windows as system;

#[cfg(all(unix, not(any(target_os = "linux", target_os = "macos"))))]
mod other_unix;
#[cfg(all(unix, not(any(target_os = "linux", target_os = "macos"))))]
use other_unix as system;

#[cfg(feature = "cli")]
pub use portable::wait_tables;
pub use primitive::{Primitive, Unavailable};
#[cfg_attr(not(feature = "cli"), allow(unused_imports, reason = "the application lists them"))]
pub use system::PRIMITIVES;
pub use system::{BEST_WAIT, Waits, counter, counter_hz, millis, now, thread_cpu_time};

/// An instant or a span of time, in nanoseconds. Instants count from an arbitrary origin.
pub type Nanos = i64;
