//! A rate that is not the one that was meant.

use serde_json::json;

use super::judgement::Evidence;
use super::{is_near, mean, mean_near, timers};
use crate::base::finding::{Finding, Kind};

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
    let is_display = is_near(game_fps, meant, RATE_TOLERANCE);
    let (cause, advice) = if is_display {
        (
            "The game itself makes {game_fps} fps, so the display is not showing every frame.",
            "Cap the game at a rate that the display can show, or raise the display's refresh \
             rate. In the game's code, draw no more frames than the display shows.",
        )
    } else if fps < meant && frame < period * (1.0 - RATE_TOLERANCE) {
        (
            "So most frames are fast enough, and the slow frames pull the average down.",
            "Look for the cause of the slow frames. In the game's code, profile the frames that \
             take longest.",
        )
    } else if fps > meant && frame > (period * (1.0 - RATE_TOLERANCE)).max(1.005e9 / fps) {
        (
            "So the average is high only because some frames are much shorter than the rest.",
            "Use the cap in the driver, MangoHud or RTSS, which holds every frame. In the game's \
             code, wait in every frame, and do not hurry after a late one.",
        )
    } else if fps < meant && frame < period * (1.0 + RATE_TOLERANCE) {
        (
            "So most frames are on time, and the slow frames pull the average down.",
            "The cap works, so look for the cause of the slow frames. In the game's code, \
             profile the frames that take longest.",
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
        if is_display { "The screen shows" } else { "The game runs at" },
        "{average_fps} fps, which is {off_percent}",
        if fps < meant { "under" } else { "over" },
        "the target of {meant_fps} fps. A usual frame lasts {frame_ns}, and the target needs \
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
            "The frame time equals the target rounded to whole milliseconds, so the limiter or \
             its sleep probably rounds it.",
            timers::FINER_CLOCK,
        )
    } else if refresh.is_some_and(is_multiple) {
        (
            "Each frame lasts a whole number of the display's refreshes, so vsync probably sets \
             the rate.",
            "Choose a cap that divides the display's rate, or turn on variable refresh. In the \
             game's code, check the swap interval.",
        )
    } else if frame < period {
        (
            "The cap is probably off or set to another rate, or the limiter wakes too early.",
            "Check that the cap is on, or use the cap in the driver, MangoHud or RTSS. In the \
             game's code, add the exact frame time to a deadline each frame, and wait until that \
             deadline.",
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
             machine cannot make frames any faster. To find out, turn the cap off. If the game \
             then runs faster than {meant_fps} fps, the limiter is at fault.",
            "If the limiter is at fault, use the cap in the driver, MangoHud or RTSS instead. If \
             not, lower the settings. In the game's code, add one frame time to a deadline each \
             frame, and sleep until that deadline.",
        )
    }
}

#[cfg(test)]
mod tests {
    use crate::game::capture::{self, Input, Intent, Progress, Selection};
    use crate::game::verdict::Analysis;
    use crate::library::time::Rate;

    #[test]
    fn the_cause_agrees_with_the_usual_frame_when_rare_frames_set_the_average() {
        for (usual, rare, cause) in [
            ("8.3", "600.1", "most frames are fast enough"),
            ("16.667", "100.1", "most frames are on time"),
            ("16.667", "1.1", "some frames are much shorter"),
        ] {
            let log = (format!("{usual}\n").repeat(49) + rare + "\n").repeat(20);
            let progress = Progress::default();
            let input = Input::new("log", log.as_bytes(), &progress).unwrap();
            let intent = Intent { fps: Some(Rate::whole(60)), ..Intent::default() };
            let selection = Selection { intent, ..Selection::default() };
            let analysis = Analysis::of(&capture::read(input).unwrap(), selection).unwrap();
            let said = &analysis.judgement.findings[0].message;
            assert!(said.contains(cause), "{said}");
        }
    }
}
