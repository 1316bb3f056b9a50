//! Which display server a window would use.

/// Whether a window would open under Wayland, which the toolkit prefers to X11. There the
/// compositor paces every redraw, and dropped files never arrive.
pub fn is_wayland() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(target_os = "linux") && ["WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}
