//! A table's own clock, which shows whether it has a row for each frame or only samples.

use super::names::Named;
use crate::base::frames::total;
use crate::base::stats::{float_median, median};
use crate::game::capture::header::Row;
use crate::game::capture::{Sampling, Unit, number};
use crate::library::time::Nanos;

/// The steps that are looked at.
const JUDGED_ROWS: usize = 10_000;
/// The nanoseconds that a clock with no unit may count in. Windows' counter steps by 100.
const LIKELY_UNITS: [f64; 5] = [1e9, 1e6, 1e3, 100.0, 1.0];

pub struct RowClock {
    column: usize,
    unit: Option<Unit>,
    last: Option<f64>,
    steps: Vec<f64>,
}

impl RowClock {
    pub fn new(named: Named) -> Self {
        Self { column: named.column, unit: named.unit, last: None, steps: Vec::new() }
    }

    pub fn read(&mut self, row: Row<'_>) {
        if self.steps.len() < JUDGED_ROWS {
            let of_day = seconds_of_day(&row.text(self.column));
            self.unit = of_day.map(|_| Unit::Seconds).or(self.unit);
            let now = of_day.or_else(|| row.number(self.column).ok());
            let before = std::mem::replace(&mut self.last, now);
            self.steps.extend(now.zip(before).map(|(now, before)| now - before));
        }
    }

    /// How the rows were taken, if the clock runs on by much more than their frames last.
    pub fn sampling(mut self, frames: &[Nanos]) -> Option<Sampling> {
        let rows = self.steps.len();
        self.steps.retain(|step| *step >= 0.0);
        let ticks = self.steps.iter().filter(|step| **step > 0.0).count();
        // A column that often runs backward is no clock, and a few ticks measure nothing.
        if self.steps.len() * 10 < rows * 9 || ticks < rows.clamp(1, 5) {
            return None;
        }
        let frames = &frames[..frames.len().min(rows + 1)];
        let mean = self.steps.iter().sum::<f64>() / self.steps.len() as f64;
        // A pause spoils the means, and a clock of whole seconds the medians. Either may agree.
        let by_means = mean * frames.len() as f64 / total(frames);
        let by_medians = float_median(self.steps)? / median(frames.iter().copied())? as f64;
        let agrees =
            |unit: f64| [by_means, by_medians].iter().any(|r| (r * unit - 1.0).abs() < 0.3);
        let unit = self.unit.map(|unit| unit.nanos() as f64);
        let sampled = match unit {
            Some(unit) => !agrees(unit) && by_means * unit > 1.0,
            None => !LIKELY_UNITS.into_iter().any(agrees),
        };
        sampled.then(|| Sampling { row_interval: unit.map(|unit| mean * unit), average_fps: None })
    }
}

/// The time in a cell such as `21:00:02.720` or `2026-02-05T21:00:02Z`.
fn seconds_of_day(cell: &str) -> Option<f64> {
    let time = cell.split([' ', 'T', 'Z', '+', '-']).find(|word| word.contains(':'))?;
    time.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + number::decimal(part.as_bytes())?))
}
