//! Frame limiters: waits (how to reach an instant) and schedules (which instant is next).

mod adaptive;
#[cfg(test)]
mod adaptive_tests;
mod catalogue;
mod counters;
mod grid;
mod handle;
mod oversleep;
mod pace;
mod placement;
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
pub use placement::Placement;
pub use sleeper::Sleeper;
