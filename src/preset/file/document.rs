//! The whole document.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Settings;
use crate::base::Extra;
use crate::base::finding::Finding;
use crate::base::text::one_line;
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

    /// Gives a title and a severity to the findings that an earlier release stored without them.
    pub fn complete_findings(&mut self) {
        let of_captures = self.captures.iter_mut().flat_map(|capture| &mut capture.findings);
        self.findings.iter_mut().chain(of_captures).for_each(Finding::complete);
    }

    /// Whether it names programs that ran beside the game or the benchmark.
    pub fn has_names(&self) -> bool {
        let mut suspects = self.watches.iter().flat_map(|summary| &summary.watch.suspects);
        let conditions = self.measurements.as_ref().and_then(|run| run.conditions.as_ref());
        suspects.any(|suspect| suspect.name.is_some())
            || conditions.is_some_and(|conditions| !conditions.busy_programs.is_empty())
    }

    /// Its main settings on one line, and whether it holds a run.
    pub fn headline(&self) -> String {
        let (Settings { limiter, timestep, .. }, fps) = (&self.settings, self.cap());
        let run = self.measurements.as_ref();
        let run =
            run.map_or("", |run| if run.partial { ", partly measured" } else { ", measured" });
        let (method, mode, logic_hz) = (&limiter.method, &timestep.mode, timestep.logic_hz);
        one_line(&format!("{fps} fps, {method}, {mode} at {logic_hz} Hz{run}"))
    }

    /// Where the loop waits. A preset that names no placement, or one of a later release, means
    /// the library's default. The first release kept the placement in the advice alone.
    pub fn placement(&self) -> Placement {
        let advised = || self.recommendation()?.present.as_ref().map(|advice| &advice.wait);
        match self.settings.placement.as_ref().or_else(advised).map(String::as_str) {
            Some("after") => Placement::AfterPresent,
            Some("before") => Placement::BeforePresent,
            id => id.and_then(|id| id.parse().ok()).unwrap_or_default(),
        }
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

    /// The cap to export. The first release left the measured rate in the settings, and kept the cap
    /// that it advised only in its recommendation. A rate that a person has edited stands.
    pub fn cap(&self) -> Rate {
        let is_unedited = |advice: &&Recommendation| {
            advice.bar_percent.is_none() && advice.target_fps == self.settings.fps
        };
        self.recommendation().filter(is_unedited).map_or(self.settings.fps, Recommendation::cap)
    }
}
