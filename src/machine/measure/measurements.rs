//! What a run records. These types are the `measurements` of a preset.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Pacing, Spread};
use crate::base::Extra;
use crate::base::stats::sorted;
use crate::library::time::{Nanos, Rate};

/// Everything that one run measured.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Measurements {
    /// When the run began, in UTC.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recorded: Option<String>,
    /// The release of Tickscope that measured it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tickscope_version: Option<String>,
    /// Whether the run was stopped before its end.
    pub partial: bool,
    /// The work in each frame, such as `4ms` or `2ms..6ms`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub work: Option<super::Work>,
    /// The sleep curve that `hybrid` used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_wait: Option<String>,
    /// The frequency of the performance counter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counter_hz: Option<u64>,
    /// The system's clocks. The first is the one that timed everything else.
    pub clocks: Vec<ClockReport>,
    pub sleep: Vec<SleepPoint>,
    pub pacing: Vec<Pacing>,
    /// With work in the frames: the picked method under each placement of the wait.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub placements: Vec<super::PlacementRow>,
    /// A short run may have had no time for some methods, or for any.
    pub highest_rates: Vec<HoldableRate>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unavailable: Vec<Skipped>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conditions: Option<Conditions>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overhead: Option<Overhead>,
    /// The window's own frames, where they were measured.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub window: Vec<WindowFrames>,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Measurements {
    /// Whether it paced frames, and ran to its end.
    pub fn is_whole(&self) -> bool {
        !self.partial && !self.pacing.is_empty()
    }

    /// The rates that were paced, in the order of the run.
    pub fn rates(&self) -> Vec<Rate> {
        let mut seen = std::collections::HashSet::new();
        self.pacing.iter().map(|row| row.target_fps).filter(|&rate| seen.insert(rate)).collect()
    }

    /// The numbers of load threads under which `rate` was paced, fewest first.
    pub fn loads(&self, rate: Rate) -> Vec<u32> {
        let mut loads = sorted(
            self.pacing.iter().filter(|row| row.target_fps == rate).map(|row| row.load_threads),
        );
        loads.dedup();
        loads
    }

    pub fn row(&self, method: &str, rate: Rate, load_threads: u32) -> Option<&Pacing> {
        self.pacing.iter().find(|row| {
            row.method == method && row.target_fps == rate && row.load_threads == load_threads
        })
    }

    /// The primitives that have a sleep curve under one load, in the order of the run.
    pub fn primitives(&self, load_threads: u32) -> Vec<&str> {
        let mut seen = std::collections::HashSet::new();
        let points = self.sleep.iter().filter(|point| point.load_threads == load_threads);
        points.map(|point| point.method.as_str()).filter(|&name| seen.insert(name)).collect()
    }

    /// One primitive's sleep curve under one load, shortest request first.
    pub fn curve(&self, primitive: &str, load_threads: u32) -> Vec<&SleepPoint> {
        let on_curve =
            |point: &&SleepPoint| point.method == primitive && point.load_threads == load_threads;
        let mut points: Vec<&SleepPoint> = self.sleep.iter().filter(on_curve).collect();
        points.sort_by(|a, b| a.requested_us.total_cmp(&b.requested_us));
        points
    }
}

/// One clock's resolution and cost.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ClockReport {
    pub name: String,
    /// What the system says.
    pub claimed_resolution_ns: f64,
    /// The smallest step seen between two readings; never less than a reading takes. Null if the
    /// clock did not move.
    pub observed_step_ns: Option<f64>,
    pub read_cost_ns: f64,
    /// Readings that were earlier than the one before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub backward_steps: Option<u64>,
    /// The time left until the reading wraps to zero.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wraps_in_s: Option<f64>,
    #[serde(flatten)]
    pub extra: Extra,
}

/// How one sleep primitive ends when asked for one duration.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SleepPoint {
    /// The primitive: a method's id, or `precise` for the sleep that `adaptive` uses.
    pub method: String,
    pub requested_us: f64,
    /// Busy threads that ran beside it.
    #[serde(default)]
    pub load_threads: u32,
    /// Signed: a sleep that ends early has a negative error.
    pub error_us: Spread,
    /// Each sleep's signed error.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors_ns: Vec<Nanos>,
    #[serde(flatten)]
    pub extra: Extra,
}

/// The highest rate that a method holds, with no work in its frames.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HoldableRate {
    pub method: String,
    /// Modelled: the highest usual rate held on the measured sleep curve. Null if none is.
    pub predicted_fps: Option<Rate>,
    /// Measured: the highest rate, from the prediction down, that a short trial held within 1%.
    pub confirmed_fps: Option<Rate>,
    #[serde(flatten)]
    pub extra: Extra,
}

/// A method that could not run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Skipped {
    pub method: String,
    pub reason: String,
    #[serde(flatten)]
    pub extra: Extra,
}

/// What else went on during the run. What the system does not report is left out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Conditions {
    /// The length of the run.
    pub seconds: f64,
    /// CPU used by other programs, in percent of one core.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_cpu_percent: Option<f64>,
    /// The busiest of those programs. They are stored only if the person asked for names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub busy_programs: Vec<super::BusyProgram>,
    /// Time that a hypervisor took away, in percent of one core.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steal_percent: Option<f64>,
    /// Time for which a CPU quota stopped the run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub throttled_ms: Option<f64>,
    /// Time for which the machine was suspended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suspended_ms: Option<f64>,
    /// The longest time for which the whole program was stopped, if it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paused_ms: Option<f64>,
    #[serde(flatten)]
    pub extra: Extra,
}

/// What measuring itself adds to a frame.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Overhead {
    /// The time that one frame of the measuring loop takes with a limiter that never waits.
    pub per_frame_ns: f64,
    #[serde(flatten)]
    pub extra: Extra,
}

/// The intervals between the window's own repaints, which involve the GPU and the compositor.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WindowFrames {
    /// `uncapped`, `vsync`, or the id of the method that paced the window.
    pub mode: String,
    /// The rate asked of a method.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target_fps: Option<Rate>,
    pub achieved_fps: f64,
    /// The refresh rate, where the intervals show that vsync held them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refresh_hz: Option<f64>,
    /// Whether a Wayland compositor paced the window, whatever `mode` asked for.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub paced_by_compositor: bool,
    pub intervals_ns: Vec<Nanos>,
    #[serde(flatten)]
    pub extra: Extra,
}
