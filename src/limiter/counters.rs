//! Limiters that poll a counter, and so can only have periods of whole ticks.

use super::pace::{Pace, Tuning};
use crate::time::{Clock, Rate, Steps};

/// How a period becomes whole milliseconds.
#[derive(Clone, Copy)]
pub enum Rounding {
    Nearest,
    Down,
    /// Down or up by turns, so that the mean is exact.
    Pattern,
}

/// Polls the 32-bit millisecond counter.
pub struct Milliseconds {
    rounding: Rounding,
    rate: Rate,
    steps: Steps,
    slot: u32,
}

impl Milliseconds {
    pub fn new(rounding: Rounding, rate: Rate, clock: &mut dyn Clock) -> Self {
        Self { rounding, rate, steps: Steps::new(rate, 1_000), slot: clock.millis() }
    }
}

impl Pace for Milliseconds {
    fn wait(&mut self, clock: &mut dyn Clock, _: &Tuning) {
        // A steady period of zero would be no limiter at all.
        let span = match self.rounding {
            Rounding::Nearest => self.rate.rounded_period(1_000).max(1),
            Rounding::Down => Steps::new(self.rate, 1_000).step().max(1),
            Rounding::Pattern => self.steps.step(),
        } as u32;
        let now = clock.poll_millis(self.slot, span);
        let due = self.slot.wrapping_add(span);
        self.slot = if now.wrapping_sub(due) < span { due } else { now };
    }

    fn set_rate(&mut self, rate: Rate) {
        (self.rate, self.steps) = (rate, Steps::new(rate, 1_000));
    }

    fn cycle(&self) -> u64 {
        match self.rounding {
            Rounding::Nearest | Rounding::Down => 1,
            Rounding::Pattern => self.steps.cycle(),
        }
    }
}

/// Polls the performance counter.
pub struct Counter {
    rate: Rate,
    slot: u64,
}

impl Counter {
    pub fn new(rate: Rate, clock: &mut dyn Clock) -> Self {
        Self { rate, slot: clock.counter() }
    }
}

impl Pace for Counter {
    fn wait(&mut self, clock: &mut dyn Clock, _: &Tuning) {
        let span = self.rate.rounded_period(clock.counter_hz()).max(1);
        let due = self.slot + span;
        let now = clock.poll_counter(due);
        self.slot = if now - due < span { due } else { now };
    }

    fn set_rate(&mut self, rate: Rate) {
        self.rate = rate;
    }
}
