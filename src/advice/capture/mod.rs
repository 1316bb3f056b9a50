//! Why a captured game stutters. A false accusation is worse than silence, so each diagnosis asks
//! for a signature that chance would hardly leave.

mod analysis;
mod catch_up;
mod display;
mod periodic;
mod summary;
mod timers;

pub use analysis::Analysis;
pub use summary::CaptureSummary;

use super::Finding;
use crate::capture::Excerpt;
use crate::stats::median;
use crate::time::Nanos;

/// Fewer frames show no pattern.
const FEWEST_FRAMES: usize = 30;

/// The rates that games are capped at and displays run at.
const USUAL_RATES: [f64; 21] = [
    20.0, 24.0, 25.0, 30.0, 40.0, 45.0, 48.0, 50.0, 60.0, 72.0, 75.0, 90.0, 100.0, 120.0, 144.0,
    165.0, 200.0, 240.0, 300.0, 360.0, 500.0,
];

/// The usual rate whose period is within half a percent of `period`, which takes in 59.94.
fn usual_rate(period: f64) -> Option<f64> {
    USUAL_RATES.into_iter().find(|rate| (period * rate / 1e9 - 1.0).abs() < 0.005)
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

/// The median of at most a few thousand frames, picked evenly.
fn typical(frames: &[Nanos]) -> f64 {
    // Runs of frames, since single frames at a fixed stride could fall in step with a pattern.
    let runs = frames.chunks(64).step_by(frames.len() / 4_096 + 1);
    median(runs.flatten().copied()).unwrap_or_default() as f64
}

/// The causes that the frames show. They do not depend on which series is being looked at.
fn diagnose(excerpt: &Excerpt<'_>) -> Vec<Finding> {
    if excerpt.generated {
        // Presents then come in bursts by design, and say nothing of the game's limiter.
        let hitches = periodic::stutter(excerpt.displayed, 0.0);
        return [Some(display::generated_frames(excerpt)), hitches].into_iter().flatten().collect();
    }
    let frames = excerpt.presented;
    let coarse = timers::coarse_timer(frames);
    if frames.len() < FEWEST_FRAMES {
        return coarse.into_iter().collect();
    }
    let whole_ms = coarse.is_none().then(|| timers::whole_ms_limiter(frames)).flatten();
    let halving = display::vsync_halving(frames);
    // One tick or refresh too many is already explained, however regularly it comes.
    let ticks = coarse.is_some() || share(frames, |frame| (frame - timers::TICK).abs() < 5e4) > 0.3;
    let step = if ticks { Some(timers::TICK) } else { halving.as_ref().map(|found| found.0) };
    let explained = 1.5 * step.unwrap_or(0.0);
    let unseen = halving.is_some() || display::is_even(excerpt);
    let catch_up = (!unseen).then(|| catch_up::catch_up(frames)).flatten();
    let periodic = periodic::stutter(frames, explained);
    let halving = halving.map(|(_, finding)| finding);
    [coarse, whole_ms, halving, periodic, catch_up, display::beat(excerpt)]
        .into_iter()
        .flatten()
        .collect()
}
