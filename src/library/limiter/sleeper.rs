//! The adaptive wait alone, for a loop that keeps its own schedule.

use std::fmt;
use std::time::Instant;

use super::Tuning;
use super::adaptive::Adaptive;
use super::pace::Wait;
use crate::library::time::{Clock, Nanos, Primitive, RealClock, to_duration, to_nanos};

/// Sleeps to an instant, accurately and cheaply. Keep one for many waits: it learns the machine.
///
/// ```
/// use std::time::{Duration, Instant};
///
/// let mut sleeper = tickscope::Sleeper::new();
/// let deadline = Instant::now() + Duration::from_millis(2);
/// sleeper.sleep_until(deadline);
/// assert!(Instant::now() >= deadline);
/// ```
pub struct Sleeper {
    clock: RealClock,
    wait: Adaptive,
    tuning: Tuning,
    last_deadline: Option<Nanos>,
}

impl Sleeper {
    /// A sleeper that knows nothing of the machine yet.
    pub fn new() -> Self {
        let mut clock = RealClock::new();
        clock.open(Primitive::Precise).expect("every system has a precise wait");
        Self { clock, wait: Adaptive::default(), tuning: Tuning::default(), last_deadline: None }
    }

    /// Returns at `deadline`, never before it, and at once if it has passed.
    #[expect(clippy::disallowed_methods, reason = "the caller's deadline is an `Instant`")]
    pub fn sleep_until(&mut self, deadline: Instant) {
        let now = self.clock.now();
        self.sleep_until_ns(now + to_nanos(deadline.saturating_duration_since(Instant::now())));
        // The two clocks were read a moment apart.
        while Instant::now() < deadline {
            std::hint::spin_loop();
        }
    }

    /// Returns at a `deadline` on the library's own clock.
    pub(crate) fn sleep_until_ns(&mut self, deadline: Nanos) {
        let now = self.clock.now();
        let left = to_nanos(to_duration(deadline.saturating_sub(now)));
        if left > 0 {
            // The budget is a share of the time from one wait to the next, but a long pause
            // between two waits earns no long spin.
            let period = (now + left - self.last_deadline.unwrap_or(now))
                .clamp(left, left.saturating_mul(8));
            self.wait.until(&mut self.clock, now + left, period, &self.tuning);
        }
        self.last_deadline = Some(now + left);
    }

    /// Sets how much of one core it may spin away, from 0 to 100 percent. The default is 10.
    pub fn set_cpu_budget(&mut self, percent: f64) {
        self.tuning.set_cpu_budget_percent(percent);
    }

    /// See [`Limiter::allow_thread_settings`](crate::Limiter::allow_thread_settings).
    pub fn allow_thread_settings(&mut self, allowed: bool) {
        self.clock.allow_thread_settings(allowed);
    }

    /// Whether waits have lately ended late because this machine's timers are too coarse for the
    /// CPU budget.
    pub fn budget_limited(&self) -> bool {
        self.wait.budget_limited()
    }
}

impl Default for Sleeper {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Sleeper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sleeper")
            .field("cpu_budget", &self.tuning.cpu_budget)
            .finish_non_exhaustive()
    }
}
