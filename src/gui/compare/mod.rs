//! The Compare page: presets and captures, side by side.

use std::path::PathBuf;

use eframe::egui::Ui;

use super::desk::Desk;
use crate::preset::Preset;

#[derive(Default)]
pub struct ComparePage {}

impl ComparePage {
    pub fn show(&mut self, _ui: &mut Ui, _desk: &mut Desk) {}

    /// Starts loading presets and captures.
    pub fn open(&mut self, _paths: Vec<PathBuf>) {}

    /// Adds a preset that was opened or pasted on any page, unless it is here already.
    pub fn add(&mut self, _preset: Preset) {}
}
