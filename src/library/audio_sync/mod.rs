//! Following an audio device's clock, so that its queue neither runs dry nor grows.

mod estimate;
#[cfg(test)]
mod tests;

use std::time::Duration;

use self::estimate::Estimate;
use super::time::Rate;

/// The most by which the pitch or the speed is changed: a sixth of a semitone. It is twice the
/// largest drift that is promised, so that there is room to refill the queue too.
const MOST_CORRECTION: f64 = 0.01;

/// The seconds in which a level that is off is brought most of the way back.
const REFILL_TIME: f64 = 4.0;

/// The seconds over which a change of the correction is spread, so that the pitch never steps.
const GLIDE_TIME: f64 = 0.4;

/// A frame whose length is off by this share of a period has lost or gained a whole frame of sound.
/// Less is ordinary: 60 fps on a 75 Hz display has frames that are off by 0.6.
const SLIP: f64 = 0.75;

/// Blocks can fool the readings by one frame for a long time. If they stay off by this many frames,
/// the drift itself has changed, as when headphones are plugged in.
const LOST_TRACK: f64 = 1.1;

/// Keeps an audio queue at a steady level, although the device's clock drifts from the game's.
///
/// Call [`update`](Self::update) once a frame, just before you queue that frame's sound. Then use
/// **one** of its two answers:
///
/// - Where the display leads, as under vsync, resample by [`AudioStep::resample_ratio`].
/// - Where the audio leads, as on a variable-refresh display, give [`AudioStep::frame_rate`] to a
///   [`Limiter`](crate::Limiter) or a [`Pacer`](crate::Pacer).
///
/// It follows a drift of up to 0.5% either way. It reads no clock and does not allocate.
///
/// ```
/// use std::time::Duration;
/// use tickscope::{AudioSync, Limiter};
///
/// let rate = "60.0988".parse()?;
/// let mut limiter = Limiter::new(rate);
/// let mut sync = AudioSync::new(rate, 48_000, Duration::from_millis(50));
/// # let mut queue = Vec::new();
/// for _ in 0..3 {
///     let step = sync.update(queue.len(), limiter.wait());
///     limiter.set_rate(step.frame_rate);
///     queue.extend(std::iter::repeat_n(0_i16, step.silence));
///     if !step.skip {
///         // Queue this frame's sound here.
///     }
/// }
/// # assert_eq!(queue.len(), 2_400);
/// # Ok::<(), tickscope::RateError>(())
/// ```
#[derive(Debug, Clone)]
pub struct AudioSync {
    rate: Rate,
    sample_rate: f64,
    /// The level to keep, in seconds.
    target: f64,
    /// None before the first reading.
    estimate: Option<Estimate>,
    /// The share by which the game gives more sound than it would by itself.
    correction: f64,
    is_skipping: bool,
}

/// What to do with one frame's sound.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct AudioStep {
    /// Where the display leads: make this many times as many samples. It is from 0.99 to 1.01.
    pub resample_ratio: f64,
    /// Where the audio leads: run at this rate, and do not change the sound.
    pub frame_rate: Rate,
    /// Samples of silence to queue first. It is 0 except at the start and after the queue ran dry.
    /// One gap is heard less than the crackle of a queue that stays nearly empty.
    pub silence: usize,
    /// Whether to leave this frame's sound out, because the queue is far too long. That happens in
    /// fast-forward, and while the device is stopped.
    pub skip: bool,
}

impl AudioSync {
    /// For a game that means to run at `rate`, and keeps `target` of sound queued for a device that
    /// plays `sample_rate` samples a second.
    ///
    /// One of the device's blocks plus two frames is a good target: it survives a lost frame. A
    /// target of less than a frame counts as one frame.
    pub fn new(rate: Rate, sample_rate: u32, target: Duration) -> Self {
        Self {
            rate,
            sample_rate: f64::from(sample_rate.max(1)),
            target: target.max(rate.period()).as_secs_f64(),
            estimate: None,
            correction: 0.0,
            is_skipping: false,
        }
    }

    /// Takes the samples that are `queued` now, counted for one channel, and the time that has
    /// `elapsed` since the last frame.
    pub fn update(&mut self, queued: usize, elapsed: Duration) -> AudioStep {
        let (reading, frame) = (queued as f64 / self.sample_rate, 1.0 / self.rate.as_f64());
        let slip = elapsed.as_secs_f64() - frame;
        let was_skipping = self.is_skipping;
        // A block is no longer than the target, so its ripple alone never reaches twice that.
        self.is_skipping =
            reading > if was_skipping { self.target } else { 2.0 * self.target + frame };
        let is_interrupted = self.estimate.is_none() || slip > self.target;
        let is_dry = queued == 0 || is_interrupted && reading < self.target / 2.0;
        let level = if is_dry { self.target } else { reading };

        let estimate = self.estimate.get_or_insert(Estimate::new(level, 0.0));
        if is_dry || is_interrupted || was_skipping || self.is_skipping {
            estimate.jump(level - estimate.level);
        } else {
            if slip.abs() > SLIP * frame {
                estimate.jump(-slip);
            }
            estimate.observe(reading, frame, self.correction);
        }
        // A queue that runs dry with no stall shows a wrong drift too.
        if estimate.surprise.abs() > LOST_TRACK * frame || is_dry && slip < SLIP * frame {
            *estimate = Estimate::new(level, estimate.drift);
        }
        estimate.drift = estimate.drift.clamp(-MOST_CORRECTION, MOST_CORRECTION);
        if !self.is_skipping {
            let wanted = estimate.drift + (self.target - estimate.level) / REFILL_TIME;
            let change = wanted.clamp(-MOST_CORRECTION, MOST_CORRECTION) - self.correction;
            self.correction += change * (frame / GLIDE_TIME).min(1.0);
        }

        let ratio = 1.0 + self.correction;
        AudioStep {
            resample_ratio: ratio,
            frame_rate: Rate::try_from(self.rate.as_f64() * ratio).unwrap_or(self.rate),
            silence: ((level - reading) * self.sample_rate).round() as usize,
            skip: self.is_skipping,
        }
    }
}
