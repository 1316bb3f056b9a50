//! A bug report about a game, as its reader sees it.

use eframe::egui::Ui;

use crate::preset::file::Preset;
use crate::report::Report;
use crate::report::preset::{Reader, report};
use crate::ui::gui::report::ReportView;
use crate::ui::gui::shared::{Request, SharedState};
use crate::ui::gui::widgets::{Tone, badge, header};

pub struct OpenedReport {
    preset: Preset,
    report: Report,
    view: ReportView,
}

impl OpenedReport {
    pub fn of(preset: Preset) -> Self {
        Self { report: report(&preset, Reader::default()), preset, view: ReportView::default() }
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        header(ui, &self.report.title, |ui| {
            let tip = "Get it as text, a web page, a reply or a tool's settings";
            if ui.button("Export…").on_hover_text(tip).clicked() {
                shared.ask(Request::Share(Box::new(self.preset.clone())));
            }
            badge(ui, Tone::Info, "Bug report");
        });
        self.view.show(ui, &self.report, |_, _| {});
    }
}
