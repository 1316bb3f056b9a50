//! Did it help? The one comparison of two runs of frames, for a trial, `compare` and its gate.

use std::collections::BTreeMap;

use serde::Serialize;

use super::diagnosis::Diagnosis;
use super::evidence::Evidence;
use super::hitches::{Hitch, Hitches};
use super::lengths::{FEWEST_FRAMES, LOWEST_SMOOTH_FPS, is_near};
use crate::base::duration::format_duration;
use crate::base::finding::Kind;
use crate::base::frames::{Evenness, Part};
use crate::game::causes::Cause;
use crate::library::time::Nanos;

/// A hitch that loses a frame at 60 fps is one that a player notices. Counts of smaller ones vary
/// widely from run to run.
const NOTICED_MS: f64 = 15.0;
/// One hitch that loses this much is a change by itself, if it is twice as long as any before.
const STRIKING_MS: f64 = 150.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Smoothness {
    /// The others are compared with it.
    Baseline,
    Smoother,
    Rougher,
    Same,
    Mixed,
    #[default]
    Unknown,
}

/// What is compared of one run of frames.
#[derive(Debug, Clone, PartialEq)]
pub struct Steadiness {
    /// That of the ordinary frames.
    pub evenness: Evenness,
    pub is_uneven: bool,
    pub hitches: Hitches,
    pub seconds: f64,
    /// The average rate of all of play, as the figures beside the answer give it.
    pub fps: f64,
    /// A fault that neither the hitches nor the evenness show, and its title.
    fault: Option<(Kind, String)>,
    /// The usual work of the CPU and of the GPU on a frame.
    work: [Option<Nanos>; 2],
    latency_ms: Option<f64>,
    /// Whether the machine was so busy that only hitches can be held against the game.
    pub is_disturbed: bool,
}

/// One way in which the later frames are better or worse, with the words for it.
#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    pub is_better: bool,
    /// Such as `hitches fell from 150 to 1`.
    pub words: String,
}

fn verb(is_lower: bool) -> &'static str {
    if is_lower { "fell" } else { "rose" }
}

impl Steadiness {
    /// That of a benchmark's frames. None where there are too few to compare.
    pub fn of(frames: &[Nanos]) -> Option<Self> {
        let evenness = Evenness::of(frames).filter(|_| frames.len() >= FEWEST_FRAMES)?;
        Some(Self {
            evenness,
            is_uneven: !evenness.is_even(),
            hitches: Hitches::default(),
            seconds: frames.len() as f64 / evenness.average_fps,
            fps: evenness.average_fps,
            fault: None,
            work: [None; 2],
            latency_ms: None,
            is_disturbed: false,
        })
    }

    pub(super) fn of_play(
        evidence: &Evidence<'_>,
        diagnosis: &Diagnosis,
        latency_ms: Option<f64>,
    ) -> Self {
        let measured = [Kind::Hitches, Kind::Freeze, Kind::UnevenFrames, Kind::LowRate];
        let fault =
            diagnosis.chief_finding().filter(|it| !measured.iter().any(|&kind| it.is(kind)));
        Self {
            evenness: evidence.rhythm.evenness,
            is_uneven: evidence.rhythm.is_uneven,
            hitches: evidence.hitches.clone(),
            seconds: evidence.play.seconds(),
            fps: evidence.play.presented.len() as f64 / evidence.play.seconds(),
            fault: diagnosis.chief.zip(fault.map(|fault| fault.title.to_lowercase())),
            work: [Part::Work, Part::Gpu].map(|part| evidence.play.usual_part(part)),
            latency_ms,
            is_disturbed: false,
        }
    }

    pub(super) fn without_hitches(self) -> Self {
        Self {
            hitches: Hitches::default(),
            fault: self.fault.filter(|it| it.0 != Kind::PeriodicStutter),
            ..self
        }
    }

    pub(super) fn has_a_good_rhythm(&self) -> bool {
        !self.is_uneven && self.fault.is_none()
    }

    /// How these frames differ from those `before`, beyond the noise. The rate is no part of it: a
    /// lower, steady rate is smoother.
    pub fn differences(&self, before: &Self) -> Vec<Difference> {
        let hitches = [(self, before, false), (before, self, true)].into_iter();
        let hitches = hitches.filter(|(more, fewer, _)| !more.new_hitches(fewer).is_empty());
        let mut found: Vec<_> = hitches.map(|it| self.hitch_difference(before, it.2)).collect();
        if !self.is_disturbed && !before.is_disturbed {
            found.extend([self.step_difference(before), self.crawl(before)].into_iter().flatten());
            found.extend(self.fault_difference(before).filter(|_| found.is_empty()));
        }
        found
    }

    /// The hitches that `other` has too few of for chance to explain: of one cause, or of all.
    pub fn new_hitches(&self, other: &Self) -> Vec<&Hitch> {
        // A longer run has more hitches at the same rate. A shorter one may only have ended sooner.
        let scale = (self.seconds / other.seconds).max(1.0);
        let exceeds = |own: usize, others: usize, least: f64| {
            let (own, expected) = (own as f64, others as f64 * scale);
            // Counts vary by about their square root.
            own - expected
                >= if others == 0 {
                    least
                } else {
                    least.max(2.3 * (own + expected * scale).sqrt())
                }
        };
        let longest =
            other.hitches.list.iter().map(|it| it.lost_ms).fold(STRIKING_MS / 2.0, f64::max);
        let (own, others) = (self.by_cause(), other.by_cause());
        let is_new = |hitch: &&Hitch| {
            let count = |all: &BTreeMap<_, usize>| all.get(&kind_of(hitch)).copied().unwrap_or(0);
            // Without a cause, two hitches can be any passing trouble.
            let least = if hitch.cause == Cause::Unknown { 3.0 } else { 2.0 };
            hitch.lost_ms >= 2.0 * longest
                || (hitch.lost_ms >= NOTICED_MS
                    && (exceeds(count(&own), count(&others), least)
                        || exceeds(own.values().sum(), others.values().sum(), 4.0)))
        };
        let lost = |run: &Self| run.hitches.lost_ms / run.seconds;
        // Many small hitches add up, once they take a hundredth of the time.
        let are_many = !self.is_disturbed
            && lost(self) >= 10.0_f64.max(2.0 * lost(other))
            && exceeds(self.hitches.count, other.hitches.count, 8.0);
        self.hitches.list.iter().filter(|hitch| are_many || is_new(hitch)).collect()
    }

    fn by_cause(&self) -> BTreeMap<(Cause, Option<&str>), usize> {
        let mut counts = BTreeMap::new();
        for hitch in self.hitches.list.iter().filter(|hitch| hitch.lost_ms >= NOTICED_MS) {
            *counts.entry(kind_of(hitch)).or_default() += 1;
        }
        counts
    }

    fn hitch_difference(&self, before: &Self, is_better: bool) -> Difference {
        let (old, new) = (before.hitches.count, self.hitches.count);
        let (more, fewer) = if is_better { (before, self) } else { (self, before) };
        let words = if more.hitches.count <= fewer.hitches.count {
            let count = more.hitches.counted(more.new_hitches(fewer).len());
            let length = format_duration(more.hitches.worst_ms.unwrap_or(0.0) * 1e6);
            let change = if is_better { "gone" } else { "new" };
            format!("hitches of up to {length} are {change} ({count})")
        } else if is_near(self.seconds, before.seconds, 0.25) {
            format!("hitches {} from {old} to {new}", verb(is_better))
        } else {
            let [old_s, new_s] = [before, self].map(|run| super::words::seconds(run.seconds));
            format!("hitches {} from {old} in {old_s} to {new} in {new_s}", verb(is_better))
        };
        Difference { is_better, words }
    }

    fn step_difference(&self, before: &Self) -> Option<Difference> {
        let (old, new) = (before.evenness, self.evenness);
        let is_better = new.score.value < old.score.value;
        let (worse, better) = if is_better { (before, self) } else { (self, before) };
        let (high, low) = (worse.evenness.score, better.evenness.score);
        let noise = f64::hypot(high.high - high.value, low.high - low.value);
        let exceeds_noise = high.value > 1.3 * low.value && high.value - low.value > noise;
        // One long fault varies so much from part to part that it would pass for noise.
        let crosses_limit = !better.is_uneven && high.value > 4.0 * low.value;
        let share = |run: Evenness| run.step_ms * run.average_fps / 10.0;
        let (from, to) = if (new.step_ms < old.step_ms) == is_better {
            (format!("{:.2} ms", old.step_ms), format!("{:.2} ms", new.step_ms))
        } else {
            (format!("{:.1}%", share(old)), format!("{:.1}%", share(new)))
        };
        let words = format!(
            "the difference between neighbouring frames {} from {from} to {to}",
            verb(is_better)
        );
        // Between two runs that are both even, nobody sees a difference.
        (worse.is_uneven && (exceeds_noise || crosses_limit))
            .then_some(Difference { is_better, words })
    }

    /// A change of rate, where one of the two is too low to look like motion.
    fn crawl(&self, before: &Self) -> Option<Difference> {
        let (old, new) = (before.evenness.average_fps, self.evenness.average_fps);
        (old.min(new) < LOWEST_SMOOTH_FPS && old.max(new) > 1.25 * old.min(new)).then(|| {
            Difference {
                is_better: new > old,
                words: format!("the rate {} from {old:.0} to {new:.0} fps", verb(new < old)),
            }
        })
    }

    fn fault_difference(&self, before: &Self) -> Option<Difference> {
        let (is_better, words) = match (&before.fault, &self.fault) {
            (Some((_, old)), None) if !self.is_uneven => (true, format!("a fault is gone ({old})")),
            (None, Some((_, new))) if !before.is_uneven => {
                (false, format!("it has a new fault ({new})"))
            }
            _ => return None,
        };
        Some(Difference { is_better, words })
    }

    /// A sentence on the rate, where it changed by 1% or more.
    pub(super) fn rate_change(&self, before: &Self) -> Option<String> {
        let (old, new) = (before.fps, self.fps);
        let decimals = usize::from((new - old).abs() < 5.0);
        (!is_near(new, old, 0.01))
            .then(|| format!("It runs at {new:.decimals$} fps instead of {old:.decimals$}."))
    }

    /// Sentences on what changed beside the smoothness: the rate, the frame's work and the latency.
    pub fn other_changes(&self, before: &Self) -> Vec<String> {
        let rate = self.rate_change(before);
        let change = |what: &str, old: Option<f64>, new: Option<f64>, least: f64| {
            let (old, new) = old
                .zip(new)
                .filter(|(old, new)| (new - old).abs() > least.max(0.2 * old.min(*new)))?;
            Some(format!(
                "{what} {} from {} to {}.",
                verb(new < old),
                format_duration(old),
                format_duration(new)
            ))
        };
        let work = |what, at: usize| {
            change(
                what,
                before.work[at].map(|it| it as f64),
                self.work[at].map(|it| it as f64),
                0.3e6,
            )
        };
        let ns = |run: &Self| run.latency_ms.map(|ms| ms.round() * 1e6);
        let latency = change("The latency", ns(before), ns(self), 3e6);
        [rate, work("The work in a usual frame", 0), work("The GPU's work on it", 1), latency]
            .into_iter()
            .flatten()
            .collect()
    }
}

/// What makes two hitches the same trouble. Only a thread's or a function's name tells them apart.
fn kind_of(hitch: &Hitch) -> (Cause, Option<&str>) {
    let is_named = matches!(hitch.cause, Cause::GameCode | Cause::OtherThread);
    let name = hitch.detail.as_deref().and_then(|detail| detail.split([',', ' ']).next());
    (hitch.cause, name.filter(|_| is_named))
}

impl Smoothness {
    pub fn of(differences: &[Difference]) -> Self {
        let any = |is_better| differences.iter().any(|one| one.is_better == is_better);
        match (any(true), any(false)) {
            (true, true) => Self::Mixed,
            (true, false) => Self::Smoother,
            (false, true) => Self::Rougher,
            (false, false) => Self::Same,
        }
    }

    /// The answer in one sentence, for the frames called `name` against those called `before`.
    pub fn sentence(name: &str, before: &str, differences: &[Difference]) -> String {
        let first = |is_better| differences.iter().find(|one| one.is_better == is_better);
        match (first(true), first(false)) {
            (Some(good), Some(bad)) => {
                format!(
                    "{name} is partly better and partly worse than {before}: {}, but {}.",
                    good.words, bad.words
                )
            }
            (Some(good), None) => format!("{name} is smoother than {before}: {}.", good.words),
            (None, Some(bad)) => format!("{name} is rougher than {before}: {}.", bad.words),
            (None, None) => format!("{name} is about as smooth as {before}."),
        }
    }
}
