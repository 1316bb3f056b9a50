//! A preset as a report for the terminal. It ends with the verdict.

use super::output::{Page, or_dash};
use crate::advice::{self, Recommendation};
use crate::benchmark;
use crate::measure::{Measurements, Pacing, condition_name, standings};
use crate::preset::Preset;
use crate::stats::Histogram;
use crate::time::{Rate, format_duration};

/// `whose` says where a preset that was not measured just now came from.
pub fn page(preset: &Preset, whose: Option<&str>) -> Page {
    let mut page = Page::default();
    page.heading(if preset.name.is_empty() { "Unnamed preset" } else { &preset.name });
    if let Some(whose) = whose {
        page.caution(&format!("{whose}."));
    }
    preset.notes.lines().for_each(|line| page.paragraph(line));
    page.heading("Settings");
    page.fields(&preset.settings.rows());
    if let Some(host) = &preset.host {
        page.heading("Machine");
        page.fields(&host.rows());
    }
    if let Some(run) = &preset.measurements {
        clocks(&mut page, run);
        sleeps(&mut page, run);
        run.rates().into_iter().for_each(|rate| pacing(&mut page, preset, run, rate));
        limits(&mut page, run);
    }
    for capture in &preset.captures {
        page.heading(&format!("Capture of {}", capture.application));
        page.paragraph(&capture.figures());
        page.findings(&capture.findings);
    }
    if !preset.findings.is_empty() {
        page.heading("Findings");
        page.findings(&preset.findings);
    }
    preset.recommendations.iter().for_each(|advice| verdict(&mut page, preset, advice));
    match &preset.measurements {
        Some(run) if run.partial && run.pacing.is_empty() => {
            page.heading("No verdict");
            page.caution("Partial: the run was stopped before any method had been paced.");
        }
        None => page.heading(
            "Settings only: nothing here was measured. `tickscope bench --preset` measures them.",
        ),
        Some(_) => {}
    }
    page
}

fn clocks(page: &mut Page, run: &Measurements) {
    if run.clocks.is_empty() {
        return;
    }
    page.heading("Clocks, measured");
    let rows = run.clocks.iter().map(|clock| {
        [clock.name.clone()].into_iter().chain(clock.figures().map(or_dash)).collect()
    });
    page.table(&["Clock", "Claimed", "Step", "Read", "Back", "Wraps in"], 1, rows);
}

fn sleeps(page: &mut Page, run: &Measurements) {
    let primitives = run.primitives(0);
    if primitives.is_empty() {
        return;
    }
    page.heading("Oversleep when idle, measured: median / p99 in µs");
    for group in primitives.chunks(4) {
        let curves: Vec<_> = group.iter().map(|primitive| run.curve(primitive, 0)).collect();
        let mut lengths: Vec<f64> =
            curves.iter().flatten().map(|point| point.requested_us).collect();
        lengths.sort_by(f64::total_cmp);
        lengths.dedup();
        let rows = lengths.iter().map(|&length| {
            let at_length = curves.iter().map(|curve| {
                let point = curve
                    .binary_search_by(|point| point.requested_us.total_cmp(&length))
                    .ok()
                    .map(|at| curve[at]);
                or_dash(point.map(|point| {
                    format!("{:.0} / {}", point.error_us.p50, point.error_us.p99_text())
                }))
            });
            [format_duration(length * 1e3)].into_iter().chain(at_length).collect()
        });
        page.table(&[&["Asked"], group].concat(), 0, rows);
    }
    page.paragraph("* rests on fewer than 300 samples. `precise` is the sleep that adaptive uses.");
}

fn pacing(page: &mut Page, preset: &Preset, run: &Measurements, rate: Rate) {
    let tolerance = benchmark::ranked_tolerance(preset);
    let ranked = standings(run, rate, tolerance);
    let advice = preset.recommendations.iter().find(|advice| advice.target_fps == rate);
    for load in run.loads(rate) {
        page.heading(&format!("Pacing at {rate} fps, {}, measured", condition_name(load)));
        let rows = ranked.iter().filter_map(|standing| {
            let cell = standing.under(load)?;
            let row = cell.row;
            Some(vec![
                row.method.clone(),
                advice::rank(standing, advice).word().to_owned(),
                format!("{:.2}", row.achieved_fps),
                format!(
                    "{:.1} ({:.0}-{:.0})",
                    cell.on_time.value,
                    cell.on_time.low.floor(),
                    cell.on_time.high.ceil()
                ),
                format!("{:.0}", row.error_us.p50),
                row.error_us.p99_text(),
                format!("{:.2}", row.cpu_percent),
                or_dash(row.wakeups_per_frame.map(|wakeups| format!("{wakeups:.1}"))),
            ])
        });
        page.table(
            &["Method", "Rank", "fps", "On time %", "p50", "p99", "CPU %", "Wakes"],
            2,
            rows,
        );
        let with_outliers =
            run.pacing.iter().filter(|row| row.target_fps == rate && row.load_threads == load);
        let flagged: Vec<String> = with_outliers
            .filter_map(|row| Some(format!("{} {}", row.method, row.outliers.filter(|&n| n > 0)?)))
            .collect();
        if !flagged.is_empty() {
            page.paragraph(&format!("Outliers, kept in every figure: {}.", flagged.join(", ")));
        }
    }
    page.paragraph(&format!(
        "On time is within {}, with its 95% interval. p50 and p99 are errors in µs.",
        format_duration(tolerance as f64)
    ));
    if let Some(row) = ranked.first().and_then(|pick| pick.cells.last()).map(|cell| cell.row) {
        histogram(page, row);
    }
}

fn histogram(page: &mut Page, row: &Pacing) {
    if !row.intervals_ns.is_empty() {
        page.heading(&format!("Frame times of {}, {}", row.method, row.condition()));
        let reach = (row.usual_error_us() * 2e3) as i64;
        page.histogram(
            &Histogram::centred(row.target_fps.period_ns(), reach.max(5_000), 5)
                .with(row.intervals_ns.iter().copied()),
        );
    }
}

fn limits(page: &mut Page, run: &Measurements) {
    if !run.highest_rates.is_empty() {
        page.heading("Highest rate held within 1%, idle, in fps");
        let show = |rate: Option<Rate>| or_dash(rate.map(|rate| rate.to_string()));
        let rows = run
            .highest_rates
            .iter()
            .map(|row| vec![row.method.clone(), show(row.predicted_fps), show(row.confirmed_fps)]);
        page.table(&["Method", "Modelled from the curve", "Measured in a trial"], 1, rows);
    }
    let mut rows: Vec<(String, String)> =
        run.rows().into_iter().map(|(label, value)| (label.to_owned(), value)).collect();
    rows.extend(
        run.unavailable
            .iter()
            .map(|skipped| (skipped.method.clone(), format!("unavailable: {}", skipped.reason))),
    );
    rows.extend(
        run.window.iter().map(|frames| (format!("Window, {}", frames.mode), frames.verdict())),
    );
    if !rows.is_empty() {
        page.heading("The run");
        page.fields(&rows);
    }
}

fn verdict(page: &mut Page, preset: &Preset, advice: &Recommendation) {
    let lead = if advice.nearest_only { "the nearest is" } else { "use" };
    let provisional = if advice.provisional { " (provisional)" } else { "" };
    page.heading(&format!(
        "Verdict at {} fps: {lead} {}{provisional}",
        advice.target_fps, advice.method
    ));
    page.paragraph(&advice.reason);
    page.fields(&advice.rows());
    if let Some(run) = &preset.measurements {
        if run.partial {
            page.caution("Partial: the run was stopped before its end.");
        }
        if preset.findings.iter().any(advice::is_disturbance) {
            page.caution("The run was disturbed; see the findings.");
        }
        if let Some(seconds) = benchmark::longer_seconds(run).filter(|_| advice.provisional) {
            page.paragraph(&format!(
                "The intervals of confidence leave the pick open; --seconds {seconds} narrows them."
            ));
        }
    }
    page.paragraph(advice::SCOPE);
}
