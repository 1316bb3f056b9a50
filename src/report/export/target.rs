//! What a target is, and what it gives.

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
