//! The list of targets.

use super::settings::{bevy, dxvk, gamescope, godot, mangohud, rtss, sdl3, unity, unreal};
use super::{code, frames, reports};
use crate::preset::file::Preset;

/// One thing that a preset can be turned into.
#[derive(Debug)]
pub struct Target {
    /// What `--to` takes.
    pub id: &'static str,
    /// Its name for a person.
    pub title: &'static str,
    /// What sort of thing it is.
    pub group: Group,
    /// The usual name of its file.
    pub file_name: &'static str,
    /// Where the result goes.
    pub place: &'static str,
    pub(super) render: fn(&Target, &Preset) -> Result<Export, NoFrames>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Group {
    /// Caps a game from outside.
    Tool,
    Engine,
    Code,
    Report,
}

/// A preset, turned into one target.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Export {
    pub text: String,
    /// Where the result differs from the advice, or needs something from the reader.
    pub warnings: Vec<String>,
    /// What is only good to know.
    pub notes: Vec<String>,
    /// The measured row nearest to the target's limiter, or that there is none.
    pub evidence: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("this preset holds no measured frames. Run `tickscope bench -o FILE` for one that does")]
pub struct NoFrames;

impl Target {
    /// Every target, group by group.
    pub const ALL: &[Self] = &[
        mangohud::TARGET,
        dxvk::TARGET,
        gamescope::TARGET,
        rtss::TARGET,
        godot::TARGET,
        unity::TARGET,
        unreal::TARGET,
        bevy::TARGET,
        sdl3::TARGET,
        code::RUST,
        code::SPIN_SLEEP,
        code::PYTHON,
        code::C,
        code::C_LIBRARY,
        reports::MARKDOWN,
        reports::HTML,
        reports::REPLY,
        frames::TARGET,
    ];

    /// The summary to paste into an issue.
    pub const SUMMARY: &Self = &reports::MARKDOWN;

    /// The answer to whoever sent a preset.
    pub const REPLY: &Self = &reports::REPLY;

    /// The target with this id, in any case of letters.
    pub fn from_id(id: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|target| target.id.eq_ignore_ascii_case(id))
    }

    /// Turns the preset into this target.
    pub fn export(&self, preset: &Preset) -> Result<Export, NoFrames> {
        if preset.cap() == preset.settings.fps || self.group == Group::Report {
            return (self.render)(self, preset);
        }
        let mut capped = preset.clone();
        capped.settings.fps = preset.cap();
        (self.render)(self, &capped)
    }
}
