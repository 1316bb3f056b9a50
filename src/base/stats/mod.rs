//! Percentiles, histograms, periods and intervals of confidence, all from raw samples.

mod confidence;
mod histogram;
mod percentile;
mod period;

pub use confidence::{Estimate, ratio_over_rounds, share_over_blocks};
pub use histogram::Histogram;
pub use percentile::{Percentile, float_median, median, sorted};
pub use period::Recurrence;
