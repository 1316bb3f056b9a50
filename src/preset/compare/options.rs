//! What a person chooses about a comparison.

use crate::library::time::{Nanos, Rate};

/// Which of a preset's measured rows stands for it. What is not set is chosen to suit all presets.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Options {
    pub fps: Option<Rate>,
    /// By default, each preset's own.
    pub method: Option<String>,
    /// Under load rather than idle.
    pub loaded: bool,
    pub tolerance: Option<Nanos>,
}
