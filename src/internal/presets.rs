//! What tests and benchmarks of presets use.

pub use crate::export::Target;
pub use crate::preset::{
    Destination, Preset, Settings, Store, file_stem, looks_like_preset, parse, schema, shipped,
    to_json,
};
