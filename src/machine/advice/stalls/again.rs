//! Whether the stalls of one watch are still there in the next.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::findings::called;
use crate::base::Extra;
use crate::base::duration::format_duration;
use crate::base::stats::float_median;
use crate::machine::watch::{Cause, FAIR_WAIT, Stall, Watch};

/// With fewer stalls to expect than this, seeing none may be luck.
const LEAST_EXPECTED: f64 = 3.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Outcome {
    Gone,
    Fewer,
    Remain,
    Unknown,
}

/// What became of the stalls that mattered most in the watch before.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Since {
    /// `gone`, `fewer`, `remain` or `unknown`.
    outcome: String,
    pub sentence: String,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Since {
    pub fn outcome(&self) -> Outcome {
        self.outcome.parse().unwrap_or(Outcome::Unknown)
    }

    /// None if the earlier watch had nothing to get rid of.
    pub(super) fn of(earlier: &Watch, later: &Watch) -> Option<Self> {
        let subject = Subject::of(earlier)?;
        let alike = |watch: &Watch| {
            let is_alike = |stall: &&Stall| {
                stall.cause == subject.cause && stall.length_ms >= subject.least_ms
            };
            watch.stalls.iter().filter(is_alike).count() as f64
        };
        let (before, now, scale) = (alike(earlier), alike(later), later.seconds / earlier.seconds);
        let expected = subject.stalls * scale;
        // Stalls of the same kind that were not the subject's are expected to stay.
        let others = (before - subject.stalls).max(0.0) * scale;
        let is_cut = |watch: &Watch| {
            watch.stall_count() > watch.stalls.len() as u64
                && watch.stalls.iter().all(|stall| stall.length_ms >= subject.least_ms)
        };
        let first = earlier.suspects.first();
        let again = later.suspects.iter().find(|suspect| {
            first.is_some_and(|first| first.name.is_some() && first.name == suspect.name)
        });
        let time = |seconds: f64| format_duration(seconds * 1e9);
        let figures = format!(
            "The number of stalls of {} or more was {now} in {} this time, and {before} in {} before.",
            format_duration(subject.least_ms * 1e6),
            time(later.seconds),
            time(earlier.seconds)
        );
        let is_explained = first.is_some() && later.suspects.is_empty();
        let (outcome, verdict) = if let Some(suspect) = again {
            (
                Outcome::Remain,
                format!("The stalls are still there, and still line up with {}.", called(suspect)),
            )
        } else if is_cut(earlier) || is_cut(later) {
            (
                Outcome::Unknown,
                "There were too many stalls to compare. Watch twice for a shorter time.".to_owned(),
            )
        } else if now > others + 0.5 * expected
            && (now >= 2.0 || expected >= LEAST_EXPECTED)
            && !(is_explained && others > expected)
        {
            (Outcome::Remain, "The stalls are still there.".to_owned())
        } else if expected < LEAST_EXPECTED {
            let needed = time((LEAST_EXPECTED * earlier.seconds / subject.stalls).ceil() + 1.0);
            (
                Outcome::Unknown,
                format!(
                    "This watch was too short to tell whether the stalls are gone. Watch for {needed} or more."
                ),
            )
        } else if now <= 0.1 * expected {
            (Outcome::Gone, "The stalls are gone.".to_owned())
        } else if is_explained && others >= 0.5 * expected {
            (
                Outcome::Gone,
                "The stalls that lined up with a program are gone, but others remain.".to_owned(),
            )
        } else {
            (Outcome::Fewer, "There are fewer stalls, but not none.".to_owned())
        };
        let sentence =
            if is_cut(earlier) || is_cut(later) { verdict } else { format!("{verdict} {figures}") };
        Some(Self { outcome: <&str>::from(outcome).to_owned(), sentence, extra: Extra::new() })
    }
}

/// The stalls to get rid of: the first suspect's, or else those of the cause that cost most.
struct Subject<'a> {
    cause: &'a str,
    least_ms: f64,
    stalls: f64,
}

impl<'a> Subject<'a> {
    fn of(watch: &'a Watch) -> Option<Self> {
        let fair_wait = FAIR_WAIT as f64 / 1e6;
        let mut stalls: Vec<&Stall> =
            watch.stalls.iter().filter(|stall| stall.suspect == Some(0)).collect();
        let is_named = !stalls.is_empty();
        if !is_named {
            let totals = watch.causes.iter().filter(|total| {
                total.period_s.is_some()
                    || total.longest_ms >= fair_wait
                    || Cause::of(&total.cause) == Cause::Quota
            });
            let worst = totals.max_by(|a, b| {
                a.period_s
                    .is_some()
                    .cmp(&b.period_s.is_some())
                    .then(a.total_ms.total_cmp(&b.total_ms))
            })?;
            let least = worst
                .period_s
                .and(worst.typical_ms)
                .map_or(fair_wait.min(worst.longest_ms), |typical| 0.6 * typical);
            stalls.extend(
                watch
                    .stalls
                    .iter()
                    .filter(|stall| stall.cause == worst.cause && stall.length_ms >= least),
            );
        }
        let typical = float_median(stalls.iter().map(|stall| stall.length_ms).collect())?;
        let least_ms = (0.6 * typical).floor().max(2.0);
        let cause = stalls
            .iter()
            .min_by(|a, b| (a.length_ms - typical).abs().total_cmp(&(b.length_ms - typical).abs()))?
            .cause
            .as_str();
        let own = stalls
            .iter()
            .filter(|stall| stall.cause == cause && stall.length_ms >= least_ms)
            .count() as f64;
        // Of a suspect's stalls, only the latest are marked in the list.
        let counted = watch
            .suspects
            .first()
            .filter(|_| is_named)
            .map_or(1.0, |first| first.stalls as f64 / stalls.len() as f64);
        (own > 0.0 && watch.seconds > 0.0).then_some(Self {
            cause,
            least_ms,
            stalls: own * counted.max(1.0),
        })
    }
}
