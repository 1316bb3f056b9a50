//! A preset as an engine's settings, as code, or as a report.

mod builder;
mod catalogue;
mod code;
mod contents;
mod frames;
mod reports;
mod settings;

pub use catalogue::{Export, Group, NoFrames, Target};
pub use contents::contents;
