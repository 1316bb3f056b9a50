//! Windows.

mod clocks;
mod desktop;
mod display;
mod host;

pub use clocks::clocks;
pub use desktop::{has_display, leave_own_console, show_fatal_error};
pub use display::exact_refresh_hz;
pub use host::{MeasuringGuard, activity, timer_facts};
