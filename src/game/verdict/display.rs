//! What the display does to a game's frames.

use serde_json::json;

use super::evidence::Evidence;
use super::lengths::{FEWEST_FRAMES, is_near, mean, mean_near, share, typical};
use super::play::Play;
use super::refresh::grid;
use super::two_lengths::Levels;
use crate::base::finding::{Finding, Kind, Severity};
use crate::base::frames::{Evenness, parts, total};
use crate::game::capture::Excerpt;
use crate::library::time::Nanos;

fn near(frames: &[Nanos], centre: f64, reach: f64) -> f64 {
    share(frames, |frame| (frame - centre).abs() < reach)
}

/// The game's own rate and the rate with generated frames, for a log that knows both.
pub fn generated_rates(excerpt: &Excerpt<'_>) -> Option<[f64; 2]> {
    let [made, shown] = [excerpt.presented, excerpt.displayed].map(|frames| 1e9 / mean(frames));
    // The log's rate is of all its frames, so a multiplier that held for only some gives none.
    let is_throughout = excerpt.stream.frames.generated.len() * 20 >= excerpt.presented.len() * 19;
    let rates = match excerpt.stream.multiplier {
        Some(times) => is_throughout.then_some([made / times, made]),
        None => Some([made, shown]),
    };
    rates.filter(|[real, all]| excerpt.generated && *all > 1.1 * real)
}

/// `generated-frames`, for a log that says so itself.
pub fn generated_frames(excerpt: &Excerpt<'_>) -> Finding {
    let rates = generated_rates(excerpt).map(|rates| rates.map(f64::round));
    Finding::of(
        Kind::GeneratedFrames,
        json!({"real_fps": rates.map(|it| it[0]), "generated_fps": rates.map(|it| it[1])}),
        if rates.is_some() {
            "Frame generation was on. It made {generated_fps} fps from the game's own {real_fps}."
        } else {
            "Frame generation was on, so not every frame is the game's own."
        },
        "To judge the game's own pacing, record with frame generation off.",
    )
}

/// `composited`. It costs something where it drops or repeats frames that the game made evenly.
pub fn composited(evidence: &Evidence<'_>) -> Option<Finding> {
    let play = evidence.play;
    let composed = Some(play.composed_share()).filter(|share| *share >= 0.25)?;
    let dropped = play.dropped().unwrap_or(0) as f64 * 100.0 / play.presented.len() as f64;
    let (cost, severity) = if evidence.rhythm.is_uneven {
        (
            "It shows them only at the display's refreshes, so variable refresh cannot even them out.",
            Severity::Warning,
        )
    } else if dropped >= 5.0 {
        ("It never shows {dropped_percent} of them, and it adds latency.", Severity::Note)
    } else {
        ("That does not make them uneven here, but it adds latency.", Severity::Note)
    };
    let found = Finding::of(
        Kind::Composited,
        json!({"composed_percent": (composed * 100.0).round(), "dropped_percent": dropped.round()}),
        &["The desktop's compositor handles {composed_percent} of the frames.", cost].join(" "),
        "In the game's code, use a flip-model swap chain of the screen's size.",
    );
    Some(found.with_severity(severity))
}

/// Whether the screen got nearly every frame at an even pace, whatever the presents did.
pub fn is_even(play: &Play<'_>) -> bool {
    let usual = typical(&play.displayed);
    play.displayed.len() * 100 >= play.presented.len() * 99
        && near(&play.displayed, usual, 0.25 * usual) > 0.995
}

/// `display-beat`: a steady cap just off the rate of a fixed display.
pub fn beat(play: &Play<'_>) -> Option<Finding> {
    let (presented, displayed) = (&*play.presented, &*play.displayed);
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
        (play.dropped()? as f64, "dropped")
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
            "In the game's code, use vsync in place of the cap, or take the cap from the display's exact rate.",
        )
    })
}

/// `animation-error`: frames reach the screen evenly, but the moments that they show do not.
pub fn animation_error(evidence: &Evidence<'_>) -> Option<Finding> {
    let frame = 1e9 / evidence.rhythm.evenness.average_fps;
    let error = evidence.animation_error.filter(|&error| error >= (frame / 4.0).max(2e6))?;
    Some(Finding::of(
        Kind::AnimationError,
        json!({"error_ns": error, "frame_ns": frame}),
        "Frames reach the screen evenly, every {frame_ns}. But the game's own time does not \
         advance evenly: on average it is off by {error_ns} in each frame, so motion jitters. \
         The game starts its frames unevenly, or makes more of them than the display shows.",
        "In the game's code, advance the simulation by the time between displayed frames, not by \
         the time between the starts of frames.",
    ))
}

/// The period of a cap, if the frames keep one from start to end.
fn cap_period(frames: &[Nanos]) -> Option<f64> {
    let mostly = |holds: &dyn Fn(&[Nanos]) -> bool| {
        parts(frames).into_iter().filter(|part| holds(part)).count() >= 7
    };
    let (all, usual) = (mean(frames), typical(frames));
    let ordinary = mean_near(frames, usual, 0.25 * usual);
    if share(frames, |frame| is_near(frame, ordinary, 0.25)) > 0.9
        && mostly(&|part| is_near(mean_near(part, usual, 0.25 * usual), ordinary, 0.01))
        && Levels::of(frames).is_none()
    {
        return Some(ordinary);
    }
    mostly(&|part| (total(part) - all * part.len() as f64).abs() < all + 0.002 * total(part))
        .then_some(all)
}

/// How a display would show frames of this period, in refreshes.
fn modelled(refreshes_a_frame: f64, refresh: f64) -> Option<Evenness> {
    let shown_at =
        |frame: u32| ((f64::from(frame) * refreshes_a_frame + 0.5).floor() * refresh) as Nanos;
    Evenness::of(&(0..2_000).map(|frame| shown_at(frame + 1) - shown_at(frame)).collect::<Vec<_>>())
}

/// `cap-mismatch`: a steady rate that does not divide the rate of a fixed display.
pub fn cap_mismatch(evidence: &Evidence<'_>) -> Option<Finding> {
    let (refresh, Evidence { excerpt, rhythm, play, .. }) = (evidence.fixed_refresh()?, evidence);
    let period = cap_period(&play.presented).filter(|_| !evidence.limit.runs_free)?;
    let presented = Evenness::of(&play.presented)?;
    let opening = &play.presented[..play.presented.len().min(120)];
    let is_steady = presented.is_even()
        || presented.step_ms < 0.6 * rhythm.evenness.step_ms
        || (!refresh.is_seen && !rhythm.is_uneven)
        || (Levels::of(&play.presented).is_some() && grid(opening, refresh.period()).is_some());
    let ratio = refresh.period().recip() * period;
    let drift = (ratio - ratio.round()).abs();
    let (is_harmful, effect) = if ratio < 1.0 {
        // Far above the display's rate, the frame that is shown is never very old.
        let is_harmful = Some(ratio < 0.98).filter(|_| ratio > 0.52)?;
        (
            is_harmful,
            "So {lost_percent} of the frames are never shown in full, and motion jumps at each of them.",
        )
    } else {
        let is_harmful = if refresh.is_seen {
            rhythm.is_uneven
        } else {
            !modelled(ratio, refresh.period())?.is_even()
        };
        (
            is_harmful,
            "So some frames stay on the screen for {short_ns} and others for {long_ns}, and \
             motion judders.",
        )
    };
    // A log's clock and a display's differ a little, so a slip that was not seen proves nothing.
    let slips = refresh.is_seen && drift * play.presented.len() as f64 >= 3.0 && drift > 0.004;
    if !is_steady || !(is_harmful || slips) {
        return None;
    }
    let (hz, fewer) = (refresh.hz(), ratio.floor().max(1.0));
    let figures = json!({
    "game_fps": 1e9 / period, "display_hz": hz, "fewer": fewer, "more": fewer + 1.0,
    "short_ns": fewer * refresh.period(), "long_ns": (fewer + 1.0) * refresh.period(),
    "lost_percent": (ratio < 1.0).then_some((1.0 - ratio) * 100.0),
        });
    let message = [
        Some(
            "The game holds {game_fps} fps, which does not divide the display's {display_hz} Hz \
             evenly.",
        ),
        Some(effect),
        (!refresh.is_seen).then_some(
            "This is modelled from the rate that you gave, since the log has no display times.",
        ),
        excerpt
            .intent
            .display
            .vrr
            .then_some("The display times show that variable refresh was not active."),
    ];
    let found = Finding::of(
        Kind::CapMismatch,
        figures,
        &message.into_iter().flatten().collect::<Vec<_>>().join(" "),
        "In the game's code, offer caps that divide the display's rate, and interpolate between \
         logic steps.",
    );
    Some(if is_harmful { found } else { found.with_severity(Severity::Warning) })
}
