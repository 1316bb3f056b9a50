//! A game's frames beside what a machine was measured to hold.

use serde::Serialize;

use super::side::{chosen_row, on_time};
use super::{Entry, Options, Quantity, Side, default_tolerance};
use crate::base::duration::format_duration;
use crate::base::stats::Percentile;
use crate::game::capture::Selection;
use crate::game::verdict::Verdict;
use crate::machine::advice::describe;
use crate::preset::file::Preset;

/// How far one set of frames was from its target.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Errors {
    pub label: String,
    pub average_fps: f64,
    pub on_time_percent: Option<f64>,
    pub median_error_us: f64,
    pub p90_error_us: Option<f64>,
    pub p99_error_us: f64,
    /// Whether the p99 rests on fewer than three frames.
    pub p99_thin: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Beside {
    pub machine: String,
    pub tolerance_us: f64,
    pub game: Errors,
    /// The preset's method at the measured rate nearest to the game's, idle and under load.
    pub measured: Vec<Errors>,
    pub verdict: String,
}

impl Beside {
    /// The two side by side, or why they cannot be.
    pub fn of(capture: &Entry, selection: Selection, preset: &Preset) -> Result<Self, String> {
        let run = preset.measurements.as_ref().filter(|run| !run.pacing.is_empty());
        let run = run.ok_or("that preset holds no measured frames; run a benchmark first")?;
        let tolerance = default_tolerance(&[run]);
        let side = Side::of(capture, selection, &Options::default(), tolerance);
        let value = |quantity| side.estimate(quantity).map(|e| e.value).ok_or(side.shows.clone());
        let game = Errors {
            label: "The game".to_owned(),
            average_fps: value(Quantity::AverageFps)?,
            on_time_percent: Some(value(Quantity::OnTimePercent)?),
            median_error_us: value(Quantity::MedianErrorUs)?,
            p99_error_us: value(Quantity::P99ErrorUs)?,
            p90_error_us: side
                .error_percentiles
                .iter()
                .find(|at| at.0.round() as u32 == 90)
                .map(|at| at.1),
            p99_thin: Percentile::P99.is_thin(side.frames as usize),
        };
        let distance = |fps: f64| (fps / game.average_fps).ln().abs();
        let fps = run
            .rates()
            .into_iter()
            .min_by(|a, b| distance(a.as_f64()).total_cmp(&distance(b.as_f64())));
        let row = |loaded| chosen_row(preset, run, &Options { fps, loaded, ..Options::default() });
        let mut rows = vec![row(false)?];
        rows.extend(row(true).ok().filter(|loaded| loaded.load_threads != rows[0].load_threads));
        let measured = rows.iter().map(|row| Errors {
            label: format!("{}, {}", row.method, row.condition()),
            average_fps: row.achieved_fps,
            on_time_percent: on_time(row, tolerance).map(|share| share.value),
            median_error_us: row.error_us.p50,
            p99_error_us: row.error_us.p99,
            p90_error_us: row.error_us.p90,
            p99_thin: Percentile::P99.is_thin(row.frames as usize),
        });
        let measured: Vec<Errors> = measured.collect();
        let rate = rows[0].target_fps;
        let elsewhere = (distance(rate.as_f64()) > 0.1)
            .then(|| format!(" The machine was measured at {rate} fps, not at the game's rate."));
        let fewest = rows.iter().map(|row| row.frames).fold(side.frames, u64::min);
        let is_good = side.pacing == Some(Verdict::Good);
        let verdict = verdict(&game, &measured, fewest, is_good) + &elsewhere.unwrap_or_default();
        let machine = describe::headline(&preset.host.clone().unwrap_or_default());
        Ok(Self { machine, tolerance_us: tolerance as f64 / 1e3, game, measured, verdict })
    }
}

/// It rests on the highest percentile that three frames or more lie beyond, in every row.
fn verdict(game: &Errors, measured: &[Errors], fewest_frames: u64, is_good: bool) -> String {
    let is_thin = |percentile: Percentile| percentile.is_thin(fewest_frames as usize);
    let error = |row: &Errors| {
        if is_thin(Percentile::P99) {
            row.p90_error_us.filter(|_| !is_thin(Percentile::P90))
        } else {
            Some(row.p99_error_us)
        }
    };
    let machine: Option<Vec<f64>> = measured.iter().map(error).collect();
    let Some((game_us, machine)) = error(game).zip(machine) else {
        return "There are too few frames to compare the game with the machine. Record for longer, \
            and run a longer benchmark.".to_owned();
    };
    let worst = machine.iter().copied().fold(0.0, f64::max);
    let conclusion = if is_good {
        "The game's pacing is good, so there is little to gain."
    } else if game_us > 2.0 * worst {
        "The machine can wait more evenly than that, so look at the game's limiter or its workload."
    } else if is_thin(Percentile::P99) {
        "Only rare late frames could show a difference, and finding them needs 300 frames on \
         each side."
    } else if game_us > 2.0 * machine[0] {
        "The machine is steadier than the game when idle, but not when its cores are busy. So \
         busy cores may be the cause."
    } else {
        "The machine itself is hardly steadier than the game, so another limiter is unlikely to \
         help."
    };
    let [theirs, ours] = [game_us, worst].map(|us| format_duration(us * 1e3));
    let (percent, why) = if is_thin(Percentile::P99) {
        (90, " There are too few frames for a p99.")
    } else {
        (99, "")
    };
    format!(
        "{percent}% of the game's frames are within {theirs} of its usual frame time. In the \
         benchmark, that figure was at most {ours}.{why} {conclusion}"
    )
}
