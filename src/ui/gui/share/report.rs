//! For a bug report: a name and notes, what is shared, and the report as its reader will see it.

use eframe::egui::{ScrollArea, TextEdit, Ui};

use crate::preset::file::{MAX_NAME, MAX_NOTES};
use crate::report::export::{Target, contents};
use crate::report::preset::{Reader, report};
use crate::ui::gui::report::ReportView;
use crate::ui::gui::shared::SharedState;
use crate::ui::gui::widgets::{
    Tone, caption, card, columns, facts, field, heading, padded, primary,
};

const NOTES_HEIGHT: f32 = 64.0;
const PRIVACY: &str = "Tickscope records no user name, host name, path, serial number or address.";

#[derive(Default)]
pub struct Report {
    made: Option<crate::report::Report>,
    view: ReportView,
}

impl Report {
    pub fn forget(&mut self) {
        self.made = None;
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        let is_empty = shared.preset.measurements.is_none() && shared.preset.captures.is_empty();
        if is_empty && !shared.opened {
            let message = "This file says nothing yet. To report a game, record it on the Game page. \
                           To report this machine, run a benchmark.";
            shared.offer_benchmark(ui, message);
        }
        ScrollArea::vertical().id_salt("bug report").auto_shrink(false).show(ui, |ui| {
            card(ui, |ui| {
                columns::<2>(ui, |column, ui| match column {
                    0 => form(ui, shared),
                    _ => what_is_shared(ui, shared),
                });
            });
            if !is_empty {
                caption(ui, "Whoever opens the file will see this:");
                let made =
                    self.made.get_or_insert_with(|| report(&shared.preset, Reader::default()));
                self.view.show(ui, made, |_, _| {});
            }
        });
    }
}

fn form(ui: &mut Ui, shared: &mut SharedState) {
    heading(ui, "Describe it");
    let preset = &mut shared.preset;
    let named = field(ui, "Name", "The name of the report and of its file.", |ui| {
        ui.add(padded(TextEdit::singleline(&mut preset.name).char_limit(MAX_NAME)))
            .accessible_name("Preset name")
    });
    let noted = field(ui, "Notes", "Anything that you want the reader to know.", |ui| {
        let edit = TextEdit::multiline(&mut preset.notes).char_limit(MAX_NOTES).desired_rows(3);
        let edit = padded(edit.hint_text("Which game, what you see, and when"));
        let area =
            ScrollArea::vertical().max_height(NOTES_HEIGHT).min_scrolled_height(NOTES_HEIGHT);
        area.show(ui, |ui| ui.add(edit).accessible_name("Preset notes")).inner
    });
    if named.changed() || noted.changed() {
        ui.ctx().request_repaint();
    }
    ui.horizontal(|ui| {
        let attach = "All of it, as one file that the reader opens in Tickscope";
        if primary(ui, "Save file to attach…").on_hover_text(attach).clicked() {
            shared.save_preset(&shared.preset.clone());
        }
        let paste = "The advice, findings and tables as Markdown, to paste into an issue";
        if ui.button("Copy summary").on_hover_text(paste).clicked()
            && let Ok(summary) = Target::SUMMARY.export(&shared.preset)
        {
            ui.ctx().copy_text(summary.text);
            shared.notify(Tone::Good, "Copied the summary, as Markdown.");
        }
    });
}

fn what_is_shared(ui: &mut Ui, shared: &SharedState) {
    heading(ui, "What is shared");
    caption(ui, PRIVACY);
    facts(ui, 64.0, &contents(&shared.preset));
}
