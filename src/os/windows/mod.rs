//! Windows.

mod clocks;
mod cpu_time;
#[cfg(feature = "cli")]
mod desktop;
#[cfg(feature = "cli")]
mod host;
mod waits;

#[cfg(feature = "cli")]
pub use clocks::clocks;
pub use clocks::{counter, counter_hz, millis, now};
pub use cpu_time::thread_cpu_time;
#[cfg(feature = "cli")]
pub use desktop::{has_display, leave_own_console, show_fatal_error};
#[cfg(feature = "cli")]
pub use host::{MeasuringGuard, activity, timer_facts};
pub use waits::{BEST_WAIT, Waits};

pub use super::portable::win_waits::PRIMITIVES;
