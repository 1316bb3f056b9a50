//! A hitch that comes back on time.

use serde_json::json;

use super::judgement::Evidence;
use super::patterns::MOST_FRAMES_IN_A_TURN;
use super::{is_near, timers, typical, usual_rate};
use crate::base::finding::{Finding, Kind, Severity};
use crate::base::frames::{Stutter, is_slow, stutters, total, with_usual};
use crate::base::stats::median;
use crate::library::time::{MILLISECOND, Nanos};

/// The hitches that are looked at. Ten million frames would tell no more than these.
const MOST_HITCHES: usize = 2_000;

/// Displays and logic steps run at 30 Hz or more. Other programs' timers are far slower.
const LONGEST_REFRESH: f64 = 35e6;

/// `periodic-stutter`, or `alternating-frames` where the period is the display's or the limiter's
/// own. Hitches that are at most `explained` too long have a known cause.
pub fn stutter(frames: &[Nanos], explained: f64, evidence: &Evidence<'_>) -> Option<Finding> {
    let elapsed = total(frames);
    let frame = elapsed / frames.len() as f64;
    let beat_of = |hitches: &mut dyn Iterator<Item = Stutter>, times: f64, least: Nanos| {
        let large = hitches.filter(|hitch| {
            let excess = hitch.length - hitch.usual;
            hitch.length as f64 > times * hitch.usual as f64
                && excess >= least
                && excess as f64 > explained
        });
        let hitches = first_of_each_burst(large, 3.5 * frame);
        let span = if hitches.len() < MOST_HITCHES { elapsed } else { hitches.last()?.at };
        Beat::among(&hitches, span, frame)
    };
    // Large hitches can keep time among small ones that do not. Small ones must repeat more often.
    let large =
        [1.5, 2.5, 5.0].into_iter().find_map(|times| beat_of(&mut stutters(frames), times, 0));
    let beat = large.or_else(|| {
        let small =
            [(1.25, MILLISECOND, 8), (1.25, 2 * MILLISECOND, 4), (1.12, 2 * MILLISECOND, 8)];
        small.into_iter().find_map(|(times, least, repeats)| {
            beat_of(&mut with_usual(frames), times, least).filter(|beat| beat.repeats >= repeats)
        })
    })?;
    let usual = typical(frames);
    let figures = json!({
        "period_s": beat.period / 1e9, "hitch_ns": beat.length, "usual_ns": usual,
        "repeats": beat.repeats, "hitches": beat.hitches, "average_fps": 1e9 / frame,
    });
    if let Some((cause, advice)) = own_period(&beat, usual, frame, evidence) {
        let message = [
            "A frame of about {hitch_ns} comes every {period_s}, among frames of {usual_ns}.",
            cause,
        ];
        let found = Finding::of(Kind::AlternatingFrames, figures, &message.join(" "), advice);
        return Some(found);
    }
    let mut finding = Finding::of(
        Kind::PeriodicStutter,
        figures,
        "A hitch of about {hitch_ns} comes every {period_s}, among frames of {usual_ns}. \
         {repeats} of {hitches} hitches keep that rhythm. So something runs on a timer, in this \
         game or in another program. To find out, try another game. If it hitches in the same \
         way, another program is the cause.",
        "Look for what runs every {period_s}. Close hardware monitors, RGB tools and overlays one at \
         a time. In the game's code, suspect autosave, garbage collection and polling for devices.",
    );
    finding.period_s = Some(beat.period / 1e9);
    // A hitch is hard to see if it is both short and rare.
    let shows = beat.length as f64 - usual >= 8e6 || beat.length as f64 >= 0.01 * beat.period;
    let is_problem = shows && is_slow(beat.length, usual as Nanos);
    Some(if is_problem { finding } else { finding.with_severity(Severity::Warning) })
}

/// The cause and the next step, if the game's own pacing sets this period.
fn own_period(
    beat: &Beat,
    usual: f64,
    mean: f64,
    evidence: &Evidence<'_>,
) -> Option<(&'static str, &'static str)> {
    if beat.period < LONGEST_REFRESH {
        return Some((
            "A rhythm that fast comes from the display's refresh, the game's logic step or the \
             system's timer. To find out, change the refresh rate. If the rhythm changes with \
             it, the game is waiting for the display.",
            "Cap the game at the display's rate or under it. In the game's code, draw no more \
             frames than the display shows, or spread each logic step over several frames.",
        ));
    }
    let rate = evidence.meant().or(usual_rate(mean))?;
    let steps = usual / (beat.length as f64 - usual);
    let repays =
        is_near(mean * rate, 1e9, 0.002) && usual_rate(usual).is_none() && usual < 0.995 * mean;
    (repays && steps > 0.5 && (steps - steps.round()).abs() < 0.1).then_some((
        "The limiter causes this: most frames are a little too short, and one long frame brings \
         the average back to {average_fps} fps. That happens when frames can end only at coarse \
         steps, such as audio blocks or a timer's ticks.",
        timers::FINER_CLOCK,
    ))
}

/// Slow frames that follow each other within `gap` are one hitch.
fn first_of_each_burst(stutters: impl Iterator<Item = Stutter>, gap: f64) -> Vec<Stutter> {
    let mut quiet_from = f64::NEG_INFINITY;
    let starts = stutters.filter(|hitch| {
        hitch.at - std::mem::replace(&mut quiet_from, hitch.at + hitch.length as f64) > gap
    });
    starts.take(MOST_HITCHES).collect()
}

struct Beat {
    period: f64,
    /// The median length of the hitches that keep it.
    length: Nanos,
    repeats: usize,
    hitches: usize,
}

impl Beat {
    /// The shortest period that most hitches keep, if chance is no explanation.
    fn among(hitches: &[Stutter], span: f64, frame: f64) -> Option<Self> {
        let gaps_from =
            |at: usize| hitches[at + 1..].iter().take(3).map(move |h| h.at - hitches[at].at);
        let mut periods: Vec<f64> = (0..hitches.len().min(30)).flat_map(gaps_from).collect();
        periods.retain(|period| *period >= (MOST_FRAMES_IN_A_TURN as f64) * frame);
        periods.sort_by(f64::total_cmp);
        let tried = periods.len() as f64;
        periods.into_iter().find_map(|period| {
            let rough = Self::at(hitches, period, frame)?;
            let beat = Self::at(hitches, rough.period, frame)?;
            let (trials, repeats) = ((hitches.len() - 1) as f64, beat.repeats as f64);
            // Hitches may crowd into one scene, where chance is that much more generous.
            let busy = hitches.last()?.at - hitches.first()?.at;
            let chance = 1.0 - (-trials / busy * 2.0 * slack(beat.period, frame)).exp();
            let lasting = (repeats + 1.0) * beat.period >= span / 3.0;
            let unlikely = surprise(repeats, trials, chance) > tried.ln() + 6.5;
            (beat.repeats >= 3 && repeats >= trials / 2.0 && lasting && unlikely).then_some(beat)
        })
    }

    /// The hitches that another follows about `period` later, and their mean distance.
    fn at(hitches: &[Stutter], period: f64, frame: f64) -> Option<Self> {
        let slack = slack(period, frame);
        let followed = hitches.iter().filter_map(|hitch| {
            let next = hitches.partition_point(|next| next.at < hitch.at + period - slack);
            let gap = hitches.get(next)?.at - hitch.at;
            (gap <= period + slack).then_some((gap, hitch.length))
        });
        let (gaps, lengths): (Vec<f64>, Vec<Nanos>) = followed.unzip();
        Some(Self {
            period: gaps.iter().sum::<f64>() / gaps.len() as f64,
            length: median(lengths)?,
            repeats: gaps.len(),
            hitches: hitches.len(),
        })
    }
}

/// How far a hitch may miss its time. It can only begin with a frame.
fn slack(period: f64, frame: f64) -> f64 {
    (0.02 * period).max(1.5 * frame)
}

/// Minus the logarithm of Chernoff's bound on `hits` or more in `trials`, each with this `chance`.
fn surprise(hits: f64, trials: f64, chance: f64) -> f64 {
    let term = |count: f64, chance: f64| {
        if count > 0.0 { count * (count / trials / chance).ln() } else { 0.0 }
    };
    if hits > trials * chance {
        term(hits, chance) + term(trials - hits, 1.0 - chance)
    } else {
        0.0
    }
}
