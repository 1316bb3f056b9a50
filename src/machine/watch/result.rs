//! What a watch found.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::Extra;
use crate::library::time::Nanos;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::EnumString, strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Cause {
    OtherProgram,
    WholeMachine,
    OneCore,
    Quota,
    Paging,
    Paused,
    Unknown,
}

impl Cause {
    pub fn id(self) -> &'static str {
        self.into()
    }

    /// A cause that this release does not know counts as unknown.
    pub fn of(id: &str) -> Self {
        id.parse().unwrap_or(Self::Unknown)
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::OtherProgram => "Another program had the core",
            Self::WholeMachine => "The whole machine stopped",
            Self::OneCore => "One core stopped",
            Self::Quota => "A CPU quota was used up",
            Self::Paging => "Memory was being paged",
            Self::Paused => "Tickscope was paused",
            Self::Unknown => "The cause is unknown",
        }
    }
}

/// The stalls of a machine over some time.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Watch {
    /// The length of the watch.
    pub seconds: f64,
    /// What Tickscope itself used, in percent of one core.
    pub own_cpu_percent: f64,
    /// The cores that had a sleeper.
    pub cores: u32,
    /// How long the sleepers napped on average. A stall may be up to this much longer than it reads.
    pub nap_ms: f64,
    /// What this system did not let the watch see: `run-delay`, `cores`, `brief-programs` or
    /// `ordinary-priority`.
    pub missing: Vec<String>,
    /// Every stall, counted by its cause.
    pub causes: Vec<CauseTotal>,
    /// The programs whose bursts line up with stalls. The one that cost most time comes first.
    pub suspects: Vec<Suspect>,
    /// In order of time. Of more than 2,000, the longest are listed.
    pub stalls: Vec<Stall>,
}

/// A time in which at least one core could not run an ordinary program.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Stall {
    /// When it began, from the start of the watch.
    pub at_s: f64,
    pub length_ms: f64,
    /// `other-program`, `whole-machine`, `one-core`, `quota`, `paging`, `paused` or `unknown`.
    pub cause: String,
    /// On how many cores it was seen.
    pub cores: u32,
    /// The place in `suspects` of the program that it lines up with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suspect: Option<usize>,
    #[serde(flatten)]
    pub extra: Extra,
}

/// The stalls of one cause.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CauseTotal {
    pub cause: String,
    pub stalls: u64,
    pub total_ms: f64,
    pub longest_ms: f64,
    /// How many of them line up with no suspect.
    pub unnamed: u64,
    /// The median length of those, or of the ones that repeat if there is a period.
    pub typical_ms: Option<f64>,
    /// The period at which those repeat, if they do.
    pub period_s: Option<f64>,
    #[serde(flatten)]
    pub extra: Extra,
}

/// A program whose bursts line up with stalls.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Suspect {
    /// A stored watch has names only if the person asked for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its process, if that was still running at the end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pid: Option<u32>,
    /// What starts it, if it lives only briefly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub started_by: Option<String>,
    pub stalls: u64,
    /// The period of its bursts, if they have one.
    pub period_s: Option<f64>,
    /// The median time that one of its bursts costs.
    pub typical_ms: f64,
    pub total_ms: f64,
    /// The share of its CPU time that fell inside stalls.
    pub in_stalls_percent: f64,
    /// Whether its priority was seen to be higher than an ordinary program's.
    pub higher_priority: bool,
    /// Whether it is a thread of the kernel.
    pub kernel: bool,
    /// Whether the stalls came from its children, which ended before their names could be read.
    pub through_children: bool,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Watch {
    /// A copy with nothing that says which programs the person runs.
    pub fn without_names(&self) -> Self {
        let mut watch = self.clone();
        for suspect in &mut watch.suspects {
            (suspect.name, suspect.pid, suspect.started_by) = (None, None, None);
        }
        watch
    }

    pub fn stall_count(&self) -> u64 {
        self.causes.iter().map(|total| total.stalls).fold(0, u64::saturating_add)
    }
}

/// In milliseconds, to the microsecond.
pub(super) fn millis(span: Nanos) -> f64 {
    (span as f64 / 1e3).round() / 1e3
}

/// In seconds, to the microsecond.
pub(super) fn seconds(span: Nanos) -> f64 {
    (span as f64 / 1e3).round() / 1e6
}
