//! What the window needs from the desktop around it.

use std::ffi::CStr;

/// Whether there is a display server to open a window on.
pub fn has_display() -> bool {
    crate::base::system::is_wayland()
        || std::env::var_os("DISPLAY").is_some_and(|name| !name.is_empty())
}

/// Does nothing: Linux opens no console for a program.
pub fn leave_own_console() {}

/// Does nothing: a desktop keeps the standard error of the programs it starts in its journal.
pub fn show_fatal_error(_message: &str) {}

/// The first library that the window would load and this system lacks, with Debian's package for it.
/// The toolkit panics on some of these, and does not name the others.
pub fn missing_window_library() -> Option<(&'static str, &'static str)> {
    const KEYBOARD: (&CStr, &str) = (c"libxkbcommon.so.0", "libxkbcommon0");
    let needed: &[_] = if crate::base::system::is_wayland() {
        &[(c"libwayland-client.so.0", "libwayland-client0"), KEYBOARD]
    } else {
        &[
            (c"libX11.so.6", "libx11-6"),
            (c"libX11-xcb.so.1", "libx11-xcb1"),
            (c"libXcursor.so.1", "libxcursor1"),
            (c"libXi.so.6", "libxi6"),
            KEYBOARD,
            (c"libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
        ]
    };
    // SAFETY: each name ends in a zero. The toolkit is about to load the same libraries.
    let loads = |name: &CStr| !unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_LAZY) }.is_null();
    let (name, package) = needed.iter().find(|(name, _)| !loads(name))?;
    Some((name.to_str().ok()?, package))
}
