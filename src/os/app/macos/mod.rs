//! macOS.

mod clocks;
mod desktop;
mod host;

pub use clocks::clocks;
pub use desktop::{has_display, leave_own_console, show_fatal_error};
pub use host::{MeasuringGuard, activity, take_main_threads_class, timer_facts};
