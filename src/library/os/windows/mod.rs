//! Windows.

pub mod clocks;
pub mod cpu_time;
pub mod waits;

pub use clocks::{counter, counter_hz, millis, now};
pub use cpu_time::thread_cpu_time;
pub use waits::{BEST_WAIT, Waits};

pub use super::portable::win_waits::PRIMITIVES;
