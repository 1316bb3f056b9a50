//! The ways in which systems put a thread to sleep.

use std::fmt;

/// One call that gives up the CPU until a later instant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Primitive {
    /// The standard library's sleep, for a duration.
    Sleep,
    /// A sleep to an absolute instant on Linux; elsewhere, the standard sleep for what is left.
    Deadline,
    /// The system's best wait, between `begin_precise` and `end_precise`.
    Precise,
    /// Linux: a timer descriptor.
    Timerfd,
    /// Windows: `Sleep` at the default timer resolution.
    WinSleep,
    /// Windows: `Sleep` at a resolution of 1 ms.
    WinSleep1ms,
    /// Windows: a high-resolution waitable timer.
    WaitableTimer,
    /// macOS: `mach_wait_until`.
    MachWait,
}

impl Primitive {
    /// Those of every system.
    pub const ALL: [Self; 8] = [
        Self::Sleep,
        Self::Deadline,
        Self::Precise,
        Self::Timerfd,
        Self::WinSleep,
        Self::WinSleep1ms,
        Self::WaitableTimer,
        Self::MachWait,
    ];

    /// The name of its sleep curve in a preset.
    pub const fn id(self) -> &'static str {
        match self {
            Self::Sleep => "sleep",
            Self::Deadline => "sleep-deadline",
            Self::Precise => "precise",
            Self::Timerfd => "timerfd",
            Self::WinSleep => "win-sleep",
            Self::WinSleep1ms => "win-sleep-1ms",
            Self::WaitableTimer => "waitable-timer",
            Self::MachWait => "mach-wait",
        }
    }

    /// The primitive whose sleep curve has this name.
    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|primitive| primitive.id() == id)
    }

    /// Why a host that lacks this primitive cannot use it.
    pub fn missing(self) -> Unavailable {
        Unavailable::new(match self {
            Self::Timerfd => "it exists only on Linux",
            Self::WinSleep | Self::WinSleep1ms | Self::WaitableTimer => "it exists only on Windows",
            Self::MachWait => "it exists only on macOS",
            Self::Sleep | Self::Deadline | Self::Precise => "this host does not offer its sleep",
        })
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
