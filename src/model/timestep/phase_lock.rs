//! A clock that follows the frames' rhythm and ignores their noise.

use crate::library::time::{Nanos, Rate};

/// The share of a frame's timing error that moves the clock, and so the share of noise that shows.
const PHASE_GAIN: f64 = 0.04;
/// Critical damping: the period settles without ringing.
const PERIOD_GAIN: f64 = PHASE_GAIN * PHASE_GAIN / 4.0;
/// Losing the lock twice within this many frames means a new rate, and not a hitch.
const SETTLED: u32 = 32;

#[derive(Debug, Clone)]
pub struct PhaseLock {
    period: f64,
    /// How far the real clock is ahead of this one.
    error: f64,
    /// Frames and real time since the lock was last lost.
    frames: u32,
    elapsed: Nanos,
}

impl PhaseLock {
    pub fn new(expected: Rate) -> Self {
        Self { period: 1e9 / expected.as_f64(), error: 0.0, frames: SETTLED, elapsed: 0 }
    }

    /// Takes the time since the last frame, and returns how far the locked clock has moved.
    pub fn advance(&mut self, delta: Nanos) -> Nanos {
        self.frames = self.frames.saturating_add(1);
        self.elapsed += delta;
        let behind = self.error + delta as f64;
        let surprise = behind - self.period;
        // Noise makes frames late far more than it makes them early.
        let moved = if (-0.5..=0.75).contains(&(surprise / self.period)) {
            let moved = self.period + PHASE_GAIN * surprise;
            self.period += PERIOD_GAIN * surprise;
            moved
        } else {
            self.relock(behind)
        };
        let moved = moved.round().max(0.0);
        self.error = behind - moved;
        moved as Nanos
    }

    fn relock(&mut self, behind: f64) -> f64 {
        let moved = if self.frames > SETTLED {
            // A missed refresh leaves the phase as it was.
            (behind / self.period).round() * self.period
        } else {
            self.period = (self.elapsed as f64 / f64::from(self.frames)).max(1.0);
            behind
        };
        (self.frames, self.elapsed) = (0, 0);
        moved
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::time::MILLISECOND;

    #[test]
    fn a_missed_refresh_is_taken_whole_and_keeps_the_lock() {
        let mut lock = PhaseLock::new(Rate::whole(100));
        let moved = [10, 10, 30, 10].map(|delta| lock.advance(delta * MILLISECOND) / MILLISECOND);
        assert_eq!(moved, [10, 10, 30, 10]);
    }

    #[test]
    fn it_finds_a_rate_that_it_did_not_expect_and_loses_no_time() {
        for period in [1, 7, 11, 16, 45, 400].map(|millis| millis * MILLISECOND) {
            let mut lock = PhaseLock::new(Rate::whole(100));
            let total: Nanos = (0..1_000).map(|_| lock.advance(period)).sum();
            assert!((total - 1_000 * period).abs() < 1_000, "{period}: {total}");
            assert!((lock.advance(period) - period).abs() < 10, "{period}");
        }
    }
}
