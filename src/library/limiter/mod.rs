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
mod late_policy;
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

#[cfg(feature = "cli")]
pub use catalogue::Family;
pub use catalogue::{Method, UnknownMethod};
pub use handle::{Limiter, Stats};
pub use late_policy::LatePolicy;
pub use pace::{Pace, Tuning};
#[cfg(any(probe, feature = "cli"))]
pub use pacer::PacerCore;
pub use pacer::{Pacer, PacerStats, Placement};
pub use sleeper::Sleeper;
