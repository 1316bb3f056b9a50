//! The millisecond limiter as it is often written, with a comparison that fails at the wrap.

use crate::limiter::{Pace, Tuning};
use crate::time::{Clock, MICROSECOND, MILLISECOND, Nanos, Rate, Steps};

/// The uptime at which the 32-bit millisecond counter returns to zero.
pub const WRAP: Nanos = (1 << 32) * MILLISECOND;

/// What a frame that is not held back is taken to last: the period of the highest rate.
const UNCAPPED_FRAME: Nanos = 100 * MICROSECOND;

/// A deadline missed just before the wrap is waited for until the next one, 49 days on. A minute
/// makes the point.
const LONGEST_FREEZE_MS: u32 = 60_000;

/// `deadline += period; while (now < deadline);` in 32 bits, with the periods of `ms-pattern`.
///
/// The deadline wraps first, so frames run uncapped. Then the counter wraps, and the loop freezes
/// until it has caught up with the deadline.
pub struct NaiveWrap {
    steps: Steps,
    deadline: u32,
}

impl NaiveWrap {
    pub fn new(rate: Rate, clock: &mut dyn Clock) -> Self {
        Self { steps: Steps::new(rate, 1_000), deadline: clock.millis() }
    }
}

impl Pace for NaiveWrap {
    fn wait(&mut self, clock: &mut dyn Clock, _: &Tuning) {
        let span = self.steps.step() as u32;
        self.deadline = self.deadline.wrapping_add(span);
        let now = clock.millis();
        if now < self.deadline {
            clock.poll_millis(now, (self.deadline - now).min(span + LONGEST_FREEZE_MS));
        } else {
            clock.work(UNCAPPED_FRAME);
        }
    }

    fn due(&self, clock: &mut dyn Clock) -> Nanos {
        let next = self.deadline.wrapping_add(self.steps.peek() as u32);
        let left = next.saturating_sub(clock.millis()).min(LONGEST_FREEZE_MS);
        (clock.now() / MILLISECOND + Nanos::from(left)) * MILLISECOND
    }

    fn set_rate(&mut self, rate: Rate) {
        self.steps.set_rate(rate, 1_000);
    }
}
