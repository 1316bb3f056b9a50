//! One preset, and what can be done with it.

use eframe::egui::{Button, Ui};

use crate::base::text::one_line;
use crate::preset::file::Preset;
use crate::report::Report;
use crate::report::preset::{Reader, report};
use crate::ui::gui::report::ReportView;
use crate::ui::gui::shared::{Request, SharedState};
use crate::ui::gui::widgets::{caption, header};

/// The buttons that hand a preset to the other pages. `of` tells them from another preset's.
pub fn actions(ui: &mut Ui, of: &str, preset: &Preset, shared: &mut SharedState) {
    let sleeps = preset.measurements.as_ref().is_some_and(|run| !run.sleep.is_empty());
    let mut button = |label: &str, tip: &str, possible: bool| {
        let response = ui.add_enabled(possible, Button::new(label));
        let response = response.accessible_name(format!("{label}: {of}")).on_hover_text(tip);
        response.on_disabled_hover_text("This preset does not hold those measurements.").clicked()
    };
    if button(
        "Show its run",
        "Shows the whole benchmark as its author saw it.",
        preset.measurements.is_some(),
    ) {
        shared.ask(Request::Show(Box::new(preset.clone())));
    }
    if button(
        "Replay its machine",
        "Lets you try any limiter on its measured sleeps, in the preview.",
        sleeps,
    ) {
        shared.ask(Request::Replay(Box::new(preset.clone())));
    }
    if button("Run its settings here", "Benchmarks the same settings on this machine.", true) {
        shared.ask(Request::RunHere(preset.settings.clone()));
    }
}

#[derive(Default)]
pub struct PresetView {
    /// The file on show, and its report.
    made: Option<(u64, Report)>,
    view: ReportView,
}

impl PresetView {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        id: u64,
        name: &str,
        preset: &Preset,
        shared: &mut SharedState,
    ) {
        header(ui, name, |_| {});
        ui.horizontal_wrapped(|ui| actions(ui, &one_line(name), preset, shared));
        caption(ui, "Add another preset or a capture to see them side by side.");
        self.made.take_if(|made| made.0 != id);
        let reader = Reader { here: Some(&shared.here), rate: None };
        let (_, made) = self.made.get_or_insert_with(|| (id, report(preset, reader)));
        self.view.show(ui, made, |_, _| {});
    }
}
