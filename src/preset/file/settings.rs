//! The settings of a preset. Names are kept as text, so that those of a later release survive.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::Extra;
use crate::base::display::Display;
use crate::base::duration::format_duration;
use crate::library::limiter::{Method, Placement, Tuning};
use crate::library::time::{Nanos, Rate, SECOND, Spin};
use crate::machine::measure::Work;

/// How a game paces its frames.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Settings {
    /// The frame cap.
    pub fps: Rate,
    /// Whether nobody chose the cap, so that it follows when the display changes.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fps_follows_display: bool,
    /// Whether the program must run at exactly `fps`, as an emulator must.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fixed_rate: bool,
    /// How the cap is held.
    pub limiter: LimiterSettings,
    /// Where in a frame the loop waits: `after-present`, `before-present` or `just-in-time`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placement: Option<String>,
    /// How the game's logic advances.
    pub timestep: TimestepSettings,
    /// The display that the settings are for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub display: Option<DisplaySettings>,
    /// CPU work in each frame, such as `4ms` or `2ms..6ms`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub work: Option<Work>,
    /// `smooth`, `balanced` or `battery`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<String>,
    /// Overrides the goal's tolerance.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerance_us: Option<f64>,
    /// Keys that this release does not know, kept as they are.
    #[serde(flatten)]
    pub extra: Extra,
}

impl Settings {
    /// Where the loop waits. No placement, or one of a later release, means the library's default.
    pub fn placement(&self) -> Placement {
        self.placement.as_ref().and_then(|id| id.parse().ok()).unwrap_or_default()
    }

    pub fn display(&self) -> Display {
        let stored = self.display.as_ref();
        stored.map(|stored| Display { hz: stored.hz, vrr: stored.vrr }).unwrap_or_default()
    }

    /// Keeps the display's size, and any keys of a later release.
    pub fn set_display(&mut self, display: Display) {
        let earlier = self.display.take().unwrap_or_default();
        let stored = DisplaySettings { hz: display.hz, vrr: display.vrr, ..earlier };
        self.display = display.is_known().then_some(stored);
    }

    /// Each setting that is given, as a label and a value for a person to read.
    pub fn rows(&self) -> Vec<(&'static str, String)> {
        let Self { limiter, timestep, .. } = self;
        let micros = |value: f64| format_duration(value * 1e3);
        [
            ("Frame cap", Some(format!("{} fps", self.fps))),
            ("Fixed rate", self.fixed_rate.then(|| "yes".to_owned())),
            ("Method", Some(limiter.method.clone())),
            ("Hybrid margin", limiter.margin_us.map(micros)),
            ("Hybrid spin", limiter.spin.clone()),
            ("CPU budget", limiter.cpu_budget_percent.map(|share| format!("{share}% of a core"))),
            ("Place of the wait", self.placement.clone()),
            ("Timestep", Some(timestep.mode.clone())),
            ("Logic rate", Some(format!("{} Hz", timestep.logic_hz))),
            ("Delta filter", timestep.filter.clone()),
            ("Display", self.display().describe()),
            ("Frame work", self.work.map(|work| work.to_string())),
            ("Goal", self.goal.clone()),
            ("Tolerance", self.tolerance_us.map(micros)),
        ]
        .into_iter()
        .filter_map(|(label, value)| Some((label, value?)))
        .collect()
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            fps: Rate::whole(60),
            fps_follows_display: false,
            fixed_rate: false,
            limiter: LimiterSettings::default(),
            placement: None,
            timestep: TimestepSettings::default(),
            display: None,
            work: None,
            goal: None,
            tolerance_us: None,
            extra: Extra::new(),
        }
    }
}

/// The limiter.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LimiterSettings {
    /// The method's id, such as `adaptive` or `sleep-deadline`.
    pub method: String,
    /// How early `hybrid` wakes. A run stores this host's margin whatever the method.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub margin_us: Option<f64>,
    /// How `hybrid` spins: `pause` or `yield`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spin: Option<String>,
    /// How much of one core `adaptive` may spin away.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu_budget_percent: Option<f64>,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Default for LimiterSettings {
    fn default() -> Self {
        Self {
            method: Method::Adaptive.id().to_owned(),
            margin_us: None,
            spin: None,
            cpu_budget_percent: None,
            extra: Extra::new(),
        }
    }
}

impl LimiterSettings {
    /// The defaults, with whatever is set here.
    pub fn tuning(&self) -> Tuning {
        let mut tuning = Tuning::default();
        if let Some(margin) = self.margin_us {
            tuning.margin = ((margin * 1e3).round() as Nanos).clamp(0, SECOND);
        }
        if let Some(spin) = self.spin.as_deref().and_then(|id| id.parse::<Spin>().ok()) {
            tuning.spin = spin;
        }
        if let Some(percent) = self.cpu_budget_percent {
            tuning.set_cpu_budget_percent(percent);
        }
        tuning
    }
}

/// How the game's logic advances.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TimestepSettings {
    /// The mode's id, such as `interpolated` or `fixed`.
    pub mode: String,
    /// Logic steps in a second.
    pub logic_hz: Rate,
    /// `none`, `snap`, `average` or `buffer`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filter: Option<String>,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Default for TimestepSettings {
    fn default() -> Self {
        Self {
            mode: "interpolated".to_owned(),
            logic_hz: Rate::whole(60),
            filter: None,
            extra: Extra::new(),
        }
    }
}

/// The display, as a file stores it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DisplaySettings {
    /// Its refresh rate; with VRR, the highest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hz: Option<Rate>,
    /// Whether its refresh rate is variable.
    pub vrr: bool,
    /// Its width in pixels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width: Option<u32>,
    /// Its height in pixels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<u32>,
    #[serde(flatten)]
    pub extra: Extra,
}
