//! What the window needs from the desktop around it.

/// Whether there is a display server to open a window on.
pub fn has_display() -> bool {
    crate::os::is_wayland() || std::env::var_os("DISPLAY").is_some_and(|name| !name.is_empty())
}

/// Does nothing: Linux opens no console for a program.
pub fn leave_own_console() {}

/// Does nothing: a desktop keeps the standard error of the programs it starts in its journal.
pub fn show_fatal_error(_message: &str) {}
