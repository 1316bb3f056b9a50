//! A plot of events against time, each with a length.

use super::series::{Series, round_step};
use crate::base::duration::format_duration;

/// A row for each series. An event is its time in seconds and its length in milliseconds.
#[derive(Debug, Clone, PartialEq)]
pub struct Events {
    pub seconds: f64,
    pub series: Vec<Series<Vec<[f64; 2]>>>,
}

impl Events {
    /// Where a time falls, from 0 to 1.
    pub fn along(&self, at_s: f64) -> f64 {
        (at_s / self.seconds.max(1e-3)).clamp(0.0, 1.0)
    }

    /// The length that fills a row. It is never so short that a trifle looks large.
    pub fn longest(&self) -> f64 {
        self.series
            .iter()
            .flat_map(|series| &series.data)
            .map(|event| event[1])
            .fold(16.0, f64::max)
    }

    /// An event's height, from 0 to 1. The scale is a log, so that one long event hides no others.
    pub fn height(ms: f64, longest: f64) -> f64 {
        ms.max(1.0).ln() / longest.ln()
    }

    /// Round times for the axis.
    pub fn marks(&self) -> Vec<f64> {
        let step = round_step(self.seconds.max(0.1) / 8.0);
        (0..=(self.seconds / step) as u32)
            .take(12)
            .map(|count| (f64::from(count) * step * 1e3).round() / 1e3)
            .collect()
    }

    /// What stands at the end of a row, in place of an axis of lengths.
    pub fn reach(series: &Series<Vec<[f64; 2]>>) -> String {
        let longest = series.data.iter().map(|event| event[1]).fold(0.0, f64::max);
        format!("up to {}", format_duration(longest * 1e6))
    }
}
