//! The system call behind each primitive, on each system.
//!
//! The back ends choose their call from these tables, and so do the simulator's models of them.
#![cfg_attr(
    not(feature = "cli"),
    expect(dead_code, reason = "a back end needs only its own table")
)]

use crate::library::os::Primitive;

/// A way of sleeping that a system has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Call {
    /// `std::thread::sleep`. On Windows, that waits for a high-resolution timer.
    Standard,
    /// `clock_nanosleep` to an instant. It has the thread's timer slack.
    Absolute,
    /// A timer descriptor, which has no slack.
    TimerDescriptor,
    /// `Sleep`, at whatever resolution the process has.
    WinSleep,
    /// `Sleep`, with the resolution raised to 1 ms.
    WinSleepRaised,
    HighResolutionTimer,
    /// `mach_wait_until`, which has the thread's leeway.
    MachWait,
    /// A `kqueue` timer that is marked critical, and so has no leeway.
    CriticalTimer,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct WaitTable {
    /// The sleeps that the system has.
    pub primitives: &'static [Primitive],
    calls: &'static [Call],
    /// Its most accurate sleep among those that need no thread settings.
    pub best_wait: Primitive,
}

impl WaitTable {
    /// None if the system lacks the primitive.
    pub fn call(&self, primitive: Primitive) -> Option<Call> {
        Some(self.calls[self.primitives.iter().position(|&own| own == primitive)?])
    }
}

macro_rules! table {
    (best $best:ident; $($primitive:ident => $call:ident,)*) => {
        WaitTable {
            primitives: &[$(Primitive::$primitive),*],
            calls: &[$(Call::$call),*],
            best_wait: Primitive::$best,
        }
    };
}

pub const LINUX: WaitTable = table! {
    best Deadline;
    Sleep => Standard,
    Deadline => Absolute,
    // Where it may, the back end removes the thread's slack instead, which has the same effect.
    Precise => TimerDescriptor,
    Timerfd => TimerDescriptor,
};

pub const WINDOWS: WaitTable = table! {
    best WaitableTimer;
    Sleep => Standard,
    Deadline => Standard,
    Precise => HighResolutionTimer,
    WinSleep => WinSleep,
    WinSleep1ms => WinSleepRaised,
    WaitableTimer => HighResolutionTimer,
};

pub const MACOS: WaitTable = table! {
    best MachWait;
    Sleep => Standard,
    Deadline => Standard,
    Precise => CriticalTimer,
    MachWait => MachWait,
};
