//! Frame limiters: waits (how to reach an instant) and schedules (which instant is next).

mod adaptive;
#[cfg(test)]
mod adaptive_tests;
#[cfg(test)]
mod busy_tests;
mod catalogue;
mod counters;
mod grid;
mod handle;
mod hold_ups;
mod oversleep;
mod pace;
mod pacer;
mod relative;
mod sleeper;
mod sliced;
#[cfg(test)]
mod tests;
mod waits;
mod wake_times;

pub use catalogue::{Method, UnknownMethod};
pub use grid::LatePolicy;
pub use handle::{Limiter, Stats};
pub use pace::{Pace, Tuning};
#[cfg(any(probe, feature = "cli"))]
pub use pacer::PacerCore;
pub use pacer::{Pacer, PacerStats, Placement};
pub use sleeper::Sleeper;
