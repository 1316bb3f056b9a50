//! What every limiter has in common.

use super::LatePolicy;
use crate::library::time::{Clock, MICROSECOND, Nanos, Rate, Spin};

/// The settings that some methods take. They may change from one frame to the next.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tuning {
    /// `hybrid`: how long before the deadline its sleep ends.
    pub margin: Nanos,
    /// `hybrid`: how it spins.
    pub spin: Spin,
    /// `adaptive`: the share of one core that it may spin away, from 0 to 1.
    pub cpu_budget: f64,
    /// The methods that wait for a deadline: what follows a late frame.
    pub late: LatePolicy,
    /// `just-in-time`: the share of presents that it may miss, from 0 to 1.
    pub miss_budget: f64,
    /// `just-in-time`: whether it may miss more than that, where few misses cost much input age.
    pub spares_input_age: bool,
}

impl Tuning {
    /// For a cap that is put on a game from outside, whose player did not choose a budget.
    #[cfg(any(probe, test))]
    pub fn for_a_cap() -> Self {
        Self { spares_input_age: true, ..Self::default() }
    }

    /// Takes a percentage from outside, where it may be anything. NaN changes nothing.
    pub fn set_cpu_budget_percent(&mut self, percent: f64) {
        set_share(&mut self.cpu_budget, percent);
    }

    /// Takes the percentage of presents that may be missed. NaN changes nothing.
    pub fn set_miss_budget_percent(&mut self, percent: f64) {
        set_share(&mut self.miss_budget, percent);
    }
}

fn set_share(share: &mut f64, percent: f64) {
    if !percent.is_nan() {
        *share = percent.clamp(0.0, 100.0) / 100.0;
    }
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            // A starting point until a sleep curve gives the host's own.
            margin: 250 * MICROSECOND,
            spin: Spin::Pause,
            // Enough to hide a 1 ms timer tick at 144 fps. A finer host uses far less of it.
            cpu_budget: 0.1,
            late: LatePolicy::default(),
            miss_budget: 0.01,
            spares_input_age: false,
        }
    }
}

/// A running limiter. Its first frame starts when it is made.
pub trait Pace: Send {
    /// Returns when the next frame is due to start.
    fn wait(&mut self, clock: &mut dyn Clock, tuning: &Tuning);

    /// The instant at which [`wait`](Self::wait) means to return. It may have passed. The default
    /// is for a limiter that never waits.
    fn due(&self, clock: &mut dyn Clock) -> Nanos {
        clock.now()
    }

    /// Waits until about `instant`, in the way of this method, and leaves the schedule as it is.
    /// The default is a busy-wait.
    fn pause_until(&mut self, clock: &mut dyn Clock, instant: Nanos, _: &Tuning) {
        clock.spin_until(instant, Spin::Pause);
    }

    /// The schedule's next deadline and all later ones move by `span`. Returns false, and does
    /// nothing, for a method with a schedule of its own.
    fn shift(&mut self, _span: Nanos) -> bool {
        false
    }

    /// Starts the schedule again, with a frame that begins now. The default is for a limiter that
    /// nobody pauses.
    fn restart(&mut self, _: &mut dyn Clock) {}

    /// Changes the rate. The frame under way gets the new period.
    fn set_rate(&mut self, rate: Rate);

    /// The frames after which its periods repeat, for a method that varies them on purpose.
    #[cfg(feature = "cli")]
    fn cycle(&self) -> u64 {
        1
    }

    /// Whether frames have lately been late because the CPU budget could not buy accuracy.
    fn budget_limited(&self) -> bool {
        false
    }
}

/// A way of reaching one instant.
pub trait Wait: Send {
    /// Waits for `deadline`, which is in the future. Such waits come about once a `period`.
    fn until(&mut self, clock: &mut dyn Clock, deadline: Nanos, period: Nanos, tuning: &Tuning);

    /// Waits for about `instant`. The caller learns the lateness and allows for it, so a spin is wasted.
    fn roughly_until(
        &mut self,
        clock: &mut dyn Clock,
        instant: Nanos,
        period: Nanos,
        tuning: &Tuning,
    ) {
        self.until(clock, instant, period, tuning);
    }

    /// See [`Pace::budget_limited`].
    fn budget_limited(&self) -> bool {
        false
    }
}
