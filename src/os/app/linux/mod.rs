//! Linux.

mod clocks;
mod desktop;
mod host;

pub use clocks::clocks;
pub use desktop::{has_display, leave_own_console, missing_window_library, show_fatal_error};
pub use host::{MeasuringGuard, activity, timer_facts};
