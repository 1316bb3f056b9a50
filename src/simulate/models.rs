//! The built-in hosts. Each is a model, drawn from what the system's makers and users report.

use std::ops::Range;

use crate::time::{MICROSECOND, MILLISECOND, Nanos, Primitive, SECOND};

const DEFAULT_TICK: Nanos = 15_625 * MICROSECOND;
const HIGH_RESOLUTION_TICK: Nanos = 500 * MICROSECOND;
const LINUX_SLACK: Nanos = 50 * MICROSECOND;

/// From a timer's firing to the thread's running, on an idle machine. Assumed, and spread evenly.
const WAKE_LATENCY: Range<Nanos> = 5 * MICROSECOND..25 * MICROSECOND;

/// How a system's timers behave.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum System {
    Ideal,
    /// Sleeps end on a tick: `tick` for the portable ones, and `system_tick` for `Sleep`.
    Windows {
        tick: Nanos,
        system_tick: Nanos,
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
        summary: "Windows at its default resolution: sleeps end on a 15.625 ms tick.",
        system: System::Windows { tick: DEFAULT_TICK, system_tick: DEFAULT_TICK },
        counter_hz: 10_000_000,
        read_cost: 25,
    },
    Model {
        id: "windows-1ms",
        summary: "Windows with the resolution raised: sleeps end on a 1 ms tick.",
        system: System::Windows { tick: MILLISECOND, system_tick: MILLISECOND },
        counter_hz: 10_000_000,
        read_cost: 25,
    },
    Model {
        id: "windows-hires",
        summary: "Windows with high-resolution timers: sleeps end on a 0.5 ms tick.",
        system: System::Windows { tick: HIGH_RESOLUTION_TICK, system_tick: DEFAULT_TICK },
        counter_hz: 10_000_000,
        read_cost: 25,
    },
    Model {
        id: "macos",
        summary: "macOS: a sleep runs over by an eighth of its length, up to 1 ms.",
        system: System::Macos,
        counter_hz: 24_000_000,
        read_cost: 25,
    },
    Model {
        id: "hpet",
        summary: "Linux fallen back to the HPET clock: each reading of the time takes 1 µs.",
        system: System::Linux,
        counter_hz: 14_318_180,
        read_cost: MICROSECOND,
    },
];

impl System {
    pub fn wake(
        self,
        primitive: Primitive,
        now: Nanos,
        deadline: Nanos,
        rng: &mut fastrand::Rng,
    ) -> Nanos {
        let fires = match (self, primitive) {
            (Self::Ideal, _) => return deadline,
            (Self::Windows { .. }, Primitive::WinSleep1ms) => next_tick(deadline, MILLISECOND),
            (Self::Windows { .. }, Primitive::WaitableTimer) => {
                next_tick(deadline, HIGH_RESOLUTION_TICK)
            }
            (Self::Windows { system_tick, .. }, Primitive::WinSleep) => {
                next_tick(deadline, system_tick)
            }
            (Self::Windows { tick, .. }, _) => next_tick(deadline, tick),
            (Self::Macos, _) => deadline + ((deadline - now) / 8).min(MILLISECOND),
            (Self::Linux, Primitive::Precise | Primitive::Timerfd) => deadline,
            (Self::Linux, _) => deadline + LINUX_SLACK,
        };
        fires + rng.i64(WAKE_LATENCY)
    }

    pub fn offers(self, primitive: Primitive) -> bool {
        use Primitive::{
            Deadline, MachWait, Precise, Sleep, Timerfd, WaitableTimer, WinSleep, WinSleep1ms,
        };
        matches!(
            (self, primitive),
            (Self::Ideal, _)
                | (_, Sleep | Deadline | Precise)
                | (Self::Windows { .. }, WinSleep | WinSleep1ms | WaitableTimer)
                | (Self::Macos, MachWait)
                | (Self::Linux, Timerfd)
        )
    }

    pub fn best_wait(self) -> Primitive {
        if self == Self::Linux { Primitive::Timerfd } else { Primitive::Deadline }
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
