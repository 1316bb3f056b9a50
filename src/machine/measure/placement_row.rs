//! What a run stores of one place for the wait.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::Extra;
use crate::base::frames::on_time;
use crate::base::stats::Estimate;
use crate::library::time::{Nanos, Rate};

/// The presents under one placement of the wait.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlacementRow {
    /// `after-present`, `just-in-time` or `before-present`.
    pub placement: String,
    pub method: String,
    pub target_fps: Rate,
    /// Busy threads that ran beside it.
    #[serde(default)]
    pub load_threads: u32,
    /// The mean time from the start of a frame's work, where input is read, to its present.
    pub input_age_ms: f64,
    /// From each present to the next.
    pub intervals_ns: Vec<Nanos>,
    #[serde(flatten)]
    pub extra: Extra,
}

impl PlacementRow {
    /// The share of presents within `tolerance` of the period, in percent.
    pub fn on_time(&self, tolerance: Nanos) -> Option<Estimate> {
        on_time(&[&self.intervals_ns], self.target_fps.period_ns(), tolerance)
    }
}
