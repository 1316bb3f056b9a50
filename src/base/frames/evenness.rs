//! How evenly frames came: how much each differs from the next.

use serde::Serialize;

use super::columns::total;
use crate::base::stats::{Estimate, ratio_over_rounds};
use crate::library::time::{MILLISECOND, Nanos};

/// Neighbouring frames may differ on average by this share of a frame, or by this time. Real games
/// that hold a cap well reach 5%.
const STEP_SHARE: f64 = 0.08;
const STEP_TIME: f64 = 0.5 * MILLISECOND as f64;
/// The limits for display times. In real logs of smooth games those differ by up to 12% and 1.9 ms,
/// also where the presents are exact.
const STEP_SHARE_ON_SCREEN: f64 = 0.15;
const STEP_TIME_ON_SCREEN: f64 = 2.0 * MILLISECOND as f64;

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
fn steps(frames: &[Nanos]) -> impl Iterator<Item = Nanos> + Clone {
    frames.array_windows().map(|[before, after]| before.saturating_sub(*after).saturating_abs())
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Evenness {
    pub average_fps: f64,
    /// The mean difference between neighbouring frames.
    pub step_ms: f64,
    /// The difference from which frames of this length count as uneven.
    pub step_limit_ms: f64,
    /// The step as a multiple of its limit, with its uncertainty.
    #[serde(skip)]
    pub score: Estimate,
}

impl Evenness {
    /// None for fewer than two frames, or if no time passed.
    pub fn of(frames: &[Nanos]) -> Option<Self> {
        Self::within(frames, STEP_SHARE, STEP_TIME)
    }

    /// The evenness of intervals at the screen.
    pub fn on_screen(frames: &[Nanos]) -> Option<Self> {
        Self::within(frames, STEP_SHARE_ON_SCREEN, STEP_TIME_ON_SCREEN)
    }

    fn within(frames: &[Nanos], share: f64, time: f64) -> Option<Self> {
        let sum = |part: &[Nanos]| {
            (steps(part).map(|step| step as f64).sum(), part.len().saturating_sub(1) as f64)
        };
        let step = ratio_over_rounds(&parts(frames).into_iter().map(sum).collect::<Vec<_>>())?;
        let mean = Some(total(frames) / frames.len() as f64).filter(|mean| *mean > 0.0)?;
        let limit = (share * mean).max(time);
        Some(Self {
            average_fps: 1e9 / mean,
            step_ms: step.value / 1e6,
            step_limit_ms: limit / 1e6,
            score: step.scaled(1.0 / limit),
        })
    }

    pub fn is_even(&self) -> bool {
        self.step_ms < self.step_limit_ms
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
