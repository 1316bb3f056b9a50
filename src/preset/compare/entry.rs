//! A file that is either a preset or a capture, told apart by its content.

use std::io::Read;
use std::path::Path;

use crate::game::capture::{self, Capture, ColumnChoice, Input, Progress};
use crate::machine::measure::Measurements;
use crate::preset::file::{self, Opened, Preset};

/// More than a preset may be, so that its reader is the one to refuse it.
const PRESET_BYTES: u64 = 32 << 20;

#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    /// The file's name without its folder, or the preset's name.
    pub name: String,
    pub contents: Contents,
    /// Each names its file.
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Contents {
    Preset(Box<Preset>),
    Capture(Box<Capture>),
}

fn is_preset(input: &Input) -> bool {
    file::looks_like_preset(&input.head)
}

impl Entry {
    /// Opens a file, standard input for `-`, or a shipped or saved preset by its name.
    pub fn open(path: &Path, progress: &Progress) -> anyhow::Result<Self> {
        Self::open_with(path, progress, ColumnChoice::default())
    }

    /// Opens it with what the user said about a capture's columns.
    pub fn open_with(
        path: &Path,
        progress: &Progress,
        choice: ColumnChoice,
    ) -> anyhow::Result<Self> {
        let name = Self::name_of(path);
        let is_name = path.components().count() == 1
            && (path.is_dir() || !path.exists())
            && path != Path::new("-");
        if is_name {
            return Ok(Self::opened(name, file::open(&path.to_string_lossy())?));
        }
        let input = Input::open(path, progress)?;
        let (file, name) =
            (input.name.clone(), if name == "-" { input.name.clone() } else { name });
        if is_preset(&input) {
            let Input { head: mut bytes, rest, .. } = input;
            anyhow::Context::context(
                rest.take(PRESET_BYTES).read_to_end(&mut bytes),
                file.clone(),
            )?;
            return Ok(Self::opened(name, file::parse(&bytes, &file)?));
        }
        let capture = capture::read(Input { choice, ..input })?;
        let warnings =
            capture.warnings.iter().map(|warning| format!("{file}: {warning}")).collect();
        Ok(Self { name, contents: Contents::Capture(Box::new(capture)), warnings })
    }

    /// Whether a file is a capture, which may take long to read. A pipe cannot be looked into.
    pub fn is_capture_file(path: &Path) -> bool {
        let progress = Progress::default();
        path.is_file() && Input::open(path, &progress).is_ok_and(|input| !is_preset(&input))
    }

    /// The preset in a text from the clipboard.
    pub fn pasted(text: &str) -> anyhow::Result<Self> {
        let Opened { preset, warnings, .. } = file::parse(text.as_bytes(), "the clipboard")?;
        Ok(Self { warnings, ..Self::under_own_name(preset) })
    }

    pub fn under_own_name(preset: Preset) -> Self {
        let name = if preset.name.trim().is_empty() { "Unnamed preset" } else { &preset.name };
        Self::of_preset(name.to_owned(), preset)
    }

    pub fn name_of(path: &Path) -> String {
        path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
    }

    fn opened(name: String, opened: Opened) -> Self {
        Self { warnings: opened.warnings, ..Self::of_preset(name, opened.preset) }
    }

    pub fn of_preset(name: impl Into<String>, preset: Preset) -> Self {
        Self {
            name: name.into(),
            contents: Contents::Preset(Box::new(preset)),
            warnings: Vec::new(),
        }
    }

    /// What a capture says about itself, without the memory that its frames take.
    pub fn without_frames(mut self) -> Self {
        if let Contents::Capture(capture) = &mut self.contents {
            (capture.streams, capture.recording) = (Vec::new(), None);
        }
        self
    }

    pub fn preset(&self) -> Option<&Preset> {
        match &self.contents {
            Contents::Preset(preset) => Some(preset),
            Contents::Capture(_) => None,
        }
    }

    pub fn capture(&self) -> Option<&Capture> {
        match &self.contents {
            Contents::Capture(capture) => Some(capture),
            Contents::Preset(_) => None,
        }
    }

    /// A preset's run, if it paced any frames.
    pub fn measurements(&self) -> Option<&Measurements> {
        self.preset()?.measurements.as_ref().filter(|run| !run.pacing.is_empty())
    }
}
