//! Why a preset could not be read, written or found. Each message is whole: it has no source.

use std::io;
use std::path::Path;

use super::document::VERSION;
use super::limits::{MAX_BYTES, MAX_VALUES};
use crate::base::text::one_line;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot {action} {file}: {cause}")]
    Io { action: &'static str, file: String, cause: io::Error },
    #[error("{file} is larger than {} MB or {} million values, the limits for a preset", MAX_BYTES / 1_000_000, MAX_VALUES / 1_000_000)]
    TooLarge { file: String },
    #[error("{file} is not a Tickscope preset: {cause}")]
    NotAPreset { file: String, cause: String },
    #[error(
        "{file} is a version {version} preset, and this release reads up to version {VERSION}: \
         upgrade Tickscope to open it"
    )]
    Newer { file: String, version: u64 },
    /// The message of a [`Remark`].
    #[error("{0}")]
    Invalid(String),
    /// A name that is unknown, taken or unusable.
    #[error("{0}")]
    Name(String),
    #[error("cannot find a config folder; set TICKSCOPE_CONFIG_DIR to one")]
    NoConfigFolder,
}

impl Error {
    pub(super) fn io(action: &'static str, path: &Path, cause: io::Error) -> Self {
        Self::Io { action, file: shown(path), cause }
    }
}

/// Something wrong at one place in a preset's JSON.
pub struct Remark {
    /// In bytes, from the start of the JSON.
    pub offset: usize,
    /// Such as `settings.fps`. Empty for the document itself.
    field: String,
    pub cause: String,
}

impl Remark {
    pub fn new(offset: usize, field: &str, cause: &str) -> Self {
        Self { offset, field: one_line(field), cause: one_line(cause) }
    }

    /// Its file, line, field and cause. The JSON begins at `start` in the file's `text`.
    pub fn message(&self, file: &str, text: &str, start: usize) -> String {
        let line = text.as_bytes()[..start + self.offset].split(|&byte| byte == b'\n').count();
        let comma = if self.field.is_empty() { "" } else { ", " };
        format!("{file}, line {line}{comma}{}: {}", self.field, self.cause)
    }
}

/// A path for a message.
pub fn shown(path: &Path) -> String {
    one_line(&path.display().to_string())
}

/// As much of a file's text as a message should quote.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}…", one_line(&text[..end])),
        None => one_line(text),
    }
}
