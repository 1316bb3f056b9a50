//! A modelled machine whose cores are all busy, so that a thread can be kept from running.
//!
//! Its figures are rounded from what a Linux guest with a tick of 4 ms did under load.

use super::{HostModel, MICROSECOND, MILLISECOND, Nanos, Primitive, Spin};

/// The chance that a wake-up is held up, for each millisecond of the sleep before it.
const HELD_PER_MS: f64 = 0.003;

/// How long a thread may run before a tick takes its core away.
const SLICE: Nanos = 1_400 * MICROSECOND;

pub struct Scheduler {
    tick: Nanos,
    /// Whether the system grants a short slice, which halves the chance of being held up.
    grants_short_slice: bool,
    has_short_slice: bool,
    rng: fastrand::Rng,
}

impl Scheduler {
    pub fn new(tick: Nanos, grants_short_slice: bool) -> Self {
        Self { tick, grants_short_slice, has_short_slice: false, rng: fastrand::Rng::with_seed(1) }
    }

    fn tick_after(&self, time: Nanos) -> Nanos {
        (time / self.tick + 1) * self.tick
    }
}

impl HostModel for Scheduler {
    fn wake(&mut self, primitive: Primitive, now: Nanos, deadline: Nanos) -> Nanos {
        let slack = if primitive == Primitive::Precise { 0 } else { 50 * MICROSECOND };
        let due =
            deadline + slack + 5 * MICROSECOND + (-3e3 * (1.0 - self.rng.f64()).ln()) as Nanos;
        let chance = HELD_PER_MS * (deadline - now) as f64 / MILLISECOND as f64;
        let held = self.rng.f64() < if self.has_short_slice { chance / 2.0 } else { chance };
        if held { self.tick_after(due) } else { due }
    }

    fn spin_end(&mut self, spin: Spin, now: Nanos, deadline: Nanos) -> Nanos {
        match spin {
            Spin::Yield => self.tick_after(deadline),
            Spin::Pause => {
                // From the first tick after its slice, the thread has the core every other tick.
                let lost = self.tick_after(now + SLICE);
                let away = deadline > lost && (deadline - lost) / self.tick % 2 == 0;
                if away { self.tick_after(deadline) } else { deadline }
            }
        }
    }

    fn wake_cost(&self) -> Nanos {
        6 * MICROSECOND
    }

    fn begin_precise(&mut self, contended: bool) {
        self.has_short_slice |= contended && self.grants_short_slice;
    }

    /// A system that grants no slice stands for one whose settings are put back in every wait.
    fn restore_time(&self) -> Nanos {
        if self.grants_short_slice { 0 } else { 15 * MICROSECOND }
    }
}
