//! What every other room speaks in: frames, statistics, findings, the display, text, and what the
//! application asks of a system.
//!
//! Start at `frames`, the one record of frames. Nothing here knows where frames come from.

pub mod config_folder;
pub mod display;
pub mod duration;
pub mod finding;
pub mod frames;
mod rate;
pub mod stats;
pub mod system;
pub mod text;

/// Keys that this release does not know, kept as they are.
pub type Extra = serde_json::Map<String, serde_json::Value>;
