//! The schedule of absolute deadlines, on which one frame's error does not move the next.

use super::late_policy::LatePolicy;
use super::pace::{Pace, Tuning, Wait};
use crate::library::time::{Clock, Nanos, Rate, SECOND, Steps};

pub struct Grid<W> {
    wait: W,
    steps: Steps,
    period: Nanos,
    /// When the frame under way was due to start.
    slot: Nanos,
}

impl<W: Wait> Grid<W> {
    pub fn new(wait: W, rate: Rate, now: Nanos) -> Self {
        Self { wait, steps: Steps::new(rate, SECOND as u64), period: rate.period_ns(), slot: now }
    }
}

impl<W: Wait> Pace for Grid<W> {
    fn wait(&mut self, clock: &mut dyn Clock, tuning: &Tuning) {
        let mut deadline = self.slot + self.steps.step() as Nanos;
        let mut now = clock.now();
        if now > deadline {
            match tuning.late {
                LatePolicy::Repay => {}
                LatePolicy::Restart => deadline = now,
                LatePolicy::Skip => {
                    deadline += ((now - deadline - 1) / self.period + 1) * self.period;
                }
            }
        }
        if now < deadline {
            self.wait.until(clock, deadline, self.period, tuning);
            now = clock.now();
        }
        // Judged after the wait, because a suspend usually falls inside one.
        self.slot = match tuning.late {
            _ if now - deadline < self.period => deadline,
            LatePolicy::Skip => now - (now - deadline) % self.period,
            LatePolicy::Repay | LatePolicy::Restart => now,
        };
    }

    fn due(&self, _: &mut dyn Clock) -> Nanos {
        self.slot + self.steps.peek() as Nanos
    }

    fn pause_until(&mut self, clock: &mut dyn Clock, instant: Nanos, tuning: &Tuning) {
        self.wait.roughly_until(clock, instant, self.period, tuning);
    }

    fn shift(&mut self, span: Nanos) -> bool {
        self.slot += span;
        true
    }

    fn restart(&mut self, clock: &mut dyn Clock) {
        self.slot = clock.now();
    }

    fn set_rate(&mut self, rate: Rate) {
        self.steps.set_rate(rate, SECOND as u64);
        self.period = rate.period_ns();
    }

    fn budget_limited(&self) -> bool {
        self.wait.budget_limited()
    }
}
