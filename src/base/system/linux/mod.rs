//! Linux.

mod clocks;
mod cores;
mod desktop;
mod host;
mod programs;

pub use clocks::clocks;
pub use cores::{ThreadCounter, stay_on_core, usable_cores};
pub use desktop::{has_display, leave_own_console, missing_window_library, show_fatal_error};
pub use host::{MeasuringGuard, activity, timer_facts};
pub use programs::SystemPrograms;
