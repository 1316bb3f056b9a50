//! The files on the page: loading them one after another, and the list to pick one from.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::Duration;

use eframe::egui::{
    Align, Atom, AtomExt, Button, Context, Layout, ProgressBar, RichText, Ui, vec2,
};

use super::{header, job};
use crate::capture::{Progress, Selection};
use crate::compare::{Entry, letter};
use crate::gui::shared::SharedState;
use crate::gui::theme::{CONTROL_HEIGHT, GAP, palette};
use crate::gui::widgets::{Tone, caption, card, term};
use crate::preset::Preset;
use crate::text::one_line;

pub struct File {
    pub id: u64,
    pub entry: Arc<Entry>,
    /// The frames that stand for a capture, here and in the comparison.
    pub selection: Selection,
}

struct Loading {
    name: String,
    progress: Arc<Progress>,
    outcome: Receiver<anyhow::Result<Entry>>,
}

impl Drop for Loading {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

#[derive(Default)]
pub struct Files {
    pub all: Vec<File>,
    /// The file on show. With none, all are side by side.
    pub shown: Option<u64>,
    waiting: VecDeque<PathBuf>,
    loading: Option<Loading>,
    /// Files added since the last request to open.
    batch: usize,
    last_id: u64,
}

impl Files {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty() && !self.is_loading()
    }

    pub fn is_loading(&self) -> bool {
        self.loading.is_some() || !self.waiting.is_empty()
    }

    pub fn get(&self, id: u64) -> Option<&File> {
        self.all.iter().find(|file| file.id == id)
    }

    pub fn selection(&mut self, id: u64) -> Option<&mut Selection> {
        self.all.iter_mut().find(|file| file.id == id).map(|file| &mut file.selection)
    }

    pub fn holds_run_of(&self, preset: &Preset) -> bool {
        let mut presets = self.all.iter().filter_map(|file| file.entry.preset());
        presets.any(|held| held.measurements == preset.measurements)
    }

    pub fn open(&mut self, paths: Vec<PathBuf>) {
        self.waiting.extend(paths);
        self.batch = 0;
    }

    /// A capture opened on its own is shown. Anything else is set beside what is there.
    pub fn add(&mut self, entry: Entry) {
        let alone = entry.capture().is_some() && self.batch == 0;
        let held = self.all.iter().find(|file| {
            file.entry.contents == entry.contents
                && (entry.preset().is_some() || file.entry.name == entry.name)
        });
        let id = held.map_or(self.last_id + 1, |file| file.id);
        if id > self.last_id {
            self.last_id = id;
            self.all.push(File { id, entry: Arc::new(entry), selection: Selection::default() });
        }
        self.shown = (alone || self.all.len() == 1).then_some(id);
        self.batch += 1;
    }

    fn remove(&mut self, id: u64) {
        self.all.retain(|file| file.id != id);
        self.shown = match &self.all[..] {
            [only] => Some(only.id),
            _ => self.shown.filter(|&shown| shown != id),
        };
    }

    pub fn poll(&mut self, ctx: &Context, shared: &mut SharedState) {
        match self.loading.as_ref().map(|loading| loading.outcome.try_recv()) {
            Some(Err(TryRecvError::Empty)) => {
                return ctx.request_repaint_after(Duration::from_millis(100));
            }
            Some(Err(TryRecvError::Disconnected)) => {
                shared.notify(Tone::Bad, "Reading stopped unexpectedly.");
            }
            Some(Ok(Err(error))) => shared.notify(Tone::Bad, format!("{error:#}")),
            Some(Ok(Ok(entry))) => {
                entry.warnings.iter().for_each(|warning| shared.notify(Tone::Caution, warning));
                self.add(entry);
            }
            None if self.waiting.is_empty() => return,
            None => {}
        }
        self.loading = self.waiting.pop_front().map(|path| {
            let progress = Arc::new(Progress::default());
            let (name, watched) = (Entry::name_of(&path), Arc::clone(&progress));
            Loading {
                name,
                progress,
                outcome: job::spawn(ctx, move || Entry::open(&path, &watched)),
            }
        });
        // The notices have been drawn already.
        ctx.request_repaint();
    }

    /// The card of the file that is being read, if one is.
    pub fn progress(&mut self, ui: &mut Ui) {
        let Some(loading) = &self.loading else { return };
        let mut cancelled = false;
        card(ui, |ui| {
            header(ui, &format!("Reading {}", loading.name), |ui| {
                cancelled = ui.button("Cancel").clicked();
            });
            let fraction = loading.progress.fraction().unwrap_or(0.0);
            let bar = ProgressBar::new(fraction as f32).desired_height(GAP).fill(palette(ui).link);
            ui.visuals_mut().extreme_bg_color = palette(ui).control;
            ui.add(bar).accessible_name("Progress of reading");
            let more = Some(self.waiting.len()).filter(|&count| count > 0);
            let more = more.map(|count| format!(", then {count} more")).unwrap_or_default();
            caption(ui, &format!("{:.0}%{more}", fraction * 100.0));
        });
        if cancelled {
            (self.loading, self.waiting) = (None, VecDeque::new());
            ui.ctx().request_repaint();
        }
    }

    pub fn list(&mut self, ui: &mut Ui) {
        let (mut shown, mut removed) = (self.shown, None);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
            term(ui, "Files", "Pick a file to see it alone. Each is compared with the first.");
            if self.all.len() > 1 {
                let all = Button::selectable(shown.is_none(), ("Side by side", Atom::grow()));
                if ui.add_sized([ui.available_width(), CONTROL_HEIGHT], all).clicked() {
                    shown = None;
                }
            }
            for (at, file) in self.all.iter().enumerate() {
                let (name, size) =
                    (one_line(&file.entry.name), vec2(ui.available_width(), CONTROL_HEIGHT));
                ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
                    let close = Button::new("×").frame_when_inactive(false);
                    let close =
                        ui.add(close).accessible_name(format!("Remove {}: {name}", letter(at)));
                    if close.on_hover_text("Takes it off this page. The file stays.").clicked() {
                        removed = Some(file.id);
                    }
                    let mark = RichText::new(letter(at)).monospace().color(palette(ui).nth(at));
                    let row = Button::selectable(
                        shown == Some(file.id),
                        (mark, name.as_str().atom_shrink(true), Atom::grow()),
                    );
                    let row = ui.add_sized(ui.available_size(), row.truncate());
                    if row
                        .accessible_name(format!("{}: {name}", letter(at)))
                        .on_hover_text(&name)
                        .clicked()
                    {
                        shown = Some(file.id);
                    }
                });
            }
        });
        self.shown = shown;
        if let Some(id) = removed {
            self.remove(id);
        }
    }
}
