//! Advice as a preset stores it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::Extra;
use crate::library::time::Rate;

/// What to use at one rate.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Recommendation {
    pub target_fps: Rate,
    pub method: String,
    /// Methods that also meet the goal, for about the same CPU.
    #[serde(default)]
    pub ties: Vec<String>,
    #[serde(default)]
    pub reason: String,
    /// The tolerance by which the methods were ranked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tolerance_us: Option<f64>,
    /// The share of frames that had to be on time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bar_percent: Option<f64>,
    /// Whether no method met the goal, so that this one is only the nearest.
    #[serde(default)]
    pub nearest_only: bool,
    /// False means settled: the run was whole and undisturbed, and no other method can be better by
    /// an amount that matters.
    #[serde(default)]
    pub provisional: bool,
    /// If the work does not fit in a frame with the cores busy: the rate at which it does. The
    /// method is then the answer for the idle machine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub busy_limit_fps: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hybrid: Option<HybridAdvice>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub display: Option<DisplayAdvice>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timestep: Option<TimestepAdvice>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub present: Option<PresentAdvice>,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Recommendation {
    /// The advised cap: the one that suits the display, or else the rate that was measured.
    pub fn cap(&self) -> Rate {
        self.display.as_ref().map_or(self.target_fps, |display| display.cap_fps)
    }
}

/// The best setting that needs no dependency: one sleep, then a spin.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HybridAdvice {
    pub margin_us: f64,
    /// `pause` or `yield`.
    pub spin: String,
    pub reason: String,
    #[serde(flatten)]
    pub extra: Extra,
}

/// The cap that suits the display.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DisplayAdvice {
    pub cap_fps: Rate,
    /// Whether vsync should be on.
    pub vsync: bool,
    /// Whether a program with a fixed rate should run at this slightly different one, and resample
    /// its sound.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub resample_sound: bool,
    pub reason: String,
    #[serde(flatten)]
    pub extra: Extra,
}

/// How to advance the game.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TimestepAdvice {
    pub mode: String,
    pub logic_hz: Rate,
    /// Without interpolation, the time between two frames with a step too many or too few.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub beat_period_s: Option<f64>,
    /// How the game moved with this timestep and the advised cap, in a replay of the machine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub simulated: Option<Simulated>,
    pub reason: String,
    #[serde(flatten)]
    pub extra: Extra,
}

/// Figures that were simulated, not measured.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Simulated {
    /// As a root mean square.
    pub animation_error_ms: f64,
    /// The mean time from reading input until the display shows it.
    pub input_to_display_ms: f64,
    #[serde(flatten)]
    pub extra: Extra,
}

/// On which side of presenting to wait.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PresentAdvice {
    /// `after-present`, `just-in-time` or `before-present`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub placement: Option<String>,
    /// `after` for `after-present`, and otherwise `before`.
    pub wait: String,
    /// The latency that waiting before presenting adds: just in time if that is advised.
    pub added_latency_ms: f64,
    pub reason: String,
    #[serde(flatten)]
    pub extra: Extra,
}
