//! Linux.

pub mod slack;
mod slice;
mod waits;

pub use waits::{BEST_WAIT, PRIMITIVES, Waits};

pub use super::monotonic::{counter, counter_hz, millis, now};
pub use super::posix::thread_cpu_time;
