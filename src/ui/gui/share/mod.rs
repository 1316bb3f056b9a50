//! The Share page: the preset on show as a file, a summary or an export, and the named presets.

mod exports;
mod library;
mod preview;
mod report;
#[cfg(test)]
mod tests;

use eframe::egui::{Sides, Ui};

use self::exports::Exports;
use self::library::Library;
use self::report::Report;
use super::shared::SharedState;
use super::widgets::{Tone, badge, page, segmented, sidebar};
use crate::machine::advice::describe::whose;
use crate::preset::file::Preset;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum View {
    #[default]
    Report,
    Exports,
}

const VIEWS: [(View, &str, &str); 2] = [
    (View::Report, "Bug report", "A file to attach and a summary to paste"),
    (View::Exports, "Exports", "Settings for a tool or an engine, code, and reports"),
];

#[derive(Default)]
pub struct SharePage {
    view: View,
    library: Library,
    report: Report,
    exports: Exports,
    /// The preset from which the previews were made.
    previewed: Option<Preset>,
}

impl SharePage {
    pub fn show_report(&mut self) {
        self.view = View::Report;
    }

    /// Turns to the exports, with the first that is code chosen.
    pub fn show_code(&mut self) {
        self.view = View::Exports;
        self.exports.choose_code();
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        sidebar(ui, "presets", |ui| self.library.show(ui, shared));
        if self.previewed.as_ref() != Some(&shared.preset) {
            self.previewed = Some(shared.preset.clone());
            self.report.forget();
            self.exports.forget();
        }
        page(ui, |ui| {
            let views = |ui: &mut Ui| {
                ui.vertical(|ui| {
                    ui.set_width(240.0);
                    segmented(ui, &mut self.view, &VIEWS);
                });
            };
            Sides::new().show(ui, views, |ui| provenance(ui, shared));
            match self.view {
                View::Report => self.report.show(ui, shared),
                View::Exports => self.exports.show(ui, shared),
            }
        });
    }
}

/// Whose preset this is, and the way back from someone else's.
fn provenance(ui: &mut Ui, shared: &mut SharedState) {
    let back = "Go back to this machine's own settings and last benchmark";
    if shared.opened && ui.button("Back to my own").on_hover_text(back).clicked() {
        shared.show_own();
        ui.ctx().request_repaint();
    }
    let (tone, text) = match (&shared.preset.measurements, &shared.preset.host) {
        _ if shared.preset.game.is_some() => (Tone::Info, "About a game"),
        (None, _) => (Tone::Neutral, "Settings only: nothing measured"),
        (_, Some(host)) if shared.opened => (Tone::Info, whose(host, &shared.here)),
        _ if shared.opened => (Tone::Info, "Recorded on an unknown machine"),
        _ => (Tone::Good, "Measured on this machine"),
    };
    badge(ui, tone, text);
    if shared.preset.measurements.as_ref().is_some_and(|run| run.partial) {
        badge(ui, Tone::Caution, "Partial").on_hover_text("The run was stopped before its end.");
    }
}
