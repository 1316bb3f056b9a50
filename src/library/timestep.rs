//! The accumulator, in exact arithmetic.

use std::time::Duration;

use crate::library::time::{MILLISECOND, Nanos, Rate, SECOND, to_nanos};

/// Long enough to ride out a hitch, and short enough that slow logic cannot lock the game up.
const DEFAULT_CATCH_UP: Nanos = 250 * MILLISECOND;

/// A day's steps at the highest rate still fit a `u32`.
const LONGEST_CATCH_UP: Nanos = 86_400 * SECOND;

/// Turns frame times into fixed logic steps and a blend weight.
///
/// Time is counted in exact fractions, so the steps never drift from the rate.
///
/// ```
/// use std::time::Duration;
///
/// let mut timestep = tickscope::FixedTimestep::new("50".parse()?);
/// let (mut previous, mut current) = (0.0, 0.0);
///
/// // A frame of 50 ms holds two and a half steps of 20 ms.
/// for _ in 0..timestep.advance(Duration::from_millis(50)) {
///     previous = current;
///     current += 100.0 * timestep.step().as_secs_f64();
/// }
/// let drawn = previous + (current - previous) * timestep.blend();
/// assert_eq!((previous, current, drawn), (2.0, 4.0, 3.0));
/// # Ok::<(), tickscope::RateError>(())
/// ```
#[derive(Debug, Clone)]
pub struct FixedTimestep {
    pub(crate) rate: Rate,
    /// Time not yet stepped, in nanoseconds times the rate's numerator.
    pub(crate) owed: u128,
    pub(crate) max_catch_up: Nanos,
}

impl FixedTimestep {
    /// A timestep of `rate` steps a second, with no time owed.
    pub fn new(rate: Rate) -> Self {
        Self { rate, owed: Self::head_start(rate), max_catch_up: DEFAULT_CATCH_UP }
    }

    /// Adds the time since the last frame, and returns how many steps to run now.
    #[must_use = "these steps are owed to the game's logic"]
    pub fn advance(&mut self, elapsed: Duration) -> u32 {
        self.advance_ns(to_nanos(elapsed)).0
    }

    /// The length of one step, to the nearest nanosecond.
    pub fn step(&self) -> Duration {
        self.rate.period()
    }

    /// How far the frame is into the next step, from 0 up to 1.
    ///
    /// Draw `previous + (current - previous) * blend`. That is smooth at any frame rate, and one
    /// step behind.
    pub fn blend(&self) -> f64 {
        // A step is under 2^60, and these conversions are far cheaper from 64 bits.
        let past = self.owed.saturating_sub(Self::head_start(self.rate)) as u64;
        past as f64 / self.length() as u64 as f64
    }

    /// Changes the number of steps a second. The blend weight stays, so nothing that is drawn jumps.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tickscope::{FixedTimestep, Rate};
    ///
    /// let mut timestep = FixedTimestep::new(Rate::whole(50));
    /// assert_eq!(timestep.advance(Duration::from_millis(10)), 0);
    /// timestep.set_rate(Rate::whole(100));
    /// assert_eq!(timestep.blend(), 0.5);
    /// assert_eq!(timestep.advance(Duration::from_millis(15)), 2);
    /// ```
    pub fn set_rate(&mut self, rate: Rate) {
        if rate == self.rate {
            return;
        }
        let (past, length) = (self.owed.saturating_sub(Self::head_start(self.rate)), self.length());
        self.rate = rate;
        self.owed = (past * self.length() / length + Self::head_start(rate)).min(self.length() - 1);
    }

    /// Sets the most time that one frame may add, up to a day. The default is 250 ms.
    ///
    /// The rest is dropped. Logic that cannot keep up then slows the game, instead of owing more
    /// with every frame.
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// let mut timestep = tickscope::FixedTimestep::new("100".parse()?);
    /// assert_eq!(timestep.advance(Duration::from_secs(5)), 25);
    /// timestep.set_max_catch_up(Duration::from_millis(100));
    /// assert_eq!(timestep.advance(Duration::from_secs(5)), 10);
    /// # Ok::<(), tickscope::RateError>(())
    /// ```
    pub fn set_max_catch_up(&mut self, limit: Duration) {
        self.max_catch_up = to_nanos(limit).min(LONGEST_CATCH_UP);
    }

    /// The steps to run, and the time that the cap dropped.
    pub(crate) fn advance_ns(&mut self, elapsed: Nanos) -> (u32, Nanos) {
        let kept = elapsed.clamp(0, self.max_catch_up);
        self.owed += kept as u128 * u128::from(self.rate.fraction().0);
        let steps = self.owed / self.length();
        self.owed -= steps * self.length();
        (steps as u32, (elapsed - kept).max(0))
    }

    pub(crate) fn length(&self) -> u128 {
        SECOND as u128 * u128::from(self.rate.fraction().1)
    }

    /// Just under a nanosecond. Clocks round down, and without it 60 exact frames a second would
    /// take 0, 1 and 2 steps of 60 Hz by turns.
    fn head_start(rate: Rate) -> u128 {
        u128::from(rate.fraction().0) - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::time::Steps;

    #[test]
    fn exact_frames_at_the_logic_rate_take_one_step_each() {
        for rate in ["60", "144", "59.94", "60000/1001"] {
            let rate: Rate = rate.parse().unwrap();
            let mut frames = Steps::new(rate, SECOND as u64);
            let mut timestep = FixedTimestep::new(rate);
            for _ in 0..2_000 {
                assert_eq!(timestep.advance(Duration::from_nanos(frames.step())), 1, "{rate}");
                assert!(timestep.blend() < 1e-6);
            }
        }
    }

    #[test]
    fn uneven_frames_add_up_to_the_exact_count_of_steps() {
        let mut timestep = FixedTimestep::new(Rate::new(60_000, 1_001).unwrap());
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut left, mut steps) = (10_010 * SECOND, 0);
        while left > 0 {
            let frame = rng.i64(0..200 * MILLISECOND).min(left);
            steps += timestep.advance_ns(frame).0;
            left -= frame;
            assert!((0.0..1.0).contains(&timestep.blend()));
        }
        assert_eq!(steps, 600_000);
    }

    #[test]
    fn the_cap_is_a_time_and_not_a_count_of_steps() {
        for (rate, steps) in [(60, 15), (1_000, 250), (10_000, 2_500)] {
            assert_eq!(FixedTimestep::new(Rate::whole(rate)).advance(Duration::MAX), steps);
        }
        let mut uncapped = FixedTimestep::new(Rate::whole(10_000));
        uncapped.set_max_catch_up(Duration::MAX);
        assert_eq!(uncapped.advance(Duration::MAX), 864_000_000);
    }
}
