//! A game's frames beside what a machine was measured to hold.

use serde::Serialize;

use super::side::{chosen_row, on_time};
use super::{Entry, Options, Quantity, Side, default_tolerance};
use crate::advice::describe;
use crate::capture::Selection;
use crate::preset::Preset;
use crate::time::format_duration;

/// How evenly one set of frames came.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Evenness {
    pub label: String,
    pub average_fps: f64,
    pub on_time_percent: Option<f64>,
    pub median_error_us: f64,
    pub p99_error_us: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Beside {
    pub machine: String,
    pub tolerance_us: f64,
    pub game: Evenness,
    /// The preset's method at the measured rate nearest to the game's, idle and under load.
    pub measured: Vec<Evenness>,
    pub verdict: String,
}

impl Beside {
    /// The two side by side, or why they cannot be.
    pub fn of(capture: &Entry, selection: Selection, preset: &Preset) -> Result<Self, String> {
        let run = preset.measurements.as_ref().filter(|run| !run.pacing.is_empty());
        let run = run.ok_or("that preset holds no measured frames; run a benchmark first")?;
        let tolerance = default_tolerance(&[run]);
        let (side, _) = Side::of(capture, selection, &Options::default(), tolerance);
        let value = |quantity| side.estimate(quantity).map(|e| e.value).ok_or(side.shows.clone());
        let game = Evenness {
            label: "The game".to_owned(),
            average_fps: value(Quantity::AverageFps)?,
            on_time_percent: Some(value(Quantity::OnTimePercent)?),
            median_error_us: value(Quantity::MedianErrorUs)?,
            p99_error_us: value(Quantity::P99ErrorUs)?,
        };
        let distance = |fps: f64| (fps / game.average_fps).ln().abs();
        let fps = run
            .rates()
            .into_iter()
            .min_by(|a, b| distance(a.as_f64()).total_cmp(&distance(b.as_f64())));
        let row = |loaded| chosen_row(preset, run, &Options { fps, loaded, ..Options::default() });
        let mut rows = vec![row(false)?];
        rows.extend(row(true).ok().filter(|loaded| loaded.load_threads != rows[0].load_threads));
        let measured = rows.iter().map(|row| Evenness {
            label: format!("{}, {}", row.method, row.condition()),
            average_fps: row.achieved_fps,
            on_time_percent: on_time(row, tolerance).map(|share| share.value),
            median_error_us: row.error_us.p50,
            p99_error_us: row.error_us.p99,
        });
        let measured: Vec<Evenness> = measured.collect();
        let rate = rows[0].target_fps;
        let elsewhere = (distance(rate.as_f64()) > 0.1)
            .then(|| format!(" The machine was measured at {rate} fps, not at the game's rate."));
        let verdict =
            verdict(&game, &measured, tolerance as f64 / 1e3) + &elsewhere.unwrap_or_default();
        let machine = describe::headline(&preset.host.clone().unwrap_or_default());
        Ok(Self { machine, tolerance_us: tolerance as f64 / 1e3, game, measured, verdict })
    }
}

fn verdict(game: &Evenness, measured: &[Evenness], tolerance_us: f64) -> String {
    let worst = measured.iter().map(|row| row.p99_error_us).fold(0.0, f64::max);
    let [theirs, ours] = [game.p99_error_us, worst].map(|us| format_duration(us * 1e3));
    let conclusion = if game.p99_error_us <= tolerance_us {
        "The game's pacing leaves little to gain."
    } else if game.p99_error_us > 2.0 * worst {
        "The machine can wait more evenly than that, so look at the game's limiter or its workload."
    } else if game.p99_error_us > measured[0].p99_error_us * 2.0 {
        "The machine does better when idle but little better under load, so busy cores may be the cause."
    } else {
        "The machine itself does little better, so another limiter is unlikely to help."
    };
    format!(
        "99% of the game's frames are within {theirs} of its usual frame time; the benchmark held \
         {ours} at worst. {conclusion}"
    )
}
