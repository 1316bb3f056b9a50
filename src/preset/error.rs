//! Why a preset could not be read, written or found. Each message is whole: it has no source.

use std::io;
use std::path::Path;

use super::document::VERSION;
use super::limits::MAX_BYTES;
use crate::text::one_line;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot {action} {file}: {cause}")]
    Io { action: &'static str, file: String, cause: io::Error },
    #[error("{file} is larger than {} MB, the limit for a preset", MAX_BYTES / 1_000_000)]
    TooLarge { file: String },
    #[error("{file} is not a Tickscope preset: {cause}")]
    NotAPreset { file: String, cause: String },
    #[error(
        "{file} is a version {version} preset, and this release reads up to version {VERSION}: \
         upgrade Tickscope to open it"
    )]
    Newer { file: String, version: u64 },
    #[error("{file}, {remark}")]
    Invalid { file: String, remark: Remark },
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

/// Something wrong at one place in a file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Remark {
    pub line: usize,
    /// Such as `settings.fps`. Empty for the document itself.
    pub field: String,
    pub cause: String,
}

impl std::fmt::Display for Remark {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "line {}", self.line)?;
        if !self.field.is_empty() {
            write!(f, ", {}", one_line(&self.field))?;
        }
        write!(f, ": {}", one_line(&self.cause))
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
