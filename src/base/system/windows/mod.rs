//! Windows.

mod clocks;
mod cores;
mod desktop;
mod display;
mod host;

pub use super::listed_programs::{SystemPrograms, ThreadCounter};
pub use clocks::clocks;
pub use cores::{stay_on_core, usable_cores};
pub use desktop::{has_display, leave_own_console, show_fatal_error};
pub use display::exact_refresh_hz;
pub use host::{MeasuringGuard, activity, timer_facts};
