//! The tables of a report.

use std::collections::HashSet;

use crate::advice::capture::CaptureSummary;
use crate::measure::{Host, Measurements, Pacing, SleepPoint, Spread, condition_name};
use crate::preset::{Preset, Settings};
use crate::time::{Nanos, Rate, format_duration};

const NO_DATA: &str = "–";

pub struct Table {
    pub header: &'static [&'static str],
    /// How many columns, from the first, hold text. The rest hold figures.
    pub text_columns: usize,
    pub rows: Vec<Vec<String>>,
}

fn or_dash(value: Option<String>) -> String {
    value.unwrap_or_else(|| NO_DATA.to_owned())
}

fn micros(value: f64) -> String {
    format_duration(value * 1e3)
}

/// The median, p99 and worst, in microseconds.
fn spread(spread: &Spread) -> [String; 3] {
    let thin = if spread.p99_thin { "~" } else { "" };
    [format!("{:.1}", spread.p50), format!("{thin}{:.1}", spread.p99), format!("{:.1}", spread.max)]
}

/// One rate and load, in the order and with the verdicts of the ranking.
pub fn pacing(rows: &[(&Pacing, &str)], tolerance: Nanos) -> Table {
    let line = |(row, verdict): &(&Pacing, &str)| {
        let on_time = row.on_time(tolerance);
        let [p50, p99, max] = spread(&row.error_us);
        vec![
            row.method.clone(),
            (*verdict).to_owned(),
            format!("{:.2}", row.achieved_fps),
            format!("{:.1} ({:.0}–{:.0})", on_time.value, on_time.low, on_time.high),
            p50,
            p99,
            max,
            format!("{:.1}", row.cpu_percent),
            or_dash(row.wakeups_per_frame.map(|wakeups| format!("{wakeups:.1}"))),
            row.frames.to_string(),
        ]
    };
    Table {
        header: &[
            "Method",
            "Rank",
            "fps",
            "On time %",
            "p50 µs",
            "p99 µs",
            "Max µs",
            "CPU %",
            "Wake-ups",
            "Frames",
        ],
        text_columns: 2,
        rows: rows.iter().map(line).collect(),
    }
}

/// What the columns of the pacing tables mean.
pub fn pacing_key(run: &Measurements, tolerance: Nanos) -> String {
    let thin = run.pacing.iter().any(|row| row.error_us.p99_thin);
    format!(
        "Rank is over all loads together. \
         Error (p50, p99, max) is a frame's distance from the target period. On time is the share \
         of frames within {}, with its 95% interval. CPU is the share of one core spent \
         waiting, and wake-ups are per frame. Methods that lose clearly get fewer frames.{}",
        format_duration(tolerance as f64),
        if thin { " A p99 marked ~ rests on fewer than 300 samples." } else { "" }
    )
}

/// Each primitive and load that has a sleep curve, in the order of the run.
pub fn curves(run: &Measurements) -> Vec<(&str, u32)> {
    let mut seen = HashSet::new();
    let all = run.sleep.iter().map(|point| (point.method.as_str(), point.load_threads));
    all.filter(|&curve| seen.insert(curve)).collect()
}

/// Each curve at the request nearest to a millisecond, the one that games make most.
pub fn sleeps(run: &Measurements) -> Table {
    let distance = |point: &&SleepPoint| (point.requested_us - 1e3).abs();
    let cells = |(primitive, load): (&str, u32)| {
        let curve = run.curve(primitive, load).into_iter();
        let point = curve.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let lead = [primitive.to_owned(), condition_name(load), micros(point.requested_us)];
        Some([lead, spread(&point.error_us)].concat())
    };
    Table {
        header: &["Sleep", "Load", "Asked", "p50 µs", "p99 µs", "Max µs"],
        text_columns: 2,
        rows: curves(run).into_iter().filter_map(cells).collect(),
    }
}

pub fn clocks(run: &Measurements) -> Table {
    let rows = run.clocks.iter().map(|clock| {
        [clock.name.clone()].into_iter().chain(clock.figures().map(or_dash)).collect()
    });
    let header =
        &["Clock", "Claimed step", "Observed step", "Cost of a read", "Steps back", "Wraps in"];
    Table { header, text_columns: 1, rows: rows.collect() }
}

pub fn highest_rates(run: &Measurements) -> Table {
    let rate = |rate: Option<Rate>| or_dash(rate.map(|rate| rate.to_string()));
    let rows = run
        .highest_rates
        .iter()
        .map(|held| vec![held.method.clone(), rate(held.predicted_fps), rate(held.confirmed_fps)]);
    Table {
        header: &["Method", "Modelled fps", "Measured fps"],
        text_columns: 1,
        rows: rows.collect(),
    }
}

pub fn window(run: &Measurements) -> Table {
    let rows = run.window.iter().map(|frames| {
        vec![
            frames.mode.clone(),
            or_dash(frames.target_fps.map(|rate| rate.to_string())),
            format!("{:.2}", frames.achieved_fps),
            frames.intervals_ns.len().to_string(),
        ]
    });
    Table {
        header: &["Paced by", "Target", "fps", "Frames"],
        text_columns: 1,
        rows: rows.collect(),
    }
}

pub fn captures(captures: &[CaptureSummary]) -> Table {
    let rows = captures.iter().map(|capture| {
        let names =
            [capture.application.clone(), capture.format.clone(), capture.frames.to_string()];
        let figures = [capture.average_fps, capture.median_ms, capture.p99_ms, capture.max_ms];
        names.into_iter().chain(figures.map(|figure| format!("{figure:.2}"))).collect()
    });
    let header =
        &["Program", "Captured by", "Frames", "Average fps", "Median ms", "p99 ms", "Max ms"];
    Table { header, text_columns: 2, rows: rows.collect() }
}

fn fields(header: &'static [&'static str], rows: Vec<(&str, String)>) -> Table {
    let rows = rows.into_iter().map(|(label, value)| vec![label.to_owned(), value]);
    Table { header, text_columns: 2, rows: rows.collect() }
}

pub fn settings(settings: &Settings) -> Table {
    fields(&["Setting", "Value"], settings.rows())
}

/// The machine, and what else went on in it during the run.
pub fn machine(preset: &Preset) -> Table {
    let mut rows = preset.host.as_ref().map(Host::rows).unwrap_or_default();
    rows.extend(preset.measurements.iter().flat_map(Measurements::rows));
    fields(&["Fact", "Value"], rows)
}
