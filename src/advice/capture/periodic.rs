//! A hitch that comes back on time.

use serde_json::json;

use crate::advice::{Finding, Kind};
use crate::frames::{Stutter, stutters, total};
use crate::stats::median;
use crate::time::Nanos;

/// The hitches that are looked at. Ten million frames would tell no more than these.
const MOST_HITCHES: usize = 2_000;

/// `periodic-stutter`. Hitches that are at most `explained` too long have a known cause.
pub fn stutter(frames: &[Nanos], explained: f64) -> Option<Finding> {
    let elapsed = total(frames);
    let frame = elapsed / frames.len() as f64;
    // Large hitches can keep time among small ones that do not.
    let beat = [1.5, 2.5, 5.0].into_iter().find_map(|times| {
        let large = stutters(frames).filter(|hitch| {
            let (length, usual) = (hitch.length as f64, hitch.usual as f64);
            length > times * usual && length - usual > explained
        });
        let hitches = first_of_each_burst(large, 3.5 * frame);
        let span = if hitches.len() < MOST_HITCHES { elapsed } else { hitches.last()?.at };
        Beat::among(&hitches, span, frame)
    })?;

    let mut finding = Finding::of(
        Kind::PeriodicStutter,
        json!({
            "period_s": beat.period / 1e9, "hitch_ns": beat.length,
            "repeats": beat.repeats, "hitches": beat.hitches,
        }),
        "A hitch of about {hitch_ns} comes every {period_s}: {repeats} of {hitches} were \
             followed by another that much later. Something runs on a timer, in the game or \
             beside it.",
        "Look for what runs every {period_s}. Close hardware monitors, RGB tools and overlays \
             one at a time; in the game, suspect autosave, garbage collection and polling for \
             devices.",
    );
    finding.extra.insert("period_s".to_owned(), (beat.period / 1e9).into());
    Some(finding)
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
        periods.retain(|period| *period >= 8.0 * frame);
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
