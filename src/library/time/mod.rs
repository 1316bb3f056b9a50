//! Exact rates, durations, and the clock that everything else is written against.

mod clock;
mod rate;
mod real_clock;
#[cfg(test)]
mod scheduler;
#[cfg(any(test, feature = "cli"))]
mod virtual_clock;

pub use crate::library::os::{Nanos, Primitive, Unavailable};
pub use clock::{Clock, Spin, Usage};
pub use rate::{Rate, RateError, Steps};
pub use real_clock::RealClock;
#[cfg(test)]
pub use scheduler::Scheduler;
#[cfg(any(test, feature = "cli"))]
pub use virtual_clock::{HostModel, Ideal, VirtualClock};

pub const MICROSECOND: Nanos = 1_000;
pub const MILLISECOND: Nanos = 1_000_000;
pub const SECOND: Nanos = 1_000_000_000;

/// A `Duration` in nanoseconds, held to about 73 years so that sums of a few cannot overflow.
pub fn to_nanos(duration: std::time::Duration) -> Nanos {
    duration.as_nanos().min((Nanos::MAX / 4) as u128) as Nanos
}

/// A span as a `Duration`. A negative one is zero.
pub fn to_duration(span: Nanos) -> std::time::Duration {
    std::time::Duration::from_nanos(span.max(0) as u64)
}
