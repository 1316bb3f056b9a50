//! What only the application asks of a system: its clocks, its settings and its desktop.
#![allow(unsafe_code, clippy::disallowed_methods)]

#[cfg(any(test, windows))]
mod coarse_step;
mod differences;
mod facts;
pub mod game;
#[cfg(all(target_arch = "x86_64", not(target_os = "macos")))]
mod hypervisor;
#[cfg(not(target_os = "linux"))]
mod listed_programs;
#[cfg(unix)]
mod posix;
mod programs;
pub mod sampling;
#[cfg(any(test, not(target_os = "linux")))]
mod suspension;
#[cfg(test)]
mod tests;
pub mod threads;
mod wayland;

cfg_select! {
    target_os = "linux" => { use linux as system; }
    target_os = "macos" => { use macos as system; }
    windows => { use windows as system; }
    _ => {
        compile_error!("the application needs Linux, Windows or macOS; for the library alone, set `default-features = false`");
    }
}

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(windows)]
mod windows;

pub use differences::{
    command_without_console, exact_refresh_hz, missing_window_library, pace_like_main_thread,
};
pub use facts::{Activity, SystemClock, TimerFacts, calendar_time};
pub use programs::{Losses, Pid, Program, Programs, Rank, Thread, ThreadCounts};
pub use system::{
    MeasuringGuard, activity, clocks, has_display, leave_own_console, show_fatal_error, timer_facts,
};
pub use system::{SystemPrograms, ThreadCounter, stay_on_core, usable_cores};
pub use wayland::is_wayland;

use crate::library::os::{Nanos, millis};
