//! The limiter that a game holds: a method on the real clock, with statistics.

use std::fmt;
use std::time::Duration;

use super::{LatePolicy, Method, Pace, Tuning};
use crate::library::time::{
    Clock, Nanos, Rate, RealClock, Spin, Unavailable, Usage, to_duration, to_nanos,
};

/// Holds a loop to a frame rate.
///
/// Call [`wait`](Self::wait) once a frame. Deadlines are exact fractions of a second, so the rate
/// does not drift.
///
/// ```
/// let mut limiter = tickscope::Limiter::new("240".parse()?);
/// for _ in 0..3 {
///     // Read input, update, draw and present here.
///     limiter.wait();
/// }
/// assert_eq!(limiter.stats().frames, 3);
/// # Ok::<(), tickscope::RateError>(())
/// ```
pub struct Limiter {
    clock: RealClock,
    pace: Box<dyn Pace>,
    rate: Rate,
    is_uncapped: bool,
    tuning: Tuning,
    tally: IntervalTotals,
}

impl Limiter {
    /// An [adaptive](Method::Adaptive) limiter, whose first frame starts now.
    pub fn new(rate: Rate) -> Self {
        Self::with_method(rate, Method::Adaptive).expect("every system has a precise wait")
    }

    /// A limiter that uses another method.
    ///
    /// # Errors
    ///
    /// When the method belongs to another system, or this one refuses it.
    pub fn with_method(rate: Rate, method: Method) -> Result<Self, Unavailable> {
        let mut clock = RealClock::new();
        let pace = method.start(rate, &mut clock)?;
        let tally = IntervalTotals::starting(clock.now(), clock.usage());
        Ok(Self { clock, pace, rate, is_uncapped: false, tuning: Tuning::default(), tally })
    }

    /// Waits until the next frame is due, and returns the time since the last one started.
    ///
    /// It does not allocate, and a signal does not shorten it. It may change settings of the calling
    /// thread: see [`allow_thread_settings`](Self::allow_thread_settings).
    pub fn wait(&mut self) -> Duration {
        if self.is_uncapped {
            self.pace.restart(&mut self.clock);
        } else {
            self.pace.wait(&mut self.clock, &self.tuning);
        }
        let period = (!self.is_uncapped).then(|| self.rate.period_ns());
        to_duration(self.tally.frame(self.clock.now(), period))
    }

    /// The rate that it holds.
    pub fn rate(&self) -> Rate {
        self.rate
    }

    /// Changes the rate, from the frame under way. What was learnt about the machine is kept.
    pub fn set_rate(&mut self, rate: Rate) {
        if rate != self.rate {
            self.rate = rate;
            self.pace.set_rate(rate);
        }
    }

    /// Turns the cap off, as for fast-forward, or on again. While it is off, [`wait`](Self::wait)
    /// returns at once and no frame counts as late. The frames gained are not paid back later.
    pub fn set_uncapped(&mut self, uncapped: bool) {
        self.is_uncapped = uncapped;
    }

    /// Starts a frame now, after a pause or a loading screen in which the loop did not run. The next
    /// [`wait`](Self::wait) leaves the pause out of the time that it returns, and so do the statistics.
    pub fn resume(&mut self) {
        self.pace.restart(&mut self.clock);
        self.tally.skip_to(self.clock.now());
    }

    /// Sets how much of one core the adaptive method may spin away, from 0 to 100 percent.
    ///
    /// The default is 10. It is a ceiling: a machine with fine timers needs far less.
    pub fn set_cpu_budget(&mut self, percent: f64) {
        self.tuning.set_cpu_budget_percent(percent);
    }

    /// Sets what follows a late frame, for the methods that wait for a deadline. `sleep`,
    /// `sleep-carry`, `counter` and the `ms-` methods have schedules of their own.
    pub fn set_late_policy(&mut self, policy: LatePolicy) {
        self.tuning.late = policy;
    }

    /// Sets how early [`Method::Hybrid`] wakes in order to spin. The default is 250 µs;
    /// `tickscope bench` measures the right one for a machine.
    pub fn set_margin(&mut self, margin: Duration) {
        self.tuning.margin = to_nanos(margin);
    }

    /// Sets how [`Method::Hybrid`] spins. The default is [`Spin::Pause`]; `tickscope bench` says
    /// which is better on a machine.
    pub fn set_spin(&mut self, spin: Spin) {
        self.tuning.spin = spin;
    }

    /// Sets whether [`Method::Adaptive`] may change the waiting thread's settings, so that it wakes
    /// promptly for little CPU, also when every core is busy. By default it may.
    ///
    /// On Linux it removes the thread's timer slack and, once a wake-up has been held up, asks for a
    /// scheduler slice of 100 µs. The thread's share of the CPU stays the same. Both stay until this
    /// is refused or the limiter is dropped, on that thread. New threads and programs do not get
    /// the slice, but they do inherit the timer slack. On Windows it raises the thread's priority
    /// while it sleeps. It never undoes someone else's change.
    pub fn allow_thread_settings(&mut self, allowed: bool) {
        self.clock.allow_thread_settings(allowed);
    }

    /// How the frames have gone since the limiter was made or its statistics were reset.
    pub fn stats(&self) -> Stats {
        self.tally.stats(self.clock.usage(), self.pace.budget_limited())
    }

    /// Starts the statistics afresh. The schedule goes on as it was.
    pub fn reset_stats(&mut self) {
        self.tally = IntervalTotals::starting(self.tally.last, self.clock.usage());
    }
}

impl fmt::Debug for Limiter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limiter")
            .field("rate", &self.rate)
            .field("stats", &self.stats())
            .finish_non_exhaustive()
    }
}

/// Figures that a game can show. All are zero before the first frame ends.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Frames that have ended.
    pub frames: u64,
    /// Frames that ran more than a tenth over their period.
    pub late_frames: u64,
    /// Frames over total time.
    pub average_fps: f64,
    /// The mean distance between a frame's length and the period.
    pub mean_error: Duration,
    /// The largest such distance.
    pub max_error: Duration,
    /// Time spent spinning, in percent of all time. [`Method::SpinSleep`] does not tell its own.
    pub spin_percent: f64,
    /// Sleeps in a frame, on average.
    pub wakeups_per_frame: f64,
    /// Whether frames have lately been late because this machine's timers are too coarse for the
    /// CPU budget. A larger budget would help.
    pub budget_limited: bool,
}

struct IntervalTotals {
    first: Nanos,
    last: Nanos,
    usage_at_first: Usage,
    frames: u64,
    late_frames: u64,
    error_sum: Nanos,
    error_max: Nanos,
}

impl IntervalTotals {
    fn starting(now: Nanos, usage: Usage) -> Self {
        Self {
            first: now,
            last: now,
            usage_at_first: usage,
            frames: 0,
            late_frames: 0,
            error_sum: 0,
            error_max: 0,
        }
    }

    /// Leaves out the time from the last frame's end until `now`.
    fn skip_to(&mut self, now: Nanos) {
        (self.first, self.last) = (self.first + now - self.last, now);
    }

    /// Counts the frame that ends at `now`, and returns its length. With no period it has no error.
    fn frame(&mut self, now: Nanos, period: Option<Nanos>) -> Nanos {
        let interval = now - self.last;
        let period = period.unwrap_or(interval);
        let error = interval - period;
        self.last = now;
        self.frames += 1;
        self.late_frames += u64::from(error > period / 10);
        self.error_sum += error.abs();
        self.error_max = self.error_max.max(error.abs());
        interval
    }

    fn stats(&self, usage: Usage, budget_limited: bool) -> Stats {
        let (frames, elapsed) = (self.frames.max(1), (self.last - self.first).max(1) as f64);
        Stats {
            frames: self.frames,
            late_frames: self.late_frames,
            average_fps: self.frames as f64 * 1e9 / elapsed,
            mean_error: to_duration(self.error_sum / frames as Nanos),
            max_error: to_duration(self.error_max),
            spin_percent: (usage.spun - self.usage_at_first.spun) as f64 * 100.0 / elapsed,
            wakeups_per_frame: (usage.wakeups - self.usage_at_first.wakeups) as f64 / frames as f64,
            budget_limited,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statistics_follow_from_the_frames() {
        let mut tally = IntervalTotals::starting(0, Usage::default());
        assert_eq!(tally.stats(Usage::default(), false), Stats::default());
        for end in [10_000_000, 24_000_000, 30_000_000, 40_000_000] {
            tally.frame(end, Some(10_000_000));
        }
        let expected = Stats {
            frames: 4,
            late_frames: 1,
            average_fps: 100.0,
            mean_error: Duration::from_millis(2),
            max_error: Duration::from_millis(4),
            spin_percent: 5.0,
            wakeups_per_frame: 1.5,
            budget_limited: false,
        };
        assert_eq!(tally.stats(Usage { wakeups: 6, spun: 2_000_000 }, false), expected);
    }

    #[test]
    fn a_pause_and_an_uncapped_frame_are_no_errors() {
        let mut tally = IntervalTotals::starting(0, Usage::default());
        tally.skip_to(5_000_000_000);
        assert_eq!(tally.frame(5_010_000_000, Some(10_000_000)), 10_000_000);
        assert_eq!(tally.frame(5_040_000_000, None), 30_000_000);
        let expected = Stats { frames: 2, average_fps: 50.0, ..Stats::default() };
        assert_eq!(tally.stats(Usage::default(), false), expected);
    }
}
