//! A capture as a preset stores it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::Extra;
use crate::base::finding::Finding;

/// One stream of a capture, in the few figures that a bug report needs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CaptureSummary {
    /// The program's name, without its folder.
    pub application: String,
    /// The tool that wrote the capture.
    pub format: String,
    pub frames: u64,
    pub average_fps: f64,
    pub median_ms: f64,
    pub p99_ms: f64,
    pub max_ms: f64,
    #[serde(default)]
    pub findings: Vec<Finding>,
    /// Which frames the figures count: `presented` or `displayed`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub series: Option<String>,
    /// `good`, `poor` or `unknown`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pacing: Option<String>,
    /// The part of the capture that was chosen, unless it is all of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<String>,
    /// The cap with which Tickscope held the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cap_fps: Option<f64>,
    /// How a recorded game waits, as in `analyze --json`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waits: Option<Extra>,
    #[serde(flatten)]
    pub extra: Extra,
}

impl CaptureSummary {
    /// Its figures in a sentence, and how the game waits where that was recorded.
    pub fn figures(&self) -> String {
        let Self { frames, average_fps, median_ms, p99_ms, max_ms, .. } = self;
        let cap = self.cap_fps.map(|cap| format!(", under Tickscope's cap of {cap}"));
        let cap = cap.unwrap_or_default();
        let waits = self.waits.as_ref().and_then(|waits| waits.get("summary")?.as_str());
        let waits = waits.map(|waits| format!(" {waits}")).unwrap_or_default();
        format!(
            "{frames} frames at {average_fps:.1} fps{cap}: median {median_ms:.2} ms, p99 {p99_ms:.2} ms, worst {max_ms:.2} ms.{waits}"
        )
    }

    /// Joins a preset's summaries, unless it is among them already.
    pub fn add_to(self, summaries: &mut Vec<Self>) {
        if !summaries.contains(&self) {
            summaries.push(self);
        }
    }
}
