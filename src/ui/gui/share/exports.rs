//! Every export target, with a preview of the chosen one.

use eframe::egui::{Align, Button, Layout, ScrollArea, Sides, Ui};

use super::preview::Preview;
use crate::report::export::{Export, Group, NoFrames, Target};
use crate::ui::gui::shared::{Request, SharedState};
use crate::ui::gui::theme::{BODY, GAP, SMALL, palette};
use crate::ui::gui::widgets::{Tone, card, heading, primary, prose, term};

const LIST_WIDTH: f32 = 140.0;

const GROUPS: [(Group, &str, &str); 4] = [
    (Group::Tool, "Tools", "Programs that cap a game that you play."),
    (Group::Engine, "Engines", "Settings for a game that you make."),
    (Group::Code, "Code", "A game loop with the advised limiter and timestep."),
    (Group::Report, "Reports", "The run, for a person or a spreadsheet to read."),
];

#[derive(Default)]
pub struct Exports {
    /// The place of the chosen target among all.
    chosen: usize,
    made: Option<Result<(Export, Preview), NoFrames>>,
}

impl Exports {
    pub fn forget(&mut self) {
        self.made = None;
    }

    pub fn choose_code(&mut self) {
        self.chosen =
            Target::ALL.iter().position(|target| target.group == Group::Code).unwrap_or(0);
        self.forget();
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        card(ui, |ui| {
            ui.set_min_height(ui.available_height());
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| self.list(ui));
                ui.add_space(GAP / 2.0);
                ui.vertical(|ui| self.detail(ui, shared));
            });
        });
    }

    fn list(&mut self, ui: &mut Ui) {
        ui.set_width(LIST_WIDTH);
        ScrollArea::vertical().id_salt("targets").show(ui, |ui| {
            ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                ui.spacing_mut().interact_size.y = 24.0;
                for (group, name, tip) in GROUPS {
                    term(ui, name, tip);
                    let targets = Target::ALL.iter().enumerate();
                    for (index, target) in targets.filter(|(_, target)| target.group == group) {
                        let row = ui.add(Button::selectable(index == self.chosen, target.title));
                        if row.gained_focus() {
                            row.scroll_to_me(None);
                        }
                        if row.clicked() {
                            (self.chosen, self.made) = (index, None);
                            ui.ctx().request_repaint();
                        }
                    }
                    ui.add_space(GAP);
                }
            });
        });
    }

    fn detail(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        let target = &Target::ALL[self.chosen];
        let made = self.made.get_or_insert_with(|| {
            let export = target.export(&shared.preset)?;
            let preview = Preview::new(export.text.clone(), target.group == Group::Report);
            Ok((export, preview))
        });
        Sides::new().show(
            ui,
            |ui| heading(ui, target.file_name),
            |ui| made.iter().for_each(|(export, _)| actions(ui, target, export, shared)),
        );
        ui.label(prose(target.place, BODY, palette(ui).text));
        let Ok((export, preview)) = made else {
            return shared.offer_benchmark(ui, "This preset holds no measured frames.");
        };
        // However many remarks there are, the preview keeps half of the room.
        let remarks = ScrollArea::vertical().id_salt("remarks").min_scrolled_height(0.0);
        remarks.max_height(ui.available_height() / 2.0).show(ui, |ui| {
            for warning in &export.warnings {
                ui.label(prose(warning, BODY, palette(ui).caution));
            }
            for note in export.notes.iter().chain(&export.evidence) {
                ui.label(prose(note, SMALL, palette(ui).weak));
            }
        });
        preview.show(ui, target.id);
    }
}

fn actions(ui: &mut Ui, target: &Target, export: &Export, shared: &mut SharedState) {
    if primary(ui, "Copy").on_hover_text("Put this export on the clipboard").clicked() {
        ui.ctx().copy_text(export.text.clone());
        shared.notify(Tone::Good, format!("Copied the {} export.", target.title));
    }
    if ui.button("Save as…").on_hover_text("Write this export to a file").clicked() {
        let (file_name, bytes) = (target.file_name.to_owned(), export.text.clone().into_bytes());
        shared.ask(Request::Save { file_name, bytes });
    }
}
