//! How evenly frames came: the two measures on which every verdict and comparison rests.

use serde::Serialize;

use super::total;
use crate::base::stats::{Estimate, Percentile, ratio_over_rounds};
use crate::library::time::{MILLISECOND, Nanos};

/// Neighbouring frames may differ on average by this share of a frame, or by this time.
const STEP_SHARE: f64 = 0.05;
const STEP_TIME: f64 = 0.5 * MILLISECOND as f64;
/// Slow frames may take this percentage of the time.
pub const SLOW_PERCENT: f64 = 2.0;

/// Frames are cut into this many parts, to see how much their figures vary.
const PARTS: usize = 8;

/// Equal parts of samples, or the whole where there are too few for that.
pub fn parts(samples: &[Nanos]) -> Vec<&[Nanos]> {
    let count = (samples.len() / 4).clamp(1, PARTS);
    (0..count)
        .map(|at| &samples[at * samples.len() / count..(at + 1) * samples.len() / count])
        .collect()
}

/// Whether a frame is both a quarter and 2 ms longer than usual.
pub fn is_slow(frame: Nanos, usual: Nanos) -> bool {
    frame.saturating_sub(usual) >= (usual / 4).max(2 * MILLISECOND)
}

/// The difference between each frame and the next.
pub fn steps(frames: &[Nanos]) -> impl Iterator<Item = Nanos> + Clone {
    frames.array_windows().map(|[before, after]| before.saturating_sub(*after).saturating_abs())
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Evenness {
    pub average_fps: f64,
    /// The mean difference between neighbouring frames.
    pub step_ms: f64,
    /// The difference from which frames of this length count as uneven.
    pub step_limit_ms: f64,
    /// The frames that are slow beside the median, and the share of the time that they took.
    pub slow_frames: usize,
    pub slow_percent: f64,
    /// The median frame.
    #[serde(skip)]
    pub usual: Nanos,
    /// The step and the slow time as multiples of their limits, with their uncertainty.
    #[serde(skip)]
    pub scores: [Estimate; 2],
}

impl Evenness {
    /// None for fewer than two frames, or if no time passed.
    pub fn of(frames: &[Nanos]) -> Option<Self> {
        let middle = Percentile::P50.index(frames.len());
        let usual = (frames.len() > 1).then(|| *frames.to_vec().select_nth_unstable(middle).1)?;
        let slow = |frame: &&Nanos| is_slow(**frame, usual);
        let slow_time = |part: &[Nanos]| part.iter().filter(slow).map(|&f| f as f64).sum::<f64>();
        let slow_times: Vec<_> =
            parts(frames).into_iter().map(|part| (slow_time(part), total(part))).collect();
        let slow_percent = ratio_over_rounds(&slow_times)?.scaled(100.0);
        let all_steps: Vec<Nanos> = steps(frames).collect();
        let sums: Vec<_> =
            parts(&all_steps).into_iter().map(|part| (total(part), part.len() as f64)).collect();
        let step = ratio_over_rounds(&sums)?;
        let mean = total(frames) / frames.len() as f64;
        let limit = (STEP_SHARE * mean).max(STEP_TIME);
        Some(Self {
            average_fps: 1e9 / mean,
            step_ms: step.value / 1e6,
            step_limit_ms: limit / 1e6,
            slow_frames: frames.iter().filter(slow).count(),
            // An empty sum is negative zero.
            slow_percent: slow_percent.value.abs(),
            usual,
            scores: [step.scaled(1.0 / limit), slow_percent.scaled(1.0 / SLOW_PERCENT)],
        })
    }

    pub fn has_even_steps(&self) -> bool {
        self.step_ms < self.step_limit_ms
    }

    pub fn has_few_slow_frames(&self) -> bool {
        self.slow_percent < SLOW_PERCENT
    }

    pub fn is_even(&self) -> bool {
        self.has_even_steps() && self.has_few_slow_frames()
    }
}

/// The step of a coarse clock, if these frames differ and every one is an exact multiple of it.
/// Such clocks count milliseconds or hundredths, or are 32-bit floats that hold seconds.
pub fn clock_step(frames: &[Nanos]) -> Option<f64> {
    // A log keeps at least two decimals of a millisecond, and no sleep ends as exactly as that.
    const ROUNDING: f64 = 5_100.0;
    let fits = |step: &f64| {
        frames
            .iter()
            .all(|&frame| (frame as f64 - (frame as f64 / step).round() * step).abs() < ROUNDING)
    };
    let powers = (4..=12).map(|power| 1e9 / f64::from(1 << power));
    // Audio blocks last 10 ms too, so only frames of no length show a clock of hundredths.
    let hundredths = frames.contains(&0).then_some(1e7);
    let step = powers.chain([1e6]).chain(hundredths).filter(fits).reduce(f64::max)?;
    steps(frames).any(|difference| difference as f64 > step / 2.0).then_some(step)
}
