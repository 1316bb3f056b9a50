//! The preset file: its format, its versions, and safe reading and writing.

mod document;
mod settings;

pub use document::Preset;
pub use settings::{DisplaySettings, LimiterSettings, Settings, TimestepSettings};
