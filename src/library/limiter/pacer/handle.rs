//! The pacer that a game holds: the core on the real clock, with statistics.

use std::fmt;
use std::time::{Duration, Instant};

use super::vblank::FORGET_AFTER;
use super::{PacerCore, Placement, Present};
use crate::library::limiter::{Method, Tuning};
use crate::library::time::{
    Clock, Nanos, Rate, RealClock, Spin, Unavailable, to_duration, to_nanos,
};

/// Presents frames evenly and keeps their input fresh, although their work varies.
///
/// It learns how long a frame takes, and starts each one just early enough. Call
/// [`begin_frame`](Self::begin_frame) before reading input, and
/// [`before_present`](Self::before_present) just before the present. Neither allocates.
///
/// ```
/// let mut pacer = tickscope::Pacer::new("240".parse()?);
/// for _ in 0..3 {
///     pacer.begin_frame();
///     // Read input, update and draw here.
///     pacer.before_present();
///     // Present here.
/// }
/// assert_eq!(pacer.stats().frames, 3);
/// # Ok::<(), tickscope::RateError>(())
/// ```
pub struct Pacer {
    clock: RealClock,
    core: Box<PacerCore>,
    rate: Rate,
    tuning: Tuning,
    tally: PresentTotals,
}

impl Pacer {
    /// A [just-in-time](Placement::JustInTime) pacer with the [adaptive](Method::Adaptive) wait.
    pub fn new(rate: Rate) -> Self {
        Self::with_method(rate, Method::Adaptive).expect("every system has a precise wait")
    }

    /// A pacer that waits with another method.
    ///
    /// # Errors
    ///
    /// When the method belongs to another system, or this one refuses it.
    pub fn with_method(rate: Rate, method: Method) -> Result<Self, Unavailable> {
        let mut clock = RealClock::new();
        let core = Box::new(PacerCore::start(method, Placement::default(), rate, &mut clock)?);
        Ok(Self { clock, core, rate, tuning: Tuning::default(), tally: PresentTotals::default() })
    }

    /// Waits until the frame's work should start, and returns the time by which to advance the game.
    ///
    /// That is the time from the last frame's planned present to this one's, which stays even
    /// when the starts do not. Under [`Placement::AfterPresent`] it is the time between the starts.
    /// The first call returns zero, at once.
    pub fn begin_frame(&mut self) -> Duration {
        to_duration(self.core.begin_frame(&mut self.clock, &self.tuning))
    }

    /// Waits until the frame should be presented. A frame that is late is not held.
    ///
    /// A frame that is not presented may leave this call out, and the rate still holds.
    pub fn before_present(&mut self) {
        self.tally.add(self.core.before_present(&mut self.clock, &self.tuning));
    }

    /// The rate that it holds.
    pub fn rate(&self) -> Rate {
        self.rate
    }

    /// Changes the rate, from the frame under way. What was learnt is kept.
    pub fn set_rate(&mut self, rate: Rate) {
        self.rate = rate;
        self.core.set_rate(rate);
    }

    /// Turns the cap off, as for fast-forward, or on again. While it is off, neither call waits, and
    /// [`begin_frame`](Self::begin_frame) returns the time between the frames' starts.
    pub fn set_uncapped(&mut self, uncapped: bool) {
        self.core.set_uncapped(uncapped);
    }

    /// Call it after a pause or a loading screen in which the loop did not run, at any point of a
    /// frame. The game is not advanced by the pause, and the statistics leave it out.
    pub fn resume(&mut self) {
        self.core.resume(&mut self.clock);
        self.tally.is_paused = true;
    }

    /// Changes where it waits, from the next frame.
    pub fn set_placement(&mut self, placement: Placement) {
        self.core.set_placement(placement);
    }

    /// Sets how many presents [`Placement::JustInTime`] may miss, from 0 to 100 percent.
    ///
    /// The default is 1. A smaller budget starts frames earlier, so their input is older.
    pub fn set_miss_budget(&mut self, percent: f64) {
        self.tuning.set_miss_budget_percent(percent);
    }

    /// See [`Limiter::set_cpu_budget`](crate::Limiter::set_cpu_budget).
    pub fn set_cpu_budget(&mut self, percent: f64) {
        self.tuning.set_cpu_budget_percent(percent);
    }

    /// See [`Limiter::set_margin`](crate::Limiter::set_margin).
    pub fn set_margin(&mut self, margin: Duration) {
        self.tuning.margin = to_nanos(margin);
    }

    /// See [`Limiter::set_spin`](crate::Limiter::set_spin).
    pub fn set_spin(&mut self, spin: Spin) {
        self.tuning.spin = spin;
    }

    /// See [`Limiter::allow_thread_settings`](crate::Limiter::allow_thread_settings).
    pub fn allow_thread_settings(&mut self, allowed: bool) {
        self.clock.allow_thread_settings(allowed);
    }

    /// Locks the presents to a display, so that each comes `ahead` of a vblank.
    ///
    /// `vblank` is the time of any recent vblank, and `ahead` is what the GPU and the compositor
    /// need after the present. Call it on every frame; if `refresh` is exact, once a second is
    /// enough. The lock ends 5 s after the last vblank that it was given. Under
    /// [`Placement::AfterPresent`], it is the frames' starts that are locked.
    ///
    /// Returns whether it can lock. The pacer's period must be within 2% of a whole number of
    /// refreshes, its method must be one that waits for deadlines, and `vblank` must be within 5 s
    /// of now.
    #[expect(clippy::disallowed_methods, reason = "the caller's vblank is an `Instant`")]
    pub fn lock_to_vblank(&mut self, vblank: Instant, refresh: Rate, ahead: Duration) -> bool {
        let (now, instant) = (self.clock.now(), Instant::now());
        let from_now = to_nanos(vblank.saturating_duration_since(instant))
            - to_nanos(instant.saturating_duration_since(vblank));
        self.lock_to(now + from_now, refresh, ahead)
    }

    /// Locks the presents to a `vblank` on the library's own clock.
    pub(crate) fn lock_to(&mut self, vblank: Nanos, refresh: Rate, ahead: Duration) -> bool {
        // A time that is far from now is out of date, or was read from another clock.
        vblank.abs_diff(self.clock.now()) < FORGET_AFTER.unsigned_abs()
            && self.core.lock_to(vblank - to_nanos(ahead) % refresh.period_ns(), refresh)
    }

    /// How the frames have gone since the pacer was made or its statistics were reset.
    pub fn stats(&self) -> PacerStats {
        self.tally.stats()
    }

    /// Starts the statistics afresh. The schedule and what was learnt stay as they were.
    pub fn reset_stats(&mut self) {
        self.tally = PresentTotals::default();
    }
}

impl fmt::Debug for Pacer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pacer")
            .field("rate", &self.rate)
            .field("stats", &self.stats())
            .finish_non_exhaustive()
    }
}

/// Figures that a game can show. All are zero before the first present.
///
/// A frame's input age is the time from the return of [`Pacer::begin_frame`] to the return of
/// [`Pacer::before_present`]. It leaves out the GPU and the display.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct PacerStats {
    /// Frames that have been presented.
    pub frames: u64,
    /// Frames whose work ended after their deadline.
    pub missed_frames: u64,
    /// Presents a second, from the first present to the last, without pauses.
    pub average_fps: f64,
    /// The input age of the last frame.
    pub last_input_age: Duration,
    /// The mean input age.
    pub mean_input_age: Duration,
    /// The largest input age.
    pub max_input_age: Duration,
}

#[derive(Default)]
struct PresentTotals {
    last: Option<Present>,
    /// Whether a pause has come since the last present.
    is_paused: bool,
    /// The intervals from present to present that had no pause, and their sum.
    intervals: u64,
    played: Nanos,
    frames: u64,
    missed_frames: u64,
    age_sum: Nanos,
    age_max: Nanos,
}

impl PresentTotals {
    fn add(&mut self, present: Present) {
        let was_paused = std::mem::take(&mut self.is_paused);
        if let Some(last) = self.last.replace(present).filter(|_| !was_paused) {
            (self.intervals, self.played) =
                (self.intervals + 1, self.played + present.at - last.at);
        }
        self.frames += 1;
        self.missed_frames += u64::from(present.missed);
        self.age_sum += present.input_age();
        self.age_max = self.age_max.max(present.input_age());
    }

    fn stats(&self) -> PacerStats {
        self.last.map_or_else(PacerStats::default, |last| PacerStats {
            frames: self.frames,
            missed_frames: self.missed_frames,
            average_fps: self.intervals as f64 * 1e9 / self.played.max(1) as f64,
            last_input_age: to_duration(last.input_age()),
            mean_input_age: to_duration(self.age_sum / self.frames as Nanos),
            max_input_age: to_duration(self.age_max),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::time::MILLISECOND as MS;

    #[test]
    fn statistics_follow_from_the_presents() {
        let mut tally = PresentTotals::default();
        assert_eq!(tally.stats(), PacerStats::default());
        for (started, at, missed) in [(6, 10, false), (15, 22, true), (29, 30, false)] {
            tally.add(Present { started: started * MS, finished: at * MS, at: at * MS, missed });
        }
        let expected = PacerStats {
            frames: 3,
            missed_frames: 1,
            average_fps: 100.0,
            last_input_age: Duration::from_millis(1),
            mean_input_age: Duration::from_millis(4),
            max_input_age: Duration::from_millis(7),
        };
        assert_eq!(tally.stats(), expected);
        tally.is_paused = true;
        tally.add(Present { started: 900 * MS, finished: 901 * MS, at: 904 * MS, missed: false });
        let last_input_age = Duration::from_millis(4);
        assert_eq!(tally.stats(), PacerStats { frames: 4, last_input_age, ..expected });
    }

    #[test]
    fn a_vblank_from_another_clock_is_refused() {
        let (rate, ahead) = (Rate::whole(60), Duration::ZERO);
        let mut pacer = Pacer::new(rate);
        let now = pacer.clock.now();
        let offsets = [0, -100 * FORGET_AFTER, 100 * FORGET_AFTER];
        assert_eq!(offsets.map(|by| pacer.lock_to(now + by, rate, ahead)), [true, false, false]);
    }
}
