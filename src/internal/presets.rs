//! What tests and benchmarks of presets use.

pub use crate::export::Target;
pub use crate::fleet::{Question, Summary, gather};
pub use crate::preset::{
    Destination, Preset, Settings, Store, edit, file_stem, looks_like_preset, max_items,
    max_length, parse, range, shipped, to_json,
};
