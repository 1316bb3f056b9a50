//! A display with a fixed refresh, and a cap that does not fit it.

use serde_json::json;

use super::judgement::Evidence;
use super::patterns::Levels;
use super::{is_near, mean, mean_near, sample, share, typical};
use crate::base::finding::{Finding, Kind, Severity};
use crate::base::frames::{Evenness, parts, steps, total};
use crate::base::stats::{Percentile, sorted};
use crate::game::capture::Series;
use crate::library::time::{MILLISECOND, Nanos};

#[derive(Debug, Clone, Copy)]
pub struct Refresh {
    pub period: f64,
    /// Whether the log's display times show it. Otherwise it is only what the user said.
    pub is_seen: bool,
}

impl Refresh {
    /// The fixed refresh that the display times show, or else the one that was given.
    pub fn of(evidence: &Evidence<'_>) -> Option<Self> {
        let intent = evidence.excerpt.intent;
        let given = intent.display_hz.map(|hz| 1e9 / hz.as_f64());
        if evidence.series == Series::Presented {
            return given.filter(|_| !intent.vrr).map(|period| Self { period, is_seen: false });
        }
        let frames: Vec<Nanos> = sample(evidence.judged).collect();
        let jumps = sorted(steps(&frames).filter(|&step| step > MILLISECOND));
        // Even frames show a refresh only if the game made more than the screen took.
        let drops =
            evidence.excerpt.dropped.is_some_and(|count| count * 50 > evidence.judged.len());
        let guesses = [
            given.filter(|_| !intent.vrr),
            drops.then(|| typical(&frames)),
            Percentile(2_500).of(&jumps).filter(|_| jumps.len() >= 6).map(|jump| jump as f64),
        ];
        let period = guesses.into_iter().flatten().find_map(|guess| grid(&frames, guess))?;
        Some(Self { period, is_seen: true })
    }

    pub fn hz(self) -> f64 {
        (1e11 / self.period).round() / 100.0
    }
}

/// The period near `guess` that nearly every frame is a multiple of.
fn grid(frames: &[Nanos], guess: f64) -> Option<f64> {
    // The usual frame is many refreshes' worth of evidence, and a jump only one.
    let usual = typical(frames);
    let guess = Some(usual / (usual / guess).round()).filter(|&near| is_near(near, guess, 0.1))?;
    let is_on =
        |frame: f64| frame > guess / 2.0 && (frame / guess - (frame / guess).round()).abs() < 0.12;
    let on = frames.iter().map(|&frame| frame as f64).filter(|&frame| is_on(frame));
    let (time, count) =
        on.fold((0.0, 0.0), |(time, count), frame| (time + frame, count + (frame / guess).round()));
    (share(frames, is_on) > 0.9 && (1.9e6..45e6).contains(&guess)).then_some(time / count)
}

/// The period of a cap, if the frames keep one from start to end.
pub fn cap_period(frames: &[Nanos]) -> Option<f64> {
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
pub fn cap_mismatch(evidence: &Evidence<'_>, refresh: Option<Refresh>) -> Option<Finding> {
    let (refresh, Evidence { excerpt, evenness, .. }) = (refresh?, evidence);
    let period = cap_period(excerpt.presented)?;
    let presented = Evenness::of(excerpt.presented)?;
    let is_steady = presented.has_even_steps()
        || presented.step_ms < 0.6 * evenness.step_ms
        || (Levels::of(excerpt.presented).is_some()
            && grid(excerpt.presented, refresh.period).is_some());
    let ratio = refresh.period.recip() * period;
    let drift = (ratio - ratio.round()).abs();
    let (is_harmful, effect) = if ratio < 1.0 {
        // Far above the display's rate, the frame that is shown is never very old.
        let is_harmful = Some(ratio < 0.98).filter(|_| ratio > 0.52)?;
        (
            is_harmful,
            "So {lost_percent} of the frames are never shown in full, and motion jumps at each of them.",
        )
    } else {
        let is_harmful = !modelled(ratio, refresh.period)?.is_even()
            && (!refresh.is_seen || !evenness.is_even());
        (
            is_harmful,
            "So some frames stay on the screen for {short_ns} and others for {long_ns}, and \
             motion judders.",
        )
    };
    // A log's clock and a display's differ a little, so a slip that was not seen proves nothing.
    let slips = refresh.is_seen
        && drift * excerpt.presented.len() as f64 >= 3.0
        && evenness.slow_frames >= 3;
    if !is_steady || !(is_harmful || slips) {
        return None;
    }
    let (hz, fewer) = (refresh.hz(), ratio.floor().max(1.0));
    let figures = json!({
        "game_fps": 1e9 / period, "display_hz": hz, "fewer": fewer, "more": fewer + 1.0,
        "short_ns": fewer * refresh.period, "long_ns": (fewer + 1.0) * refresh.period,
        "lost_percent": (ratio < 1.0).then_some((1.0 - ratio) * 100.0),
        "higher_fps": hz / fewer, "lower_fps": hz / (fewer + 1.0),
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
            .vrr
            .then_some("The display times show that variable refresh was not active."),
    ];
    let found = Finding::of(
        Kind::CapMismatch,
        figures,
        &message.into_iter().flatten().collect::<Vec<_>>().join(" "),
        "Turn vsync on, and cap at {higher_fps} fps if the game can hold that, or else at \
         {lower_fps} fps. Or turn on variable refresh. In the game's code, offer caps that \
         divide the display's rate, and interpolate between logic steps.",
    );
    Some(if is_harmful { found } else { found.with_severity(Severity::Warning) })
}
