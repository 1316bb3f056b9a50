//! How a set of errors is spread.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::Extra;
use crate::base::stats::{Percentile, sorted};
use crate::library::time::Nanos;

/// Nearest-rank percentiles, in microseconds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Spread {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    pub p50: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub p90: Option<f64>,
    pub p99: f64,
    pub max: f64,
    /// Whether p99 rests on too few samples to be trusted: under 300.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub p99_thin: bool,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Spread {
    /// How far these intervals are from `period`, without the sign.
    pub fn of_errors(intervals: impl IntoIterator<Item = Nanos>, period: Nanos) -> Option<Self> {
        Self::of(intervals.into_iter().map(|interval| (interval - period).abs()))
    }

    /// The spread of samples in nanoseconds, if there are any.
    pub fn of(samples: impl IntoIterator<Item = Nanos>) -> Option<Self> {
        let samples = sorted(samples);
        let at = |percentile: Percentile| percentile.of(&samples).map(|nanos| nanos as f64 / 1e3);
        Some(Self {
            min: at(Percentile(0)),
            p50: at(Percentile::P50)?,
            p90: at(Percentile::P90),
            p99: at(Percentile::P99)?,
            max: at(Percentile::MAX)?,
            p99_thin: Percentile::P99.is_thin(samples.len()),
            extra: Extra::new(),
        })
    }
}
