//! The list of earlier recordings, those made under Steam included.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use eframe::egui::text::LayoutJob;
use eframe::egui::{
    Atom, AtomExt, Button, Context, FontId, Key, Sides, TextEdit, TextFormat, Ui, vec2,
};

use super::repaint::repaint_unevenly;
use crate::base::text::one_line;
use crate::game::record::{KeptRecording, RecordingsFolder, newest_mangohud_log};
use crate::ui::gui::job::Job;
use crate::ui::gui::shared::SharedState;
use crate::ui::gui::theme::{BODY, GAP, SMALL, palette};
use crate::ui::gui::widgets::{Tone, confirm, padded, shortened, term};

/// Another Tickscope may add a recording at any time, so the folder is read again after this long.
const REFRESH: Duration = Duration::from_secs(3);
const MOST_LISTED: usize = 50;

/// A larger recording is not read only to describe it in the list.
const MOST_DESCRIBED_BYTES: u64 = 10_000_000;
const ROW: f32 = 40.0;

/// What waits for a second click.
enum Pending {
    Rename(String),
    Delete,
}

pub enum Event {
    Chosen(PathBuf),
    Deleted(PathBuf),
}

#[derive(Default)]
pub struct Recordings {
    all: Vec<KeptRecording>,
    /// Why the last recording without a terminal failed.
    pub failure: Option<String>,
    pub mangohud_log: Option<KeptRecording>,
    read_at: Option<f64>,
    /// The result of each file of a size, in a few words. They are found one at a time.
    results: HashMap<(PathBuf, u64), String>,
    finding: Job<(PathBuf, u64), ((PathBuf, u64), String)>,
    pending: Option<(PathBuf, Pending)>,
}

impl Recordings {
    /// Has the folder read again at the next refresh.
    pub fn forget(&mut self) {
        self.read_at = None;
    }

    pub fn refresh(&mut self, ctx: &Context, shared: &SharedState) {
        let (now, Some(store)) = (ctx.input(|input| input.time), &shared.store) else { return };
        if self.read_at.is_none_or(|then| now - then >= REFRESH.as_secs_f64()) {
            let folder = RecordingsFolder::of(store.folder());
            (self.all, self.failure, self.read_at) =
                (folder.list(), folder.last_failure(), Some(now));
            self.all.truncate(MOST_LISTED);
            self.mangohud_log = std::env::home_dir().and_then(|home| newest_mangohud_log(&home));
        }
        repaint_unevenly(ctx, REFRESH);
    }

    /// The name that the person gave the recording at `path`.
    pub fn title_of(&self, path: &Path) -> Option<&str> {
        self.all.iter().find(|one| one.path == path)?.title.as_deref()
    }

    /// Describes the next recording that has no result yet.
    fn describe(&mut self, ctx: &Context, result_of: fn(&Path) -> String) {
        let small =
            self.all.iter().filter(|it| !it.game.is_empty() && it.bytes <= MOST_DESCRIBED_BYTES);
        let mut keys = small.map(|one| (one.path.clone(), one.bytes));
        let Some(key) = keys.find(|key| !self.results.contains_key(key)) else { return };
        self.finding.update(ctx, key.clone(), || move || (key.clone(), result_of(&key.0)));
        if let Some((key, result)) = self.finding.result.take() {
            self.results.insert(key, result);
            ctx.request_repaint();
        }
    }

    /// `result_of` says in a few words what a recording shows. It runs on another thread.
    pub fn list(
        &mut self,
        ui: &mut Ui,
        shown: Option<&Path>,
        result_of: fn(&Path) -> String,
        shared: &mut SharedState,
    ) -> Option<Event> {
        let folder = RecordingsFolder::of(shared.store.as_ref()?.folder());
        self.all.first()?;
        self.describe(ui.ctx(), result_of);
        ui.separator();
        let tip = format!(
            "The oldest are deleted so that all fit in {} MB. One that you rename is kept for good.",
            RecordingsFolder::ROOM / 1_000_000
        );
        term(ui, "Recordings", &tip);
        let mut event = None;
        for one in self.all.clone() {
            let outcome = ui.push_id(&one.path, |ui| match &self.pending {
                Some((path, _)) if *path == one.path => self.change(ui, &one, &folder),
                _ => Ok(self.row(ui, &one, shown == Some(&one.path))),
            });
            match outcome.inner {
                Ok(done) => event = event.or(done),
                Err(cause) => {
                    shared.notify(Tone::Bad, format!("The recording was not changed: {cause}."));
                }
            }
        }
        event
    }

    fn row(&mut self, ui: &mut Ui, one: &KeptRecording, is_shown: bool) -> Option<Event> {
        let name =
            if one.game.is_empty() { "Unfinished".to_owned() } else { shortened(one.name(), 24) };
        let result = self.results.get(&(one.path.clone(), one.bytes)).filter(|it| !it.is_empty());
        let about = result.map_or(age(one), |result| format!("{}: {result}", age(one)));
        let mut text = LayoutJob::default();
        for (line, size, colour) in
            [(format!("{name}\n"), BODY, palette(ui).strong), (about, SMALL, palette(ui).weak)]
        {
            text.append(&line, 0.0, TextFormat::simple(FontId::proportional(size), colour));
        }
        let button = |ui: &mut Ui| {
            ui.spacing_mut().button_padding.x = GAP / 2.0;
            let label = (text.atom_shrink(true), Atom::grow());
            let button =
                Button::selectable(is_shown, label).min_size(vec2(ui.available_width(), ROW));
            ui.add(button).on_hover_text(one.path.display().to_string()).clicked()
        };
        let menu = |ui: &mut Ui| {
            ui.spacing_mut().button_padding.x = GAP / 2.0;
            ui.visuals_mut().widgets.inactive.weak_bg_fill = palette(ui).card;
            let menu = ui.menu_button("…", |ui| {
                if ui.button("Rename…").clicked() {
                    self.pending = Some((one.path.clone(), Pending::Rename(one.name().to_owned())));
                }
                if ui.button("Delete…").clicked() {
                    self.pending = Some((one.path.clone(), Pending::Delete));
                }
            });
            let name = format!("Rename or delete {name}");
            menu.response.accessible_name(&name).on_hover_text(name);
        };
        let (clicked, ()) =
            Sides::new().height(ROW).spacing(0.0).shrink_left().show(ui, button, menu);
        clicked.then(|| Event::Chosen(one.path.clone()))
    }

    /// Asks for the second click, and carries the change out.
    fn change(
        &mut self,
        ui: &mut Ui,
        one: &KeptRecording,
        folder: &RecordingsFolder,
    ) -> std::io::Result<Option<Event>> {
        let outcome = if let Some((_, Pending::Rename(typed))) = &mut self.pending {
            let edit = ui
                .add(padded(TextEdit::singleline(typed).char_limit(80)))
                .accessible_name("New name");
            let entered = edit.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if ui.memory(|memory| memory.focused().is_none()) {
                edit.request_focus();
            }
            let typed = typed.clone();
            (confirm(ui, "Rename", &mut self.pending) || entered)
                .then(|| folder.rename(&one.path, &typed).map(|()| None))
        } else {
            ui.label(format!("Delete “{}”? This cannot be undone.", one_line(one.name())));
            let delete =
                || folder.delete(&one.path).map(|()| Some(Event::Deleted(one.path.clone())));
            confirm(ui, "Delete", &mut self.pending).then(delete)
        };
        if outcome.is_some() {
            (self.pending, self.read_at) = (None, None);
            ui.ctx().request_repaint();
        }
        outcome.unwrap_or(Ok(None))
    }
}

pub fn age(file: &KeptRecording) -> String {
    let since =
        crate::base::system::calendar_time().duration_since(file.modified).unwrap_or_default();
    match since.as_secs() / 60 {
        0 => "just now".to_owned(),
        minutes @ ..120 => format!("{minutes} min ago"),
        minutes @ ..2_880 => format!("{} h ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1_440),
    }
}
