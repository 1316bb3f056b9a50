//! A rate that is not the one that was meant.

use serde_json::json;

use super::judgement::Evidence;
use super::{is_near, mean, mean_near, timers};
use crate::advice::{Finding, Kind};

/// The rate may be this share away from the one that was meant.
pub const RATE_TOLERANCE: f64 = 0.01;

/// None where no rate was given.
pub fn is_on_target(evidence: &Evidence<'_>) -> Option<bool> {
    let (meant, excerpt) = (evidence.meant()?, evidence.excerpt);
    let holds = |fps: f64| is_near(fps, meant, RATE_TOLERANCE);
    // With frame generation, a person may mean either the game's rate or the screen's.
    Some(
        holds(evidence.evenness.average_fps)
            || (excerpt.generated && holds(1e9 / mean(excerpt.presented))),
    )
}

/// `off-target`.
pub fn off_target(evidence: &Evidence<'_>) -> Option<Finding> {
    let meant = evidence.meant().filter(|_| is_on_target(evidence) == Some(false))?;
    let (fps, period, usual) =
        (evidence.evenness.average_fps, 1e9 / meant, evidence.evenness.usual as f64);
    // The ordinary frames, without the hitches.
    let frame = Some(mean_near(evidence.judged, usual, 0.25 * usual))
        .filter(|f| *f > 0.0)
        .unwrap_or(1e9 / fps);
    let game_fps = 1e9 / mean(evidence.excerpt.presented);
    let (cause, advice) = if is_near(game_fps, meant, RATE_TOLERANCE) {
        (
            "The game itself makes {game_fps} fps, so the display is not showing every frame.",
            "Cap the game at a rate that the display can show, or raise the display's refresh rate.",
        )
    } else if fps < meant && frame < period * (1.0 + RATE_TOLERANCE) {
        (
            "The usual frame is on time, so the slow frames are what costs the rate.",
            "Find the cause of the slow frames first. The cap itself is working.",
        )
    } else {
        limiter_cause(
            frame,
            period,
            evidence.excerpt.intent.display_hz.map(|hz| hz.period_ns() as f64),
        )
    };
    let figures = json!({
        "average_fps": fps, "meant_fps": meant, "game_fps": game_fps, "frame_ns": frame,
        "period_ns": period, "excess_ns": (frame - period).abs(),
        "off_percent": (fps / meant - 1.0).abs() * 100.0,
    });
    let message = [
        "The game runs at {average_fps} fps, which is {off_percent}",
        if fps < meant { "under" } else { "over" },
        "the {meant_fps} that was meant. A usual frame lasts {frame_ns}, and that rate needs \
         {period_ns}.",
        cause,
    ];
    Some(Finding::of(Kind::OffTarget, figures, &message.join(" "), advice))
}

/// The likely cause of ordinary frames that do not last one period, and the next step.
fn limiter_cause(frame: f64, period: f64, refresh: Option<f64>) -> (&'static str, &'static str) {
    let is_multiple = |step: f64| (frame - (frame / step).round() * step).abs() < 0.1e6;
    // A sleep ends a little late, so a whole number of milliseconds comes out a little above it.
    let rounded = [(period / 1e6).floor(), (period / 1e6).ceil()];
    let is_whole_ms = rounded.iter().any(|ms| (-0.05e6..0.2e6).contains(&(frame - ms * 1e6)));
    if is_whole_ms {
        (
            "That is the period in whole milliseconds, so the limiter or its sleep probably rounds it.",
            timers::FINER_CLOCK,
        )
    } else if refresh.is_some_and(is_multiple) {
        (
            "That is a whole number of the display's refreshes, so vsync probably sets the pace.",
            "Choose a cap that divides the display's rate, or turn on variable refresh. In the \
             game's code, check the swap interval.",
        )
    } else if frame < period {
        (
            "The cap is probably off or set to another rate, or the limiter wakes too early.",
            "Check that the cap is on, or use the driver's, MangoHud's or RTSS's. In the game's \
             code, add the exact period to a deadline each frame, and wait until that deadline.",
        )
    } else if is_multiple(timers::TICK) {
        (
            "That is a multiple of 15.625 ms, so Windows' default timer probably rounds each sleep up.",
            timers::FINER_TIMER,
        )
    } else {
        (
            "Two causes fit. The limiter may add {excess_ns} to each frame, by sleeping a whole \
             period after the work or by never making up for late wake-ups. Or the machine cannot \
             make frames any faster. Turn the cap off to tell them apart: if the game then passes \
             {meant_fps} fps, the limiter is at fault.",
            "If it is the limiter, use the driver's cap, MangoHud's or RTSS's instead. If not, lower \
             the settings. In the game's code, sleep until a deadline that grows by one period \
             each frame, and not for a fixed time.",
        )
    }
}
