//! The Share page: the preset on show as a file, a summary or an export, and the named presets.

use eframe::egui::Ui;

use super::desk::Desk;

#[derive(Default)]
pub struct SharePage {}

impl SharePage {
    pub fn show(&mut self, _ui: &mut Ui, _desk: &mut Desk) {}
}
