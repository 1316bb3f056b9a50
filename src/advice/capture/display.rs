//! What the display does to a game's frames.

use super::{FEWEST_FRAMES, mean_near, share, typical, usual_rate};
use crate::advice::Finding;
use crate::capture::{Excerpt, total};
use crate::time::{Nanos, format_duration};

fn near(frames: &[Nanos], centre: f64, reach: f64) -> f64 {
    share(frames, |frame| (frame - centre).abs() < reach)
}

/// `generated-frames`, for a log that says so itself.
pub fn generated_frames(excerpt: &Excerpt<'_>) -> Finding {
    let span = |frames: &[Nanos], name: &str| {
        let [least, most] =
            [frames.iter().min()?, frames.iter().max()?].map(|&n| format_duration(n as f64));
        Some(format!(" {name} intervals run from {least} to {most}."))
    };
    Finding::new(
        "generated-frames",
        format!(
            "The log says that frame generation was on, so not every frame is the game's own.{}{}",
            span(excerpt.presented, "Presented").unwrap_or_default(),
            span(excerpt.displayed, "Displayed").unwrap_or_default(),
        ),
        "Judge smoothness by the displayed intervals. To judge the game's own pacing, record with \
         frame generation off.",
    )
}

/// Whether the screen got nearly every frame at an even pace, whatever the presents did.
pub fn is_even(excerpt: &Excerpt<'_>) -> bool {
    let usual = typical(excerpt.displayed);
    excerpt.displayed.len() * 100 >= excerpt.presented.len() * 99
        && near(excerpt.displayed, usual, 0.25 * usual) > 0.995
}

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
            let message = format!(
                "{:.0}% of frames last {} and {:.0}% twice that, with hardly any between. With \
                 vsync on a {hz} Hz display, a frame that just misses a refresh waits for the \
                 next, so the rate jumps between {hz} and {}.",
                single * 100.0,
                format_duration(refresh),
                double * 100.0,
                hz / 2.0,
            );
            let advice = format!(
                "Lower the settings until the game holds {hz} fps, cap it at {}, or turn on \
                 variable refresh.",
                hz / 2.0
            );
            (refresh, Finding::new("vsync-halving", message, advice))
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
        let every = format_duration(1e9 / (fps - hz).abs());
        let message = format!(
            "The game holds {fps:.2} fps on a display that refreshes at {hz:.2} Hz, so a frame \
             must be {fate} every {every}. That happened {seen:.0} times."
        );
        let advice =
            format!("Use vsync instead of the cap, cap at {hz:.2}, or turn on variable refresh.");
        Finding::new("display-beat", message, advice)
    })
}
