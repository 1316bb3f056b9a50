//! What a run showed of one method, in the figures that the rule compares.

use super::Bar;
use crate::base::duration::format_duration;
use crate::base::frames::{on_time, total};
use crate::base::stats::{Estimate, ratio_over_rounds};
use crate::library::limiter::Method;
use crate::library::time::{MILLISECOND, Nanos};
use crate::machine::measure::Pacing;

/// No timer tick and no scheduler slice is this long, so a frame this late met a stall of the
/// whole machine. That holds while at most one frame in [`RARE`] is so late.
const STALL: Nanos = 20 * MILLISECOND;
const RARE: usize = 50;

/// The frames within this of the period show the rate that a method aims at. Later ones already
/// count as not on time.
const USUAL: Nanos = MILLISECOND;

/// How far from the rate asked the usual frames may be: 0.1% tells 59.94 fps from 60. All frames
/// together get 1%, since a few late ones that are never repaid would use up the smaller limit.
const USUAL_RATE_ERROR: f64 = 0.001;
const WHOLE_RATE_ERROR: f64 = 0.01;

/// A method's place among those that can lead a group, if it is one of them.
pub fn simplicity(id: &str) -> Option<usize> {
    id.parse::<Method>().ok()?.simplicity()
}

/// One method in one condition.
#[derive(Debug, Clone)]
pub struct ConditionResult<'a> {
    pub row: &'a Pacing,
    /// The share of all its frames that were on time. This is the figure that is shown.
    pub on_time: Estimate,
    /// The share on time when the stalls of the machine are left out. This is the figure that is judged.
    pub steadiness: Estimate,
    pub stalls: usize,
    /// The errors in the rate of the usual frames and of all, each over its own limit.
    rate_errors: [Estimate; 2],
}

impl<'a> ConditionResult<'a> {
    pub fn new(row: &'a Pacing, tolerance: Nanos) -> Self {
        let (period, rounds) = (row.target_fps.period_ns(), row.by_round());
        let keeping = |keep: &dyn Fn(Nanos) -> bool| -> Vec<Vec<Nanos>> {
            let kept = |round: &&[Nanos]| {
                round.iter().copied().filter(|frame| keep(frame - period)).collect()
            };
            rounds.iter().map(kept).filter(|round: &Vec<Nanos>| !round.is_empty()).collect()
        };
        let frames = row.intervals_ns.len();
        let very_late = row.intervals_ns.iter().filter(|&frame| frame - period >= STALL).count();
        let are_rare = very_late <= frames.div_ceil(RARE) && very_late < frames;
        let own = keeping(&|error| error < STALL || !are_rare);
        let usual = keeping(&|error| error.abs() <= USUAL);
        let usual =
            if 2 * usual.iter().map(Vec::len).sum::<usize>() > frames { &usual } else { &own };
        let rate_error = |rounds: &[Vec<Nanos>], limit: f64| {
            let pairs: Vec<_> =
                rounds.iter().map(|round| (round.len() as f64 * 1e9, total(round))).collect();
            let rate = ratio_over_rounds(&pairs).unwrap_or_else(|| row.rate());
            rate.map(|fps| (fps / row.target_fps.as_f64() - 1.0) / limit)
        };
        let shown = row.on_time(tolerance);
        let own_rounds: Vec<&[Nanos]> = own.iter().map(Vec::as_slice).collect();
        Self {
            row,
            on_time: shown,
            steadiness: on_time(&own_rounds, period, tolerance).unwrap_or(shown),
            stalls: if are_rare { very_late } else { 0 },
            rate_errors: [rate_error(usual, USUAL_RATE_ERROR), rate_error(&own, WHOLE_RATE_ERROR)],
        }
    }

    pub fn holds_rate(&self) -> bool {
        self.rate_errors.iter().all(|error| error.value.abs() <= 1.0)
    }

    /// Whether it made as many frames as were asked for, however unevenly.
    pub(super) fn keeps_up(&self) -> bool {
        self.rate_errors[1].value >= -1.0
    }

    fn is_surely_off_rate(&self) -> bool {
        self.rate_errors.iter().any(|error| error.low > 1.0 || error.high < -1.0)
    }
}

/// One method, over every condition.
#[derive(Debug, Clone)]
pub struct MethodResult<'a> {
    pub method: &'a str,
    /// The conditions in which it was measured, least load first. There is at least one.
    pub conditions: Vec<ConditionResult<'a>>,
    /// How many of those count for the ranking.
    judged: usize,
    /// Whether it was measured in every condition that counts.
    pub is_complete: bool,
    /// Its steadiness in its worst condition.
    pub steadiness: Estimate,
    /// Its CPU, averaged over the conditions.
    pub cpu: Estimate,
}

impl<'a> MethodResult<'a> {
    /// `loads` are the conditions that count.
    pub(super) fn new(conditions: Vec<ConditionResult<'a>>, loads: &[u32]) -> Self {
        let counting =
            conditions.iter().filter(|one| loads.contains(&one.row.load_threads)).count();
        let judged = &conditions[..counting.max(1)];
        Self {
            method: &judged[0].row.method,
            judged: judged.len(),
            is_complete: counting == loads.len(),
            steadiness: Estimate::least(judged.iter().map(|one| one.steadiness)),
            cpu: Estimate::mean(judged.iter().map(|one| one.row.cpu())),
            conditions,
        }
    }

    pub fn judged(&self) -> &[ConditionResult<'a>] {
        &self.conditions[..self.judged]
    }

    pub fn under(&self, load_threads: u32) -> Option<&ConditionResult<'a>> {
        self.conditions.iter().find(|one| one.row.load_threads == load_threads)
    }

    /// The condition in which it was least steady.
    pub fn worst(&self) -> &ConditionResult<'a> {
        let steadier = |a: &&ConditionResult, b: &&ConditionResult| {
            a.steadiness.value.total_cmp(&b.steadiness.value)
        };
        self.judged().iter().min_by(steadier).unwrap_or(&self.conditions[0])
    }

    pub fn holds_rate(&self) -> bool {
        self.judged().iter().all(ConditionResult::holds_rate)
    }

    pub fn is_surely_off_rate(&self) -> bool {
        self.judged().iter().any(ConditionResult::is_surely_off_rate)
    }

    /// Whether its measured figures reach the bar, however few frames they rest on.
    pub fn meets(&self, bar: Bar) -> bool {
        // A share is a ratio of counts, so one that is exactly at the bar can come out a hair below.
        self.is_complete && self.holds_rate() && self.steadiness.value >= bar.percent - 1e-9
    }

    /// Its figures in its worst condition. They are all from one row of the tables.
    pub fn describe(&self, bar: Bar) -> String {
        let ConditionResult { row, on_time, .. } = self.worst();
        let condition =
            if row.load_threads == 0 { "On the idle machine" } else { "With the cores busy" };
        let which = if self.judged > 1 { ", where it did worst" } else { "" };
        format!(
            "{condition}{which}, {:.1}% of {} frames were on time (within {}). It ran at {:.2} fps \
             and used {:.2}% of a core.",
            on_time.value,
            row.frames,
            format_duration(bar.tolerance as f64),
            row.achieved_fps,
            row.cpu_percent,
        )
    }

    pub fn simplicity(&self) -> Option<usize> {
        simplicity(self.method)
    }

    /// Simplest first, and then cheapest first.
    pub(super) fn order(&self, other: &Self) -> std::cmp::Ordering {
        let place =
            |result: &Self| (!result.is_complete, result.simplicity().unwrap_or(usize::MAX));
        place(self).cmp(&place(other)).then(self.cpu.value.total_cmp(&other.cpu.value))
    }
}
