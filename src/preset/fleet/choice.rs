//! The one method that serves the most machines.

use super::{Cell, Verdict};
use crate::base::stats::float_median;
use crate::library::limiter::Method;
use crate::machine::ranking::{CPU_SAVING, simplicity};

/// A method that uses more of a core than this is a last resort: it heats a laptop in a menu.
pub const COSTLY_PERCENT: f64 = 25.0;

/// A lead of one machine in this many is noise.
const NOISE: usize = 50;

/// A miss that is not sure, or a missing measurement, is forgiven on one machine in this many.
const FORGIVEN: usize = 5;

/// How one method did on some machines.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct MethodScore {
    #[serde(serialize_with = "method_id")]
    pub method: Method,
    pub measured_on: usize,
    pub good_on: usize,
    /// Where it missed the goal on too few frames to be sure.
    pub unsure_on: usize,
    pub off_rate_on: usize,
    pub median_on_time_percent: f64,
    pub median_cpu_percent: f64,
    pub highest_cpu_percent: f64,
}

#[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
fn method_id<S: serde::Serializer>(method: &Method, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(method.id())
}

/// Each method that has any of these cells, best first. The first is the one to use.
pub fn ranked<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> Vec<MethodScore> {
    let cells: Vec<&Cell> = cells.into_iter().collect();
    let tally = |&method: &Method| {
        let own: Vec<_> = cells.iter().filter(|cell| cell.method == method).collect();
        let cpu: Vec<f64> = own.iter().map(|cell| cell.cpu_percent).collect();
        Some(MethodScore {
            method,
            measured_on: own.len(),
            good_on: own.iter().filter(|cell| cell.is_good()).count(),
            unsure_on: own.iter().filter(|cell| cell.verdict == Verdict::Unsure).count(),
            off_rate_on: own.iter().filter(|cell| cell.verdict == Verdict::OffRate).count(),
            median_on_time_percent: float_median(
                own.iter().map(|cell| cell.on_time_percent).collect(),
            )?,
            highest_cpu_percent: cpu.iter().copied().fold(0.0, f64::max),
            median_cpu_percent: float_median(cpu)?,
        })
    };
    let mut all: Vec<MethodScore> = Method::ALL.iter().filter_map(tally).collect();
    all.sort_by(|a, b| {
        let by_steadiness = b.median_on_time_percent.total_cmp(&a.median_on_time_percent);
        let by_cost = a.median_cpu_percent.total_cmp(&b.median_cpu_percent);
        b.good_on.cmp(&a.good_on).then(if a.good_on == 0 { by_steadiness } else { by_cost })
    });
    if let Some(place) = best(&all) {
        all[..=place].rotate_right(1);
    }
    all
}

/// Of the methods that are good on the most machines, the simplest that costs about the least.
fn best(all: &[MethodScore]) -> Option<usize> {
    let machines = all.iter().map(|tally| tally.measured_on).max()?;
    let is_cheap = |tally: &MethodScore| tally.median_cpu_percent <= COSTLY_PERCENT;
    let cheap_serves = all.iter().any(|tally| is_cheap(tally) && 2 * tally.good_on >= machines);
    let candidates = all.iter().enumerate().filter(|(_, tally)| is_cheap(tally) || !cheap_serves);
    let most = candidates.clone().map(|(_, tally)| tally.good_on).max().filter(|&most| most > 0)?;
    let at_best = |tally: &MethodScore| {
        let untried =
            if tally.method.only_on().is_none() { machines - tally.measured_on } else { 0 };
        tally.good_on + (tally.unsure_on + untried).min(machines / FORGIVEN)
    };
    // Doubt excuses no method that surely fails on more machines than the best one does.
    let failures = |tally: &MethodScore| tally.measured_on - tally.good_on - tally.unsure_on;
    let foremost = candidates.clone().filter(|(_, tally)| tally.good_on == most);
    let allowed = foremost.map(|(_, tally)| failures(tally)).max()? + most / NOISE;
    let enough = most - most / NOISE;
    let leading = candidates.filter(|(_, tally)| {
        tally.good_on >= enough || at_best(tally) >= enough && failures(tally) <= allowed
    });
    let least =
        leading.clone().map(|(_, tally)| tally.median_cpu_percent).min_by(f64::total_cmp)?;
    let affordable = leading.filter(|(_, tally)| tally.median_cpu_percent <= least + CPU_SAVING);
    let simplest =
        affordable.min_by_key(|(_, tally)| simplicity(tally.method.id()).unwrap_or(usize::MAX));
    simplest.map(|(place, _)| place)
}
