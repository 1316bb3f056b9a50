//! The tone of a sentence or a cell.

use crate::base::finding::Severity;

/// How a sentence or a cell is meant.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Plain,
    /// Small print.
    Aside,
    Good,
    /// Something needs the reader's attention.
    Caution,
    Bad,
}

impl From<Severity> for Tone {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Note => Self::Aside,
            Severity::Warning => Self::Caution,
            Severity::Problem => Self::Bad,
        }
    }
}
