//! What the window needs from the desktop around it.

use objc2_core_graphics::CGSessionCopyCurrentDictionary;

/// Whether this process belongs to a session of the window server.
pub fn has_display() -> bool {
    CGSessionCopyCurrentDictionary().is_some()
}

/// Does nothing: the Terminal window that Finder opens for a program is Terminal's to close.
pub fn leave_own_console() {}

/// Does nothing: the program always has a Terminal window, which stays after it ends.
pub fn show_fatal_error(_message: &str) {}
