//! Why a file, or one row of it, could not be read.

use std::{fmt, io};

/// A file that gave no capture.
#[derive(Debug, thiserror::Error)]
#[error("{file}: {problem}")]
pub struct CaptureError {
    pub file: String,
    pub problem: Problem,
}

/// A cause, and its line where it has one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub line: Option<u64>,
    pub cause: String,
    /// The headings of a table in which no column is clearly frame times.
    pub columns: Vec<String>,
}

impl Problem {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into(), columns: Vec::new() }
    }

    pub fn at(line: u64, cause: impl Into<String>) -> Self {
        Self { line: Some(line), cause: cause.into(), columns: Vec::new() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        Self::new(error.to_string())
    }
}

/// Why a row gave no frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Skip {
    /// The cell in this column is empty, `NA` or zero: the tool had nothing to log.
    Missing(usize),
    /// The cell in this column is zero, which the whole column may yet show to be a frame.
    Zero(usize),
    /// The cell in this column holds something else than a frame time.
    Unreadable(usize),
    CutShort,
    TooManyCells,
    Totals,
}
