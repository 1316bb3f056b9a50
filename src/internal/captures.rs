//! What tests and benchmarks of captures use.

pub use crate::advice::capture::{Analysis, HeldBy, Smoothness, Verdict};
pub use crate::capture::{
    Capture, ColumnChoice, Input, Intent, Progress, Selection, Series, Unit, read,
};
pub use crate::compare::{Change, Comparison, Contents, Entry, Figure, Options, Quantity};
pub use crate::frames::{Frames, Part};
pub use crate::measure::{Host, Measurements, Pacing, Round};
pub use crate::preset::{Preset, Settings, to_json};
