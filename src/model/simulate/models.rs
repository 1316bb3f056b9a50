//! The built-in hosts. Each is a model, drawn from what the system's makers and users report.
//!
//! A model says only how late each system call ends. Which call a limiter makes comes from the table
//! that the real back end uses.

use std::ops::Range;

use crate::library::limiter::Method;
use crate::library::os::wait_tables::{Call, LINUX, MACOS, WINDOWS, WaitTable};
use crate::library::time::{MICROSECOND, MILLISECOND, Nanos, Primitive, SECOND};

/// Windows' timer ticks 64 times a second, unless a program asks for more.
const DEFAULT_TICK: Nanos = 15_625 * MICROSECOND;
const HIGH_RESOLUTION_TICK: Nanos = 500 * MICROSECOND;
const LINUX_SLACK: Nanos = 50 * MICROSECOND;

/// From a timer's firing to the thread's running, on an idle machine. Assumed, and spread evenly.
const WAKE_LATENCY: Range<Nanos> = 5 * MICROSECOND..25 * MICROSECOND;

/// How a system's timers behave.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum System {
    Ideal,
    Windows {
        /// The resolution of `Sleep` in a process that does not raise it.
        tick: Nanos,
        /// Whether a game's plain sleep is `Sleep`, as it is in most languages. Rust's is not.
        plain_is_win_sleep: bool,
    },
    Macos,
    Linux,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Model {
    pub id: &'static str,
    pub summary: &'static str,
    pub system: System,
    pub counter_hz: u64,
    pub read_cost: Nanos,
}

pub const MODELS: [Model; 6] = [
    Model {
        id: "ideal",
        summary: "Every wait ends exactly on time.",
        system: System::Ideal,
        counter_hz: SECOND as u64,
        read_cost: 0,
    },
    Model {
        id: "windows-default",
        summary: "Windows, where the game's plain sleep ends on a 15.625 ms tick. Limiters that use \
                  the high-resolution timer get a 0.5 ms tick.",
        system: System::Windows { tick: DEFAULT_TICK, plain_is_win_sleep: true },
        counter_hz: 10_000_000,
        read_cost: 25,
    },
    Model {
        id: "windows-1ms",
        summary: "Windows, where the game's plain sleep ends on a 1 ms tick. Limiters that use the \
                  high-resolution timer get a 0.5 ms tick.",
        system: System::Windows { tick: MILLISECOND, plain_is_win_sleep: true },
        counter_hz: 10_000_000,
        read_cost: 25,
    },
    Model {
        id: "windows-hires",
        summary: "Windows, where even the plain sleep uses the high-resolution timer, as Rust's \
                  does. That timer has a 0.5 ms tick.",
        system: System::Windows { tick: DEFAULT_TICK, plain_is_win_sleep: false },
        counter_hz: 10_000_000,
        read_cost: 25,
    },
    Model {
        id: "macos",
        summary: "macOS, where a sleep ends late by an eighth of its length, up to 1 ms. The timer \
                  that `adaptive` uses has no such delay.",
        system: System::Macos,
        counter_hz: 24_000_000,
        read_cost: 25,
    },
    Model {
        id: "hpet",
        summary: "Linux with the slow HPET clock, where reading the time takes 1 µs.",
        system: System::Linux,
        counter_hz: 14_318_180,
        read_cost: MICROSECOND,
    },
];

impl System {
    /// The system as `method` meets it. Three methods stand for a game's own plain sleep. The
    /// others are libraries, which choose their own call.
    pub fn running(self, method: Method) -> Self {
        match self {
            Self::Windows { tick, .. } if !method.is_plain_sleep() => {
                Self::Windows { tick, plain_is_win_sleep: false }
            }
            _ => self,
        }
    }

    fn table(self) -> Option<&'static WaitTable> {
        match self {
            Self::Ideal => None,
            Self::Windows { .. } => Some(&WINDOWS),
            Self::Macos => Some(&MACOS),
            Self::Linux => Some(&LINUX),
        }
    }

    pub fn wake(
        self,
        primitive: Primitive,
        now: Nanos,
        deadline: Nanos,
        rng: &mut fastrand::Rng,
    ) -> Nanos {
        let Some(call) = self.table().and_then(|table| table.call(primitive)) else {
            return deadline;
        };
        let fires = match (self, call) {
            (_, Call::TimerDescriptor | Call::CriticalTimer) => deadline,
            (_, Call::WinSleepRaised) => next_tick(deadline, MILLISECOND),
            (Self::Windows { tick, .. }, Call::WinSleep)
            | (Self::Windows { tick, plain_is_win_sleep: true }, Call::Standard) => {
                next_tick(deadline, tick)
            }
            (Self::Windows { .. }, _) => next_tick(deadline, HIGH_RESOLUTION_TICK),
            (Self::Macos, _) => deadline + ((deadline - now) / 8).min(MILLISECOND),
            (Self::Linux | Self::Ideal, _) => deadline + LINUX_SLACK,
        };
        fires + rng.i64(WAKE_LATENCY)
    }

    pub fn offers(self, primitive: Primitive) -> bool {
        self.table().is_none_or(|table| table.call(primitive).is_some())
    }

    pub fn best_wait(self) -> Primitive {
        self.table().map_or(Primitive::Deadline, |table| table.best_wait)
    }

    /// The CPU time charged for a sleep. Assumed.
    pub fn wake_cost(self) -> Nanos {
        if self == Self::Ideal { 0 } else { 5 * MICROSECOND }
    }
}

/// The first multiple of `tick` at or after `time`.
pub fn next_tick(time: Nanos, tick: Nanos) -> Nanos {
    time + (-time).rem_euclid(tick)
}
