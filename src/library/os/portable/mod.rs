//! The decisions of the back ends. They make no system call, so their tests run on every system.

#[cfg(any(test, windows))]
pub mod cycles;
#[cfg(any(test, windows, target_os = "macos"))]
pub mod timebase;
pub mod wait_tables;
#[cfg(any(test, windows))]
pub mod win_waits;
