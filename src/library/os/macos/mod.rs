//! macOS.

pub mod clocks;
pub mod waits;

pub use clocks::{counter, counter_hz, millis, now};
pub use waits::{BEST_WAIT, PRIMITIVES, Waits};

pub use super::posix::thread_cpu_time;
