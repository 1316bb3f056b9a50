//! A preset as an engine's settings, as code, or as a report.

#[cfg(test)]
mod agreement_tests;
mod builder;
mod catalogue;
mod code;
mod contents;
mod frames;
mod reports;
mod settings;
mod target;

pub use contents::contents;
pub use target::{Export, Group, NoFrames, Target};
