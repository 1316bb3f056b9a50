//! The Motion page: every timestep technique, side by side.

use eframe::egui::Ui;

use super::desk::Desk;

#[derive(Default)]
pub struct MotionPage {}

impl MotionPage {
    pub fn show(&mut self, _ui: &mut Ui, _desk: &mut Desk) {}

    /// Ends its threads: another page, perhaps a benchmark, is about to show.
    pub fn leave(&mut self) {}
}
