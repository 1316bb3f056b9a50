//! Linux.

mod clocks;
#[cfg(feature = "cli")]
mod desktop;
#[cfg(feature = "cli")]
mod host;
mod waits;

#[cfg(feature = "cli")]
pub use clocks::clocks;
pub use clocks::{counter, counter_hz, millis, now};
#[cfg(feature = "cli")]
pub use desktop::{has_display, leave_own_console, show_fatal_error};
#[cfg(feature = "cli")]
pub use host::{MeasuringGuard, activity, timer_facts};
pub use waits::{BEST_WAIT, PRIMITIVES, Waits};

pub use super::posix::thread_cpu_time;
