//! The clocks of Linux and of other Unix systems, except macOS.

use super::Nanos;
use super::posix::{SECOND, read};

/// The monotonic clock.
pub fn now() -> Nanos {
    read(libc::CLOCK_MONOTONIC)
}

/// Milliseconds since boot in 32 bits, as ported games derive them.
pub fn millis() -> u32 {
    (now() / 1_000_000) as u32
}

/// The performance counter, which SDL and GLFW also take from a monotonic clock here.
pub fn counter() -> u64 {
    now() as u64
}

pub fn counter_hz() -> u64 {
    SECOND as u64
}
