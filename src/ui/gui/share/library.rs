//! The saved and the shipped presets.

use eframe::egui::{Align, Button, Key, Layout, Response, RichText, Sides, TextEdit, Ui, vec2};

use crate::base::text::one_line;
use crate::preset::file::{Error, MAX_NAME, Preset, Store, shipped};
use crate::ui::gui::shared::{Request, SharedState};
use crate::ui::gui::theme::{CONTROL_HEIGHT, GAP, SMALL, palette};
use crate::ui::gui::widgets::{Tone, caption, confirm, heading, padded};

/// A saved preset, less its samples.
struct Entry {
    name: String,
    /// Its headline, or why it does not open.
    about: Result<String, String>,
}

/// What waits for a second click.
enum Pending {
    Replace,
    Rename { name: String, typed: String },
    Delete(String),
}

pub struct Library {
    shipped: Vec<Preset>,
    saved: Vec<Entry>,
    /// The last pass in which the list was on show. After a gap, the folder may have changed.
    shown_in: Option<u64>,
    pending: Option<Pending>,
}

impl Default for Library {
    fn default() -> Self {
        Self { shipped: shipped(), saved: Vec::new(), shown_in: None, pending: None }
    }
}

impl Library {
    pub fn show(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        heading(ui, "Saved presets");
        match shared.store.clone() {
            Some(store) => self.saved(ui, &store, shared),
            None => drop(caption(ui, "There is no config folder, so presets cannot be kept here.")),
        }
        ui.add_space(GAP);
        heading(ui, "Shipped presets");
        ui.spacing_mut().item_spacing.y = 1.0;
        for preset in &self.shipped {
            let tip = format!("{}.\n{}", preset.headline(), preset.notes);
            if row(ui, &preset.name, shared).on_hover_text(tip).clicked() {
                shared.ask(Request::Show(Box::new(preset.clone())));
            }
        }
    }

    fn saved(&mut self, ui: &mut Ui, store: &Store, shared: &mut SharedState) {
        let pass = ui.ctx().cumulative_pass_nr();
        if self.shown_in.replace(pass).is_none_or(|last| last + 1 < pass) {
            self.saved = read(store, shared);
        }
        let mut outcome = save(ui, store, &shared.preset, &mut self.pending);
        if self.saved.is_empty() {
            caption(ui, "None yet. A saved preset also opens by its name in the terminal.");
        }
        for entry in &self.saved {
            let done =
                ui.push_id(&entry.name, |ui| entry.show(ui, store, shared, &mut self.pending));
            outcome = outcome.or(done.inner);
        }
        match outcome {
            Some(Ok(news)) => {
                shared.notify(Tone::Good, news);
                (self.pending, self.shown_in) = (None, None);
            }
            Some(Err(error)) => shared.notify(Tone::Bad, error.to_string()),
            None => return,
        }
        ui.ctx().request_repaint();
    }
}

/// What to tell the person, once something has been tried.
type Outcome = Option<Result<String, Error>>;

fn read(store: &Store, shared: &mut SharedState) -> Vec<Entry> {
    let files = store.list().inspect_err(|error| shared.notify(Tone::Bad, error.to_string()));
    let entries = files.unwrap_or_default().into_iter().map(|saved| Entry {
        name: saved.name,
        about: saved.preset.map(|preset| preset.headline()).map_err(|error| error.to_string()),
    });
    entries.collect()
}

/// A preset's name, marked if it is the one on show.
fn row(ui: &mut Ui, name: &str, shared: &SharedState) -> Response {
    let button = Button::selectable(shared.opened && shared.preset.name == name, one_line(name));
    let layout = Layout::top_down_justified(Align::Min);
    let size = vec2(ui.available_width(), CONTROL_HEIGHT);
    let row = ui.allocate_ui_with_layout(size, layout, |ui| ui.add(button.truncate()));
    row.inner.accessible_name(format!("Open {}", one_line(name)))
}

fn save(ui: &mut Ui, store: &Store, preset: &Preset, pending: &mut Option<Pending>) -> Outcome {
    let name = one_line(preset.name.trim());
    let saved = |_| format!("Saved the preset “{name}”.");
    if matches!(pending, Some(Pending::Replace)) {
        ui.label("A saved preset already has this name.");
        return confirm(ui, "Replace it", pending).then(|| store.replace(preset).map(saved));
    }
    let button =
        ui.add_sized([ui.available_width(), CONTROL_HEIGHT], Button::new("Save this preset"));
    if !button.on_hover_text(format!("Keep this preset under the name “{name}”")).clicked() {
        return None;
    }
    if store.holds(&preset.name) {
        *pending = Some(Pending::Replace);
        return None;
    }
    Some(store.save(preset).map(saved))
}

impl Entry {
    fn show(
        &self,
        ui: &mut Ui,
        store: &Store,
        shared: &mut SharedState,
        pending: &mut Option<Pending>,
    ) -> Outcome {
        let shown = one_line(&self.name);
        match pending {
            Some(Pending::Rename { name, typed }) if *name == self.name => {
                let edit = ui
                    .add(padded(TextEdit::singleline(typed).char_limit(MAX_NAME)))
                    .accessible_name("New name");
                let entered = edit.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
                if ui.memory(|memory| memory.focused().is_none()) {
                    edit.request_focus();
                }
                let typed = typed.trim().to_owned();
                if !confirm(ui, "Rename", pending) && !entered {
                    return None;
                }
                let renamed = store.rename(&self.name, &typed);
                if renamed.is_ok() && shared.preset.name == self.name {
                    shared.preset.name.clone_from(&typed);
                }
                Some(renamed.map(|()| format!("Renamed “{shown}” to “{typed}”.")))
            }
            Some(Pending::Delete(name)) if *name == self.name => {
                ui.label(format!("Delete “{shown}”? This cannot be undone."));
                let delete = || store.delete(&self.name).map(|()| format!("Deleted “{shown}”."));
                confirm(ui, "Delete", pending).then(delete)
            }
            _ => self.line(ui, store, shared, pending).err().map(Err),
        }
    }

    fn line(
        &self,
        ui: &mut Ui,
        store: &Store,
        shared: &mut SharedState,
        pending: &mut Option<Pending>,
    ) -> Result<(), Error> {
        let (Ok(tip) | Err(tip)) = &self.about;
        let menu = |ui: &mut Ui| {
            let menu = ui.menu_button("…", |ui| {
                if ui.add_enabled(self.about.is_ok(), Button::new("Rename…")).clicked() {
                    *pending =
                        Some(Pending::Rename { name: self.name.clone(), typed: self.name.clone() });
                }
                if ui.button("Delete…").clicked() {
                    *pending = Some(Pending::Delete(self.name.clone()));
                }
            });
            let name = format!("Rename or delete {}", one_line(&self.name));
            menu.response.accessible_name(&name).on_hover_text(name);
        };
        ui.spacing_mut().item_spacing.y = 0.0;
        let name = |ui: &mut Ui| row(ui, &self.name, shared).on_hover_text(tip).clicked();
        let (clicked, ()) = Sides::new().shrink_left().show(ui, name, menu);
        if self.about.is_err() {
            ui.label(RichText::new("This file does not open.").size(SMALL).color(palette(ui).bad));
        }
        if clicked {
            let opened = store.open(&self.name)?;
            opened.warnings.into_iter().for_each(|warning| shared.notify(Tone::Caution, warning));
            shared
                .ask(Request::Show(Box::new(Preset { name: self.name.clone(), ..opened.preset })));
        }
        Ok(())
    }
}
