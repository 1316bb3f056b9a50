//! For a bug report: a name and notes, what is shared, the file and the summary.

use eframe::egui::{ScrollArea, TextEdit, Ui};

use super::preview::Preview;
use super::{name_edit, padded};
use crate::base::text::file_stem;
use crate::preset::file::{MAX_NOTES, to_json};
use crate::report::export::{Target, contents};
use crate::ui::gui::shared::{Request, SharedState};
use crate::ui::gui::widgets::{Tone, caption, card, columns, facts, field, heading, primary};

const NOTES_HEIGHT: f32 = 64.0;
const PRIVACY: &str = "Tickscope records no user name, host name, path, serial number or address.";

#[derive(Default)]
pub struct Report {
    file: Option<Preview>,
}

impl Report {
    pub fn forget(&mut self) {
        self.file = None;
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        if shared.preset.measurements.is_none() && !shared.opened {
            let message =
                "Run a benchmark first. Without one, the file says nothing about this machine.";
            shared.offer_benchmark(ui, message);
        }
        columns::<2>(ui, |column, ui| {
            if column == 0 {
                card(ui, |ui| form(ui, shared));
                card(ui, |ui| what_is_shared(ui, shared));
            } else {
                card(ui, |ui| self.file(ui, shared));
            }
        });
    }

    fn file(&mut self, ui: &mut Ui, shared: &SharedState) {
        let file = self.file.get_or_insert_with(|| Preview::new(to_json(&shared.preset), true));
        heading(ui, &format!("The whole file, {} KB", file.text().len().div_ceil(1_000)));
        caption(ui, "This preview shortens long lists of numbers, and nothing else.");
        file.show(ui, "file");
    }
}

fn form(ui: &mut Ui, shared: &mut SharedState) {
    heading(ui, "Describe it");
    let preset = &mut shared.preset;
    let named = field(ui, "Name", "The name of the report and of its file.", |ui| {
        ui.add(name_edit(&mut preset.name)).accessible_name("Preset name")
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
        let attach = "The whole run, which the reader can open, compare and replay";
        if primary(ui, "Save file to attach…").on_hover_text(attach).clicked() {
            let file_name = format!("{}.json", file_stem(&shared.preset.name));
            shared.ask(Request::Save { file_name, bytes: to_json(&shared.preset).into_bytes() });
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
    ScrollArea::vertical().id_salt("shared").auto_shrink(false).show(ui, |ui| {
        caption(ui, PRIVACY);
        facts(ui, 56.0, &contents(&shared.preset));
    });
}
