//! What a person knows about a log, and the log does not say.

use crate::base::display::Display;
use crate::library::time::Rate;

/// What a log does not say: the rate that was meant, and the display.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Intent {
    pub fps: Option<Rate>,
    pub display: Display,
}
