//! What only one system needs. On the others, each of these does nothing.

use std::process::Command;

/// The refresh rate of the monitor with this name, where the toolkit knows it only in whole Hz.
#[cfg(not(windows))]
pub fn exact_refresh_hz(_monitor: &str) -> Option<f64> {
    None
}
#[cfg(windows)]
pub use super::windows::exact_refresh_hz;

/// A library that the window needs and this system lacks, and the package that has it.
#[cfg(not(target_os = "linux"))]
pub fn missing_window_library() -> Option<(&'static str, &'static str)> {
    None
}
#[cfg(target_os = "linux")]
pub use super::linux::missing_window_library;

/// A command for a child whose output is read. Windows would open a console for it.
pub fn command_without_console(program: impl AsRef<std::ffi::OsStr>) -> Command {
    #[cfg_attr(not(windows), expect(unused_mut))]
    let mut command = Command::new(program);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        &mut command,
        windows_sys::Win32::System::Threading::CREATE_NO_WINDOW,
    );
    command
}

/// Gives the calling thread the timers of a main thread, where games pace their frames. macOS lets
/// the sleeps of any other thread end up to five times as late.
pub fn pace_like_main_thread() {
    #[cfg(target_os = "macos")]
    super::macos::take_main_threads_class();
}
