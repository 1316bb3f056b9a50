//! What a watch of the machine means: one sentence, findings, and whether the stalls are gone.

mod again;
mod findings;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use again::{Outcome, Since};

use crate::base::Extra;
use crate::base::duration::format_duration;
use crate::base::finding::{Finding, Severity};
use crate::machine::watch::Watch;

/// A preset keeps the latest watch and the one before it.
const MOST_STORED: usize = 2;

/// A watch of the machine for stalls, and what it means.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WatchSummary {
    /// The answer.
    #[serde(default)]
    pub sentence: String,
    /// Whether the stalls of the watch before it went.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since_earlier: Option<Since>,
    /// The one that matters most comes first.
    #[serde(default)]
    pub findings: Vec<Finding>,
    #[serde(flatten)]
    pub watch: Watch,
    #[serde(flatten)]
    pub extra: Extra,
}

impl WatchSummary {
    /// Its words name programs only if the two watches do.
    pub fn of(watch: Watch, earlier: Option<&Watch>) -> Self {
        let told = findings::tell(&watch);
        let sentence = told.first().map_or_else(
            || {
                format!(
                    "No stall of 2 ms or more came in {}.",
                    format_duration(watch.seconds * 1e9)
                )
            },
            |first| first.sentence.clone(),
        );
        let findings =
            told.into_iter().map(|told| told.finding).chain(findings::limits(&watch)).collect();
        let since_earlier = earlier.and_then(|earlier| Since::of(earlier, &watch));
        Self { sentence, since_earlier, findings, watch, extra: Extra::new() }
    }

    /// How long to watch again after a change, if this watch found anything to change.
    pub fn seconds_to_confirm(&self) -> Option<f64> {
        let has_fault = self.findings.iter().any(|finding| finding.severity() > Severity::Note);
        // Twenty of a suspect's stalls are plenty to miss.
        let enough =
            self.watch.suspects.first().map_or(1.0, |first| 20.0 / first.stalls.max(20) as f64);
        has_fault.then(|| (enough * self.watch.seconds).clamp(10.0, 600.0).round())
    }

    /// Joins a preset's watches. Its programs stay unnamed there, unless `names` is set.
    pub fn store(watch: &Watch, stored: &mut Vec<Self>, names: bool) {
        let shown = |watch: &Watch| if names { watch.clone() } else { watch.without_names() };
        let earlier = stored.last().map(|last| shown(&last.watch));
        stored.push(Self::of(shown(watch), earlier.as_ref()));
        stored.drain(..stored.len().saturating_sub(MOST_STORED));
    }
}
