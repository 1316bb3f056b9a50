//! A rate that is not the one that was meant.

use serde_json::json;

use super::evidence::Evidence;
use super::lengths::{LOWEST_SMOOTH_FPS, is_near, mean, mean_near, typical};
use super::refresh::Refresh;
use super::timers;
use crate::base::finding::{Finding, Kind};

/// The rate may be this share away from the one that was meant.
pub const RATE_TOLERANCE: f64 = 0.01;

const DEADLINE: &str = "In the game's code, add the exact frame time to a deadline each frame, and wait until that deadline.";

/// None where no rate was given. A game that holds its rate between hitches is on target.
pub fn is_on_target(evidence: &Evidence<'_>) -> Option<bool> {
    let meant = evidence.meant()?;
    let holds = |frames| is_near(1e9 / mean(frames), meant, RATE_TOLERANCE);
    // With frame generation, a person may mean either the game's rate or the screen's.
    let made = evidence.excerpt.generated && holds(&evidence.play.presented);
    Some(holds(evidence.judged()) || holds(&evidence.ordinary) || made)
}

/// `low-rate`, unless so low a rate was meant.
pub fn low_rate(evidence: &Evidence<'_>) -> Option<Finding> {
    let fps = evidence.rhythm.evenness.average_fps;
    (fps < LOWEST_SMOOTH_FPS && evidence.meant().is_none()).then(|| {
        Finding::of(
            Kind::LowRate,
            json!({"average_fps": (fps * 10.0).round() / 10.0}),
            "The game runs at only {average_fps} fps. Under 20 fps, even regular frames do not look \
             like motion.",
            "In the game's code, profile an ordinary frame.",
        )
    })
}

/// `off-target`.
pub fn off_target(evidence: &Evidence<'_>) -> Option<Finding> {
    let meant = evidence.meant().filter(|_| is_on_target(evidence) == Some(false))?;
    let (fps, period) = (evidence.rhythm.evenness.average_fps, 1e9 / meant);
    let usual = typical(&evidence.ordinary);
    let frame = Some(mean_near(&evidence.ordinary, usual, 0.25 * usual)).filter(|f| *f > 0.0);
    let frame = frame.unwrap_or(1e9 / fps);
    let game_fps = 1e9 / mean(&evidence.play.presented);
    let is_display = is_near(game_fps, meant, RATE_TOLERANCE);
    let (cause, advice) = if is_display {
        (
            "The game itself makes {game_fps} fps, so the display is not showing every frame.",
            "In the game's code, draw no more frames than the display shows.",
        )
    } else if fps < meant && frame < period * (1.0 + RATE_TOLERANCE) {
        (
            "So most frames are fast enough, and the longer ones pull the average down.",
            "In the game's code, profile the frames that take longest.",
        )
    } else if fps > meant && frame > (period * (1.0 - RATE_TOLERANCE)).max(1.005e9 / fps) {
        (
            "So the average is high only because some frames are much shorter than the rest.",
            "In the game's code, wait in every frame, and do not hurry after a late one.",
        )
    } else if fps < meant && (evidence.limit.runs_free || evidence.our_cap().is_some()) {
        (
            "The machine does not make the frames fast enough.",
            "In the game's code, profile an ordinary frame.",
        )
    } else {
        limiter_cause(frame, period, evidence.fixed_refresh().map(Refresh::period))
    };
    let figures = json!({
        "average_fps": fps, "meant_fps": meant, "game_fps": game_fps, "frame_ns": frame,
        "period_ns": period, "excess_ns": (frame - period).abs(),
        "off_percent": (fps / meant - 1.0).abs() * 100.0,
    });
    let message = [
        if is_display { "The screen shows" } else { "The game runs at" },
        "{average_fps} fps, which is {off_percent}",
        if fps < meant { "under" } else { "over" },
        "the target of {meant_fps} fps. A usual frame lasts {frame_ns}, and the target needs \
         {period_ns}.",
        cause,
    ];
    Some(Finding::of(Kind::OffTarget, figures, &message.join(" "), advice))
}

/// The likely cause of ordinary frames that do not last one period, and what to change.
fn limiter_cause(frame: f64, period: f64, refresh: Option<f64>) -> (&'static str, &'static str) {
    let is_multiple = |step: f64| (frame - (frame / step).round() * step).abs() < 0.1e6;
    // A sleep ends a little late, so a whole number of milliseconds comes out a little above it.
    let rounded = [(period / 1e6).floor(), (period / 1e6).ceil()];
    let is_whole_ms = rounded.iter().any(|ms| (-0.05e6..0.2e6).contains(&(frame - ms * 1e6)));
    if is_whole_ms {
        (
            "The frame time equals the target rounded to whole milliseconds, so the limiter or \
             its sleep probably rounds it.",
            timers::FINER_CLOCK,
        )
    } else if refresh.is_some_and(is_multiple) {
        (
            "Each frame lasts a whole number of the display's refreshes, so vsync probably sets \
             the rate.",
            "In the game's code, check the swap interval.",
        )
    } else if frame < period {
        (
            "The cap is probably off or set to another rate, or the limiter wakes too early.",
            DEADLINE,
        )
    } else if is_multiple(timers::TICK) {
        (
            "The frame time is a multiple of 15.625 ms, so Windows' default timer probably \
             rounds each sleep up.",
            timers::FINER_TIMER,
        )
    } else {
        (
            "Two causes fit. The limiter may add {excess_ns} to each frame, because it sleeps \
             for a whole frame after the work, or wakes late and never corrects that. Or the \
             machine cannot make frames any faster.",
            DEADLINE,
        )
    }
}
