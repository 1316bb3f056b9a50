//! macOS.

mod clocks;
mod cores;
mod desktop;
mod host;

pub use super::listed_programs::{SystemPrograms, ThreadCounter};
pub use clocks::clocks;
pub use cores::{stay_on_core, usable_cores};
pub use desktop::{has_display, leave_own_console, show_fatal_error};
pub use host::{MeasuringGuard, activity, take_main_threads_class, timer_facts};
