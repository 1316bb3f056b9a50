//! One method's pacing at one rate under one load, and the figures that follow from its frames.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Spread;
use crate::base::Extra;
use crate::base::frames::{on_time, total};
use crate::base::stats::{Estimate, ratio_over_rounds};
use crate::library::time::{Nanos, Rate};

/// A method's frames. Every figure can be worked out again from `intervals_ns` and `rounds`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Pacing {
    pub method: String,
    pub target_fps: Rate,
    /// Busy threads that ran beside it.
    #[serde(default)]
    pub load_threads: u32,
    pub frames: u64,
    /// Frames over total time.
    pub achieved_fps: f64,
    /// The thread's CPU time while waiting, over wall time, in percent of one core.
    pub cpu_percent: f64,
    /// The share of intervals within `tolerance_us` of the period.
    pub on_time_percent: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tolerance_us: Option<f64>,
    /// The absolute distance of intervals from the period.
    pub error_us: Spread,
    /// Sleeps in a frame, on average.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wakeups_per_frame: Option<f64>,
    /// How fast the frames fall behind an exact schedule. Negative is ahead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drift_ms_per_s: Option<f64>,
    /// Intervals under three quarters of the period.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub short_frames: Option<u64>,
    /// Intervals whose error is above 1 ms and ten times the median error. All figures include them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outliers: Option<u64>,
    /// The 95% interval of confidence of `on_time_percent`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on_time_interval: Option<[f64; 2]>,
    /// The 95% interval of confidence of `cpu_percent`, given two rounds or more.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cpu_interval: Option<[f64; 2]>,
    /// Whether it was out of the running before the end, so that its time went to other methods.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub dropped_early: bool,
    /// `hybrid`: how early it woke.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub margin_us: Option<f64>,
    /// `hybrid`: `pause` or `yield`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spin: Option<String>,
    /// `adaptive`: whether it reported that its CPU budget could not buy accuracy.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub budget_limited: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub presenting: Option<Presenting>,
    /// The turns in which the intervals were measured, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rounds: Vec<Round>,
    /// From each frame's start to the next.
    #[serde(default)]
    pub intervals_ns: Vec<Nanos>,
    #[serde(flatten)]
    pub extra: Extra,
}

/// One unbroken stretch of frames.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Round {
    pub frames: u32,
    /// CPU time spent waiting.
    pub cpu_ns: Nanos,
    pub wakeups: u64,
    #[serde(flatten)]
    pub extra: Extra,
}

/// Where the wait goes, when the frames have work. Waiting before presenting makes the presents as
/// even as `intervals_ns`; waiting after leaves them where the work ends.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Presenting {
    /// Waiting after presenting: the absolute error from one present to the next.
    pub wait_after_error_us: Spread,
    /// Waiting after presenting: the mean time from a frame's start to its present.
    pub wait_after_latency_ms: f64,
    /// Waiting before presenting: the mean time from a frame's start to its present.
    pub wait_before_latency_ms: f64,
    /// Waiting after presenting: from each present to the next.
    #[serde(default)]
    pub wait_after_intervals_ns: Vec<Nanos>,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Pacing {
    /// The row for these frames, or none if no time passed in them.
    pub fn new(
        method: &str,
        target_fps: Rate,
        load_threads: u32,
        intervals_ns: Vec<Nanos>,
        rounds: Vec<Round>,
        tolerance: Nanos,
    ) -> Option<Self> {
        let period = target_fps.period_ns();
        let (frames, elapsed) = (intervals_ns.len() as f64, total(&intervals_ns));
        let errors = || intervals_ns.iter().map(|interval| (interval - period).abs());
        let error_us =
            Spread::of_errors(intervals_ns.iter().copied(), period).filter(|_| elapsed > 0.0)?;
        let outlying = (error_us.p50 * 1e4).max(1e6) as Nanos;
        let mut row = Self {
            method: method.to_owned(),
            target_fps,
            load_threads,
            frames: intervals_ns.len() as u64,
            achieved_fps: frames * 1e9 / elapsed,
            cpu_percent: rounds.iter().map(|round| round.cpu_ns as f64).sum::<f64>() * 100.0
                / elapsed,
            on_time_percent: 0.0,
            tolerance_us: None,
            error_us,
            wakeups_per_frame: Some(
                rounds.iter().map(|round| round.wakeups as f64).sum::<f64>() / frames,
            ),
            drift_ms_per_s: Some((1.0 - frames * 1e9 / target_fps.as_f64() / elapsed) * 1e3),
            short_frames: Some(
                intervals_ns.iter().filter(|&&interval| interval < period * 3 / 4).count() as u64,
            ),
            outliers: Some(errors().filter(|&error| error > outlying).count() as u64),
            on_time_interval: None,
            cpu_interval: None,
            dropped_early: false,
            margin_us: None,
            spin: None,
            budget_limited: false,
            presenting: None,
            rounds,
            intervals_ns,
            extra: Extra::new(),
        };
        let cpu = row.cpu();
        row.cpu_interval = cpu.high.is_finite().then_some([cpu.low, cpu.high]);
        row.set_tolerance(tolerance);
        Some(row)
    }

    /// Counts the share on time again. A row without its intervals stays as it was stored.
    pub fn set_tolerance(&mut self, tolerance: Nanos) {
        if !self.intervals_ns.is_empty() {
            let share = self.on_time(tolerance);
            self.on_time_percent = share.value;
            self.on_time_interval = Some([share.low, share.high]);
            self.tolerance_us = Some(tolerance as f64 / 1e3);
        }
    }

    /// The intervals of each round. If the rounds do not add up to them, they are one round.
    pub fn by_round(&self) -> Vec<&[Nanos]> {
        let counted: u64 = self.rounds.iter().map(|round| u64::from(round.frames)).sum();
        if counted != self.intervals_ns.len() as u64 {
            return vec![&self.intervals_ns];
        }
        let mut rest = &self.intervals_ns[..];
        self.rounds.iter().filter_map(|round| rest.split_off(..round.frames as usize)).collect()
    }

    /// The share of intervals within `tolerance` of the period, in percent.
    pub fn on_time(&self, tolerance: Nanos) -> Estimate {
        let unknown = Estimate { value: self.on_time_percent, low: 0.0, high: 100.0 };
        on_time(&self.by_round(), self.target_fps.period_ns(), tolerance).unwrap_or(unknown)
    }

    /// The CPU used while waiting, in percent of a core.
    pub fn cpu(&self) -> Estimate {
        let spans = self.by_round();
        let cost = |(round, span): (&Round, &&[Nanos])| (round.cpu_ns as f64 * 100.0, total(span));
        let rounds: Vec<_> = self.rounds.iter().zip(&spans).map(cost).collect();
        ratio_over_rounds(&rounds)
            .filter(|_| spans.len() == self.rounds.len())
            .unwrap_or(open(self.cpu_percent))
    }

    /// The achieved rate, in frames a second.
    pub fn rate(&self) -> Estimate {
        let rounds: Vec<_> =
            self.by_round().iter().map(|round| (round.len() as f64 * 1e9, total(round))).collect();
        ratio_over_rounds(&rounds).unwrap_or(open(self.achieved_fps))
    }

    /// The error that nine frames in ten stay under, which unlike p99 a short run does know.
    pub fn usual_error_us(&self) -> f64 {
        self.error_us.p90.unwrap_or(self.error_us.p99)
    }

    /// `idle`, or how many threads were busy.
    pub fn condition(&self) -> String {
        condition_name(self.load_threads)
    }
}

/// A stored figure whose spread is not known.
fn open(value: f64) -> Estimate {
    Estimate { value, low: 0.0, high: f64::INFINITY }
}

/// `idle`, or how many threads were busy.
pub fn condition_name(load_threads: u32) -> String {
    match load_threads {
        0 => "idle".to_owned(),
        1 => "1 busy thread".to_owned(),
        _ => format!("{load_threads} busy threads"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(method: &str, error: Nanos, cpu_ns: Nanos) -> Pacing {
        let intervals = vec![10_000_000 + error, 10_000_000 - error, 10_000_000, 10_000_000];
        let rounds = vec![Round { frames: 4, cpu_ns, wakeups: 6, extra: Extra::new() }];
        Pacing::new(method, Rate::whole(100), 0, intervals, rounds, 250_000).unwrap()
    }

    #[test]
    fn the_figures_follow_from_the_frames() {
        let row = row("sleep", 3_000_000, 400_000);
        let figures = [
            row.achieved_fps,
            row.cpu_percent,
            row.on_time_percent,
            row.error_us.p50,
            row.error_us.max,
        ];
        assert_eq!(figures.map(Some), [100.0, 1.0, 50.0, 0.0, 3_000.0].map(Some));
        assert_eq!(
            (row.short_frames, row.outliers, row.wakeups_per_frame),
            (Some(1), Some(2), Some(1.5))
        );
    }
}
