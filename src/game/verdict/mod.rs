//! The verdict on a game's frames, and its causes. The verdict never waits for a cause, and each
//! cause asks for a signature that chance would hardly leave.

mod analysis;
mod cap;
mod catch_up;
mod causes;
mod display;
mod judgement;
mod late_frames;
mod patterns;
mod periodic;
mod rate;
mod refresh;
mod slow_frames;
mod smoothness;
mod stretches;
mod summary;
mod timers;
mod trials;
mod wait_words;
mod waits;

pub use analysis::Analysis;
pub use judgement::{Judgement, Verdict};
pub use late_frames::LateFrames;
pub use rate::RATE_TOLERANCE;
pub use slow_frames::{HeldBy, SlowFrames};
pub use smoothness::{Difference, Smoothness, Steadiness};
pub use summary::CaptureSummary;
pub use trials::Trials;
pub use waits::Waits;

use crate::base::frames::total;
use crate::base::stats::median;
use crate::library::time::Nanos;

/// Fewer frames show no pattern.
pub const FEWEST_FRAMES: usize = 30;

/// The rates that games are capped at and displays run at.
const USUAL_RATES: [f64; 21] = [
    20.0, 24.0, 25.0, 30.0, 40.0, 45.0, 48.0, 50.0, 60.0, 72.0, 75.0, 90.0, 100.0, 120.0, 144.0,
    165.0, 200.0, 240.0, 300.0, 360.0, 500.0,
];

/// The usual rate whose period is within half a percent of `period`, which takes in 59.94.
fn usual_rate(period: f64) -> Option<f64> {
    USUAL_RATES.into_iter().find(|rate| is_near(period * rate, 1e9, 0.005))
}

/// The share of frames, from 0 to 1, that pass `test`.
fn share(frames: &[Nanos], test: impl Fn(f64) -> bool) -> f64 {
    frames.iter().filter(|&&frame| test(frame as f64)).count() as f64 / frames.len() as f64
}

/// The mean of the frames within `reach` of `centre`. NaN, which passes no test, if there are none.
fn mean_near(frames: &[Nanos], centre: f64, reach: f64) -> f64 {
    let near = frames.iter().map(|&frame| frame as f64).filter(|f| (f - centre).abs() <= reach);
    let (sum, count) = near.fold((0.0, 0.0), |(sum, count), frame| (sum + frame, count + 1.0));
    sum / count
}

/// Whether `value` is within this share of `other`.
fn is_near(value: f64, other: f64, share: f64) -> bool {
    (value / other - 1.0).abs() <= share
}

fn mean(frames: &[Nanos]) -> f64 {
    total(frames) / frames.len() as f64
}

/// At most a few thousand frames, picked evenly.
fn sample(frames: &[Nanos]) -> impl Iterator<Item = Nanos> {
    // Runs of frames, since single frames at a fixed stride could fall in step with a pattern.
    frames.chunks(64).step_by(frames.len() / 4_096 + 1).flatten().copied()
}

/// The median of a [`sample`].
fn typical(frames: &[Nanos]) -> f64 {
    median(sample(frames)).unwrap_or_default() as f64
}
