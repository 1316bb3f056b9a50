//! The ways in which systems put a thread to sleep.

use std::fmt;

use crate::library::ids::enum_with_ids;

enum_with_ids! {
    /// One call that gives up the CPU until a later instant. Its id names its sleep curve in a preset.
    "sleep" Primitive {
        Sleep "sleep" "The standard library's sleep, for a duration."
        Deadline "sleep-deadline" "A sleep to an absolute instant on Linux; elsewhere, the standard sleep for what is left."
        Precise "precise" "The system's best wait, with the thread settings that make it prompt."
        Timerfd "timerfd" "A timer descriptor, on Linux."
        WinSleep "win-sleep" "The Windows Sleep call at the default timer resolution."
        WinSleep1ms "win-sleep-1ms" "The Windows Sleep call at a resolution of 1 ms."
        WaitableTimer "waitable-timer" "A high-resolution waitable timer, on Windows."
        MachWait "mach-wait" "The kernel's own deadline call, on macOS."
    }
}

impl Primitive {
    /// The one system that has it, if others lack it: its family's id, and its name.
    pub const fn only_on(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Timerfd => Some(("linux", "Linux")),
            Self::WinSleep | Self::WinSleep1ms | Self::WaitableTimer => {
                Some(("windows", "Windows"))
            }
            Self::MachWait => Some(("macos", "macOS")),
            Self::Sleep | Self::Deadline | Self::Precise => None,
        }
    }

    /// Why a host that lacks this primitive cannot use it.
    pub fn missing(self) -> Unavailable {
        match self.only_on() {
            Some((_, system)) => Unavailable::new(format!("it exists only on {system}")),
            None => Unavailable::new("this host does not offer its sleep"),
        }
    }
}

/// Why a method cannot run on this machine. No method falls back to another.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unavailable(String);

impl Unavailable {
    pub(crate) fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }
}

impl fmt::Display for Unavailable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Unavailable {}
