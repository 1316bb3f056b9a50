//! What sets the rate: a cap, the GPU, the CPU or the display.

use serde::Serialize;

use super::lengths::{LOWEST_SMOOTH_FPS, USUAL_RATES, is_near, mean, moments};
use super::play::Play;
use super::refresh::Refresh;
use super::waits::{WaitStyle, Waits};
use crate::base::frames::{Evenness, Part, Sensor};
use crate::base::stats::float_median;
use crate::game::capture::Excerpt;
use crate::library::time::{Nanos, Rate, SECOND};

/// In real logs, games that wait for the GPU load it by 95 to 99%, and games that hold a cap by up
/// to 90%.
const FULL_GPU: f64 = 94.0;
/// Under this load the GPU plainly has time to spare.
const SPARE_GPU: f64 = 85.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LimitedBy {
    Cap,
    Gpu,
    Cpu,
    Display,
    #[default]
    Unknown,
}

#[derive(Debug, Clone, Default)]
pub struct Limit {
    pub by: LimitedBy,
    /// The rate that the game holds from second to second, if it holds one.
    pub held_fps: Option<f64>,
    /// Whether the game runs as fast as it can, so that no limiter can be at fault.
    pub runs_free: bool,
    /// The answer and its evidence, in a sentence.
    pub sentence: String,
}

impl Limit {
    /// `ordinary` are the presented frames of play between its hitches.
    pub fn of(
        excerpt: &Excerpt<'_>,
        play: &Play<'_>,
        ordinary: &[Nanos],
        refresh: Option<Refresh>,
        waits: Option<&Waits>,
    ) -> Self {
        let fps = 1e9 / mean(ordinary);
        let busy = |part| play.usual_part(part).map(|time| time as f64 * fps / 1e7);
        let gpu =
            play.usual_reading(Sensor::GpuLoad).or_else(|| busy(Part::Gpu).filter(|it| *it > 0.0));
        let gpu = gpu.map(|load| load.min(100.0));
        // A limiter may repay its hitches, or hold the rate only between them.
        let held = |frames| held_rate(frames, excerpt.intent.fps, gpu.is_some());
        let held_fps = held(ordinary).or_else(|| held(&play.presented));
        let spare = gpu.map(|load| format!(" The GPU is {load:.0}% busy.")).unwrap_or_default();
        let is_unshown = play.dropped().is_some_and(|dropped| dropped * 4 > play.presented.len());
        let shown = 1e9 / mean(&play.displayed);
        let at_refresh = |fps: f64| refresh.filter(|refresh| is_near(fps, refresh.hz(), 0.01));
        let style = waits.map(|waits| waits.style);
        let is_our_cap = waits.and_then(|waits| waits.cap_percent).is_some_and(|held| held >= 2.0);
        let (by, sentence) = match (held_fps, gpu) {
            _ if is_our_cap => (LimitedBy::Cap, "Tickscope's cap sets the rate.".to_owned()),
            (_, Some(load @ FULL_GPU..)) => {
                (LimitedBy::Gpu, format!("The GPU sets the rate: it is {load:.0}% busy."))
            }
            _ if is_unshown && at_refresh(shown).is_some() => (
                LimitedBy::Display,
                format!(
                    "The display sets the rate: it shows {shown:.0} of the game's {fps:.0} frames a second."
                ),
            ),
            _ if waits.is_some_and(|waits| waits.nearest_method.is_some()) => {
                (LimitedBy::Cap, "The game's own limiter sets the rate.".to_owned())
            }
            (Some(held), _)
                if at_refresh(held).is_some_and(|it| it.is_fixed || is_near(held, it.hz(), 0.002))
                    || style == Some(WaitStyle::Present)
                    // At 60 or less, a log does not show whether vsync or a cap holds the game.
                    || (excerpt.stream.has_vsync && held > 61.0) =>
            {
                (LimitedBy::Display, format!("Vsync holds the game to {held} fps.{spare}"))
            }
            (Some(held), _) => {
                let what = if gpu.is_some() && !excerpt.stream.has_vsync {
                    "A cap"
                } else {
                    "A cap or vsync"
                };
                (LimitedBy::Cap, format!("{what} holds the game to {held} fps.{spare}"))
            }
            (None, Some(load @ ..SPARE_GPU)) if !excerpt.stream.has_vsync => (
                LimitedBy::Cpu,
                format!(
                    "The CPU probably sets the rate: no cap shows, and the GPU is only {load:.0}% busy."
                ),
            ),
            _ if style == Some(WaitStyle::Present) => (
                LimitedBy::Gpu,
                "The GPU probably sets the rate: the game waits for it in each present.".to_owned(),
            ),
            _ if style == Some(WaitStyle::None)
                && busy(Part::Work).is_some_and(|it| it >= 75.0) =>
            {
                (
                    LimitedBy::Cpu,
                    "The CPU sets the rate: the game works without waiting.".to_owned(),
                )
            }
            _ => (LimitedBy::Unknown, format!("The log does not show what sets the rate.{spare}")),
        };
        let runs_free = matches!(by, LimitedBy::Gpu | LimitedBy::Cpu)
            || (by == LimitedBy::Display && is_unshown)
            || (by == LimitedBy::Unknown && gpu.is_some());
        Self { by, held_fps: held_fps.filter(|_| !runs_free), runs_free, sentence }
    }
}

/// The rate that something holds the frames to. A still scene runs very steadily too, so the
/// steadier the rate must be, the less it looks like one that somebody chose. Where the log
/// can rule out a full GPU, a rough low cap is believed too.
fn held_rate(frames: &[Nanos], meant: Option<Rate>, knows_gpu: bool) -> Option<f64> {
    let seconds = moments(frames, SECOND, 10).into_iter();
    let rates: Vec<f64> = seconds.map(|second| 1e9 / mean(&frames[second])).collect();
    let fps = float_median(rates.clone()).filter(|fps| fps.is_finite())?;
    let wander = float_median(rates.iter().map(|rate| (rate / fps - 1.0).abs()).collect())?;
    let is_chosen = |rate: &f64| {
        if *rate <= 60.0 {
            wander < if knows_gpu { 0.025 } else { 0.004 }
                && [fps, 1e9 / mean(frames)].iter().any(|&it| is_near(it, *rate, 0.005))
        } else {
            wander < 0.004 && is_near(fps, *rate, 0.0015)
        }
    };
    let meant =
        meant.map(Rate::as_f64).filter(|&meant| wander < 0.01 && is_near(fps, meant, 0.005));
    let whole = Some(fps.round()).filter(|&whole| wander < 0.0003 && is_near(fps, whole, 0.0005));
    // No real work takes the same time, within half a percent, frame after frame.
    let is_flat =
        fps >= LOWEST_SMOOTH_FPS && wander < 0.001 && Evenness::of(frames)?.step_ms * fps < 5.0;
    let flat = is_flat.then(|| (fps * 10.0).round() / 10.0);
    meant.or(USUAL_RATES.into_iter().find(is_chosen)).or(whole).or(flat)
}
