//! The schedule that counts each period from the frame's own start.

use super::pace::{Pace, Tuning};
use crate::library::time::{Clock, Nanos, Primitive, Rate};

/// Whether a sleep is shortened by the amount that the last one ran over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Carry {
    Nothing,
    LastOversleep,
}

pub struct Relative {
    carry: Carry,
    period: Nanos,
    started: Nanos,
    overslept: Nanos,
}

impl Relative {
    pub fn new(carry: Carry, rate: Rate, now: Nanos) -> Self {
        Self { carry, period: rate.period_ns(), started: now, overslept: 0 }
    }
}

impl Pace for Relative {
    fn wait(&mut self, clock: &mut dyn Clock, _: &Tuning) {
        let deadline = self.due(clock);
        self.started = clock.now();
        if self.started >= deadline {
            return;
        }
        clock.sleep_until(Primitive::Sleep, deadline);
        self.started = clock.now();
        // As in MangoHud, an oversleep above half a period is taken for an accident.
        let over = self.started - deadline;
        let carried = self.carry == Carry::LastOversleep && (0..=self.period / 2).contains(&over);
        self.overslept = if carried { over } else { 0 };
    }

    fn due(&self, _: &mut dyn Clock) -> Nanos {
        self.started + self.period - self.overslept
    }

    fn pause_until(&mut self, clock: &mut dyn Clock, instant: Nanos, _: &Tuning) {
        clock.sleep_until(Primitive::Sleep, instant);
    }

    fn restart(&mut self, clock: &mut dyn Clock) {
        (self.started, self.overslept) = (clock.now(), 0);
    }

    fn set_rate(&mut self, rate: Rate) {
        self.period = rate.period_ns();
        self.overslept = self.overslept.min(self.period / 2);
    }
}
