//! Whether a change helped: one run of frames against another.

use serde::Serialize;

use super::{FEWEST_FRAMES, is_near};
use crate::base::frames::{Evenness, stutters};
use crate::base::stats::Estimate;
use crate::library::time::Nanos;

/// Under this rate, even frames no longer look like motion. It leaves room for a cap of 20.
pub const LOWEST_SMOOTH_FPS: f64 = 19.8;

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
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Steadiness {
    pub evenness: Evenness,
    pub stutters: usize,
    pub seconds: f64,
}

/// One way in which the later frames are better or worse, with the words for it.
#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    pub is_better: bool,
    /// Such as `stutters fell from 150 to 1`.
    pub words: String,
}

impl Steadiness {
    /// None where there are too few frames to compare.
    pub fn of(frames: &[Nanos]) -> Option<Self> {
        let evenness = Evenness::of(frames).filter(|_| frames.len() >= FEWEST_FRAMES)?;
        let seconds = frames.len() as f64 / evenness.average_fps;
        Some(Self { evenness, stutters: stutters(frames).count(), seconds })
    }

    /// How these frames differ from those `before`, beyond the noise. The rate is no part of it: a
    /// lower, steady rate is smoother.
    pub fn differences(&self, before: &Self) -> Vec<Difference> {
        let (old, new) = (before.evenness, self.evenness);
        let verb = |is_better: bool| if is_better { "fell" } else { "rose" };
        let slow = improves(old.scores[1], new.scores[1], 0.25).map(|is_better| {
            // Counts say it best, where they tell the same story and the runs are about as long.
            let (fewer, more) = if is_better { (self, before) } else { (before, self) };
            let words = if more.stutters >= 2 * fewer.stutters + 2
                && is_near(self.seconds, before.seconds, 0.25)
            {
                format!(
                    "stutters {} from {} to {}",
                    verb(is_better),
                    before.stutters,
                    self.stutters
                )
            } else {
                let (old, new) = (old.slow_percent, new.slow_percent);
                format!("the time in slow frames {} from {old:.1}% to {new:.1}%", verb(is_better))
            };
            Difference { is_better, words }
        });
        let step = improves(old.scores[0], new.scores[0], 0.5).map(|is_better| {
            let share = |run: Evenness| run.step_ms * run.average_fps / 10.0;
            let (from, to) = if (new.step_ms < old.step_ms) == is_better {
                (format!("{:.2} ms", old.step_ms), format!("{:.2} ms", new.step_ms))
            } else {
                (format!("{:.1}%", share(old)), format!("{:.1}%", share(new)))
            };
            let verb = verb(is_better);
            Difference {
                is_better,
                words: format!(
                    "the difference between neighbouring frames {verb} from {from} to {to}"
                ),
            }
        });
        let (low, high) =
            (old.average_fps.min(new.average_fps), old.average_fps.max(new.average_fps));
        let crawl = (low < LOWEST_SMOOTH_FPS && high > 1.25 * low).then(|| {
            let is_better = new.average_fps > old.average_fps;
            let words = format!(
                "the rate {} from {:.0} to {:.0} fps",
                verb(!is_better),
                old.average_fps,
                new.average_fps
            );
            Difference { is_better, words }
        });
        [slow, step, crawl].into_iter().flatten().collect()
    }

    /// Words such as `141 fps instead of 281`, where the rate changed by 1% or more.
    pub fn rate_change(&self, before: &Self) -> Option<String> {
        let (old, new) = (before.evenness.average_fps, self.evenness.average_fps);
        let decimals = usize::from((new - old).abs() < 5.0);
        (!is_near(new, old, 0.01))
            .then(|| format!("{new:.decimals$} fps instead of {old:.decimals$}"))
    }
}

/// Whether a score fell, if it changed by enough to count. A score of 1 is the limit of good
/// pacing, and no change under `floor` can be seen.
fn improves(before: Estimate, after: Estimate, floor: f64) -> Option<bool> {
    let (low, high) = (before.value.min(after.value), before.value.max(after.value));
    let noise = f64::hypot(before.high - before.value, after.high - after.value);
    let exceeds_noise = high > 1.3 * low && high - low > noise;
    // One long fault varies so much from part to part that it would pass for noise.
    let crosses_limit = high >= 1.0 && low < 1.0 && high > 4.0 * low;
    (high >= floor && (exceeds_noise || crosses_limit)).then_some(after.value < before.value)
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
