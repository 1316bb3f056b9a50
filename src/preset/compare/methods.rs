//! The rows that several presets have measured.

use serde::Serialize;

use super::side::{measured_row, on_time};
use super::{Entry, Figure, Quantity};
use crate::base::stats::Estimate;
use crate::library::time::{Nanos, Rate};
use crate::machine::measure::Pacing;

/// One method at one rate, idle or under load.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct MethodRow {
    pub method: String,
    pub target_fps: Rate,
    /// Machines have different numbers of cores to keep busy, so any load counts as the same.
    pub loaded: bool,
    /// The share on time, the CPU and the rate.
    pub figures: [Figure; 3],
}

impl MethodRow {
    /// A sentence on how many of the rows differ, if there are any.
    pub fn summary(rows: &[Self]) -> Option<String> {
        let (differing, all) = (rows.iter().filter(|row| row.differs()).count(), rows.len());
        (all > 0).then(|| {
            format!("The presets have {all} measurements in common. {differing} of {all} differ by more than the noise.")
        })
    }

    pub fn differs(&self) -> bool {
        self.figures.iter().any(Figure::differs)
    }

    /// The method, the rate and the condition.
    pub fn label(&self) -> String {
        let condition = if self.loaded { "loaded" } else { "idle" };
        format!("`{}`, {} fps, {condition}", self.method, self.target_fps)
    }
}

pub fn shared(files: &[&Entry], tolerance: Nanos) -> Vec<MethodRow> {
    let mut seen = std::collections::HashSet::new();
    let all = files.iter().filter_map(|file| file.measurements()).flat_map(|run| &run.pacing);
    let keys = all.map(|row| (&row.method, row.target_fps, row.load_threads > 0));
    let row = |(method, target_fps, loaded): (&String, Rate, bool)| {
        let runs = files.iter().map(|file| file.measurements());
        let rows: Vec<_> = runs.map(|run| measured_row(run?, method, target_fps, loaded)).collect();
        let figure = |quantity, estimate: &dyn Fn(&Pacing) -> Option<Estimate>| {
            Figure::of(quantity, rows.iter().map(|row| estimate((*row)?)))
        };
        (rows.iter().flatten().count() > 1).then(|| MethodRow {
            method: method.clone(),
            target_fps,
            loaded,
            figures: [
                figure(Quantity::OnTimePercent, &|row| on_time(row, tolerance)),
                figure(Quantity::CpuPercent, &|row| Some(row.cpu())),
                figure(Quantity::AverageFps, &|row| Some(row.rate())),
            ],
        })
    };
    keys.filter(|&(method, rate, loaded)| seen.insert((method, rate.rounded().to_bits(), loaded)))
        .filter_map(row)
        .collect()
}
