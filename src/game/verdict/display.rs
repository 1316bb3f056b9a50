//! What the display does to a game's frames.

use serde_json::json;

use super::judgement::Evidence;
use super::{FEWEST_FRAMES, mean_near, share, typical, usual_rate};
use crate::base::finding::{Finding, Kind};
use crate::base::frames::total;
use crate::game::capture::Excerpt;
use crate::library::time::Nanos;

fn near(frames: &[Nanos], centre: f64, reach: f64) -> f64 {
    share(frames, |frame| (frame - centre).abs() < reach)
}

/// `generated-frames`, for a log that says so itself.
pub fn generated_frames(excerpt: &Excerpt<'_>) -> Finding {
    let (presented, displayed) = (excerpt.presented.iter(), excerpt.displayed.iter());
    let message = [
        "The log says that frame generation was on, so not every frame is the game's own.",
        excerpt.presented.first().map_or(
            "",
            |_| " Presented intervals run from {least_presented_ns} to {most_presented_ns}.",
        ),
        excerpt.displayed.first().map_or(
            "",
            |_| " Displayed intervals run from {least_displayed_ns} to {most_displayed_ns}.",
        ),
    ];
    Finding::of(
        Kind::GeneratedFrames,
        json!({
            "least_presented_ns": presented.clone().min(), "most_presented_ns": presented.max(),
            "least_displayed_ns": displayed.clone().min(), "most_displayed_ns": displayed.max(),
        }),
        &message.concat(),
        "Judge smoothness by the displayed intervals. To judge the game's own pacing, record \
             with frame generation off.",
    )
}

/// Whether the screen got nearly every frame at an even pace, whatever the presents did.
pub fn is_even(excerpt: &Excerpt<'_>) -> bool {
    let usual = typical(excerpt.displayed);
    excerpt.displayed.len() * 100 >= excerpt.presented.len() * 99
        && near(excerpt.displayed, usual, 0.25 * usual) > 0.995
}

const HALVING: &str = "{single_percent} of frames last {refresh_ns}, {double_percent} last twice \
    as long, and almost none lie between. With vsync on a {display_hz} Hz display, a frame that \
    just misses a refresh waits for the next one. So the rate jumps between {display_hz} and \
    {half_fps} fps.";
const HALVING_ADVICE: &str = "Lower the settings until the game holds {display_hz} fps, or cap it \
    at {half_fps} fps, or turn on variable refresh. In the game's code, offer adaptive vsync or \
    triple buffering.";

/// `vsync-halving`, and the refresh period: frames last one refresh or two, and nothing between.
pub fn vsync_halving(frames: &[Nanos]) -> Option<(f64, Finding)> {
    let usual = typical(frames);
    [usual, usual / 2.0].into_iter().find_map(|guess| {
        let refresh = mean_near(frames, guess, 0.1 * guess);
        let hz = usual_rate(refresh).filter(|hz| *hz >= 50.0)?;
        let [single, double] =
            [1.0, 2.0].map(|count| near(frames, count * refresh, 0.08 * refresh));
        let is_long = |frame: Nanos| frame as f64 > 1.5 * refresh;
        // One change is a menu or a cutscene with a cap of its own.
        let changes = frames.array_windows().filter(|&&[a, b]| is_long(a) != is_long(b)).count();
        (single + double >= 0.9 && single.min(double) > 0.12 && changes >= 6).then(|| {
            let figures = json!({
                "single_percent": single * 100.0, "double_percent": double * 100.0,
                "refresh_ns": refresh, "display_hz": hz, "half_fps": hz / 2.0,
            });
            (refresh, Finding::of(Kind::VsyncHalving, figures, HALVING, HALVING_ADVICE))
        })
    })
}

/// `display-beat`: a steady cap just off the rate of a fixed display.
pub fn beat(excerpt: &Excerpt<'_>) -> Option<Finding> {
    let Excerpt { presented, displayed, .. } = *excerpt;
    if displayed.len() < FEWEST_FRAMES {
        return None;
    }
    let steady = |frames: &[Nanos], within: f64| {
        let usual = typical(frames);
        let period = mean_near(frames, usual, 0.3 * usual);
        (near(frames, period, within * period) > 0.9).then_some(period)
    };
    let (refresh, period) = (steady(displayed, 0.02)?, steady(presented, 0.05)?);
    let holds =
        |part: &[Nanos]| (mean_near(part, period, 0.3 * period) / period - 1.0).abs() < 0.002;
    let capped =
        presented.chunks(presented.len().div_ceil(8)).filter(|part| holds(part)).count() >= 7;
    let (hz, fps) = (1e9 / refresh, 1e9 / period);
    let predicted = (fps - hz).abs() * total(presented) / 1e9;
    let (seen, fate) = if fps > hz {
        (excerpt.dropped? as f64, "dropped")
    } else {
        (near(displayed, 2.0 * refresh, 0.1 * refresh) * displayed.len() as f64, "shown twice")
    };
    let agrees = predicted >= 2.5 && seen >= 3.0 && seen >= 0.7 * predicted;
    (capped && agrees && (fps / hz - 1.0).abs() < 0.08).then(|| {
        Finding::of(
            Kind::DisplayBeat,
            json!({
                "game_fps": fps, "display_hz": hz, "period_s": 1.0 / (fps - hz).abs(),
                "fate": fate, "times": seen.round(),
            }),
            "The game holds {game_fps} fps on a display that refreshes at {display_hz} Hz, so a \
             frame must be {fate} every {period_s}. That happened {times} times.",
            "Use vsync instead of the cap, cap at {display_hz}, or turn on variable refresh.",
        )
    })
}

/// `animation-error`: frames reach the screen evenly, but the moments that they show do not.
pub fn animation_error(evidence: &Evidence<'_>) -> Option<Finding> {
    let frame = evidence.evenness.usual as f64;
    let error = evidence.animation_error.filter(|&error| error >= (frame / 4.0).max(2e6))?;
    Some(Finding::of(
        Kind::AnimationError,
        json!({"error_ns": error, "frame_ns": frame}),
        "Frames reach the screen evenly, every {frame_ns}. But the game's own time does not \
         advance evenly: on average it is off by {error_ns} in each frame, so motion jitters. \
         The game starts its frames unevenly, or makes more of them than the display shows.",
        "Turn vsync on, or cap the game at the display's rate. In the game's code, advance the \
         simulation by the time between displayed frames, not by the time between the starts of \
         frames.",
    ))
}
