//! The whole document.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Settings;
use crate::base::Extra;
use crate::base::finding::Finding;
use crate::game::result::GameResult;
use crate::game::verdict::CaptureSummary;
use crate::library::limiter::Placement;
use crate::library::time::Rate;
use crate::machine::advice::Recommendation;
use crate::machine::advice::stalls::WatchSummary;
use crate::machine::measure::{Host, Measurements};

pub const FORMAT: &str = "tickscope-preset";
pub const VERSION: u32 = 1;

/// Frame-pacing settings, and the run that led to them if there was one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Preset {
    /// Always `tickscope-preset`.
    pub format: String,
    /// The format's version. It rises only when an older release could misread the file.
    pub version: u32,
    /// What lists and reports call it.
    #[serde(default)]
    pub name: String,
    /// Anything that its author wants a reader to know.
    #[serde(default)]
    pub notes: String,
    /// The result of the game that the report is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game: Option<GameResult>,
    /// How the game paces its frames.
    pub settings: Settings,
    /// The machine that was measured.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<Host>,
    /// What to use at each rate that was measured.
    #[serde(default)]
    pub recommendations: Vec<Recommendation>,
    /// What the machine's owner should know.
    #[serde(default)]
    pub findings: Vec<Finding>,
    /// Summaries of captures of the game that the report is about.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub captures: Vec<CaptureSummary>,
    /// The latest watch of the machine for stalls, after the one before it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub watches: Vec<WatchSummary>,
    /// The run, with its raw samples.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measurements: Option<Measurements>,
    /// Keys that this release does not know, kept as they are.
    #[serde(flatten)]
    pub extra: Extra,
}

impl Preset {
    /// The machine that was measured, and what was advised for it.
    pub fn advice_for_host(&self) -> Option<(&Host, &[Recommendation])> {
        Some((self.host.as_ref()?, &self.recommendations))
    }

    /// A preset of settings alone.
    pub fn new(name: impl Into<String>, settings: Settings) -> Self {
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            name: name.into(),
            notes: String::new(),
            game: None,
            settings,
            host: None,
            recommendations: Vec::new(),
            findings: Vec::new(),
            captures: Vec::new(),
            watches: Vec::new(),
            measurements: None,
            extra: Extra::new(),
        }
    }

    /// Whether it names programs that ran beside the game or the benchmark.
    pub fn has_names(&self) -> bool {
        let mut suspects = self.watches.iter().flat_map(|summary| &summary.watch.suspects);
        let conditions = self.measurements.as_ref().and_then(|run| run.conditions.as_ref());
        suspects.any(|suspect| suspect.name.is_some())
            || conditions.is_some_and(|conditions| !conditions.busy_programs.is_empty())
    }

    pub fn placement(&self) -> Placement {
        self.settings.placement()
    }

    /// Whether vsync should be on, if the run advised on it for this cap.
    pub fn vsync_at(&self, cap: Rate) -> Option<bool> {
        let advice = self.recommendation()?.display.as_ref()?;
        (advice.cap_fps == cap).then_some(advice.vsync)
    }

    /// The recommendation whose cap or measured rate is in the settings, or else the first one.
    pub fn recommendation(&self) -> Option<&Recommendation> {
        let (all, fps) = (&self.recommendations, self.settings.fps);
        let by_cap = all.iter().find(|advice| advice.cap() == fps);
        by_cap.or_else(|| all.iter().find(|advice| advice.target_fps == fps)).or(all.first())
    }
}
