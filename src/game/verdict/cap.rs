//! The cap to advise from a game's own frames.

use super::judgement::Evidence;
use super::refresh::Refresh;
use super::{catch_up, is_near, mean, usual_rate};
use crate::base::display::{Monitor, cap_for};
use crate::base::finding::{Finding, Kind};
use crate::base::frames::{blocks, is_slow};
use crate::base::stats::Percentile;
use crate::library::time::{Nanos, Rate};

/// No game is playable under a lower cap.
const LOWEST_CAP: f64 = 20.0;

/// The highest cap that the game held and that suits the display, with a sentence that says why.
pub fn advise(
    evidence: &Evidence<'_>,
    refresh: Option<Refresh>,
    findings: &[Finding],
) -> Option<(f64, String)> {
    let intent = evidence.excerpt.intent;
    let held = held_rate(evidence, findings).filter(|_| !evidence.excerpt.generated)?;
    let fixed = intent.display_hz.filter(|_| !intent.vrr).map(Rate::as_f64);
    let seen = refresh.filter(|_| !intent.vrr).map(|refresh| {
        // The log's clock and the display's differ by about this much.
        Some(refresh.hz().round())
            .filter(|&whole| is_near(whole, refresh.hz(), 0.0005))
            .unwrap_or(refresh.hz())
    });
    let highest = "That is the highest rate that it held in this log";
    let why = |cap: f64, fits: String| {
        if cap < held * 0.99 {
            format!("It held {held} fps in this log, and {cap} is the next lower rate that {fits}")
        } else {
            format!("{highest}. This cap also {fits}")
        }
    };
    let (cap, why) = match (fixed.or(seen), intent.display_hz) {
        (Some(hz), _) => {
            let cap = (hz / (hz / held / 1.01).ceil() * 100.0).round() / 100.0;
            let hz = (hz * 100.0).round() / 100.0;
            (cap, why(cap, format!("divides the display's {hz} Hz evenly. Turn vsync on too.")))
        }
        (None, Some(hz)) => {
            let cap = held.min(cap_for(Monitor { hz, vrr: true }).as_f64());
            (cap, why(cap, format!("suits the {hz} Hz variable-refresh display.")))
        }
        (None, None) if intent.vrr => {
            (held, format!("{highest}. Keep the cap a few fps under the display's highest rate."))
        }
        (None, None) => (
            held,
            format!("{highest}. Give the display's refresh rate to get a cap that suits it."),
        ),
    };
    let is_slow_limiter =
        evidence.evenness.is_even() && evidence.meant().is_some_and(|meant| held < meant * 0.99);
    let start = if is_slow_limiter { "If the limiter is not at fault, cap" } else { "Cap" };
    let advice = format!("{start} the game at {cap} fps. {why}");
    (cap >= LOWEST_CAP).then_some((cap, advice))
}

/// The rate that 99% of the frames reach. Hitches are left out, since no cap hides them.
fn held_rate(evidence: &Evidence<'_>, findings: &[Finding]) -> Option<f64> {
    let has = |kind| findings.iter().any(|found| found.is(kind));
    let frames = evidence.excerpt.presented;
    let is_hitch = |frame: Nanos, usual: Nanos| {
        let by_turns = has(Kind::AlternatingFrames) || has(Kind::VsyncHalving);
        is_slow(frame, usual)
            && !by_turns
            && (has(Kind::PeriodicStutter) || frame > usual.saturating_mul(2))
    };
    let ordinary = blocks(frames)
        .flat_map(|(block, usual)| block.iter().filter(move |&&f| !is_hitch(f, usual)));
    let mut ordinary: Vec<Nanos> = ordinary.copied().collect();
    let (period, at) = (mean(&ordinary), Percentile::P99.index(ordinary.len()));
    let p99 = (!ordinary.is_empty()).then(|| *ordinary.select_nth_unstable(at).1 as f64)?;
    let is_usual =
        |period: f64| usual_rate(period).filter(|&rate| is_near(1e9 / period, rate, 0.003));
    let is_meant = |period: f64| {
        let bent = evidence.limiter.as_ref().and_then(|waits| waits.bent_cap_fps);
        evidence.meant().or(bent).filter(|meant| (0.99..1.1).contains(&(1e9 / period / meant)))
    };
    // Under a cap that holds, the longest frames are the limiter's doing, and not the work's.
    let keeps_schedule =
        catch_up::keeps_schedule(frames, mean(frames)) && !has(Kind::AlternatingFrames);
    let is_named = is_usual(period).or(is_meant(period)).is_some();
    let period = if keeps_schedule || has(Kind::FastForward) {
        mean(frames)
    } else if p99 < period * if is_named { 1.1 } else { 1.02 } {
        period
    } else {
        p99
    };
    // A usual rate just above is within the noise of the frames that set the period.
    let just_above =
        usual_rate(period / 1.005).filter(|_| !keeps_schedule && period > mean(&ordinary));
    let rate = is_meant(period).or(is_usual(period)).or(just_above);
    let rate = rate.unwrap_or((1e9 / period * 1.001).floor());
    rate.is_finite().then(|| (rate * 100.0).round() / 100.0)
}
