//! Limiters that poll a counter, and so can only have periods of whole ticks.

use super::pace::{Pace, Tuning};
use crate::library::time::{Clock, MILLISECOND, Nanos, Rate, SECOND, Steps};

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
    /// The slot's instant on the monotonic clock, as the counter cannot place it within a tick.
    slot_time: Nanos,
}

impl Milliseconds {
    pub fn new(rounding: Rounding, rate: Rate, clock: &mut dyn Clock) -> Self {
        Self {
            rounding,
            rate,
            steps: Steps::new(rate, 1_000),
            slot: clock.millis(),
            slot_time: clock.now(),
        }
    }

    /// The period of the frame under way. A steady one of zero would be no limiter at all.
    fn span(&self) -> u32 {
        (match self.rounding {
            Rounding::Nearest => self.rate.rounded_period(1_000).max(1),
            Rounding::Down => Steps::new(self.rate, 1_000).step().max(1),
            Rounding::Pattern => self.steps.peek(),
        }) as u32
    }
}

impl Pace for Milliseconds {
    fn wait(&mut self, clock: &mut dyn Clock, _: &Tuning) {
        let span = self.span();
        self.steps.step();
        let (last, waits) = (self.slot, clock.millis().wrapping_sub(self.slot) < span);
        let now = clock.poll_millis(self.slot, span);
        let due = self.slot.wrapping_add(span);
        self.slot = if now.wrapping_sub(due) < span { due } else { now };
        self.slot_time = if waits {
            clock.now() - Nanos::from(now.wrapping_sub(self.slot)) * MILLISECOND
        } else {
            self.slot_time + Nanos::from(self.slot.wrapping_sub(last)) * MILLISECOND
        };
    }

    fn due(&self, _: &mut dyn Clock) -> Nanos {
        self.slot_time + Nanos::from(self.span()) * MILLISECOND
    }

    fn pause_until(&mut self, clock: &mut dyn Clock, instant: Nanos, _: &Tuning) {
        clock.poll_millis(self.slot, ((instant - self.slot_time).max(0) / MILLISECOND) as u32);
    }

    fn restart(&mut self, clock: &mut dyn Clock) {
        (self.slot, self.slot_time) = (clock.millis(), clock.now());
    }

    fn set_rate(&mut self, rate: Rate) {
        self.rate = rate;
        self.steps.set_rate(rate, 1_000);
    }

    #[cfg(feature = "cli")]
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

    fn span(&self, clock: &dyn Clock) -> u64 {
        self.rate.rounded_period(clock.counter_hz()).max(1)
    }
}

impl Pace for Counter {
    fn wait(&mut self, clock: &mut dyn Clock, _: &Tuning) {
        let span = self.span(clock);
        let due = self.slot + span;
        let now = clock.poll_counter(due);
        self.slot = if now - due < span { due } else { now };
    }

    fn due(&self, clock: &mut dyn Clock) -> Nanos {
        let ticks = i128::from(self.slot + self.span(clock)) - i128::from(clock.counter());
        clock.now() + (ticks * i128::from(SECOND) / i128::from(clock.counter_hz())) as Nanos
    }

    fn restart(&mut self, clock: &mut dyn Clock) {
        self.slot = clock.counter();
    }

    fn set_rate(&mut self, rate: Rate) {
        self.rate = rate;
    }
}
