//! The files on the page: loading them one after another, and the list to pick one from.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::Duration;

use eframe::egui::{
    Align, Atom, AtomExt, Button, Context, Layout, ProgressBar, RichText, Ui, vec2,
};

use super::asking::{ColumnQuestion, Reply};
use crate::base::text::one_line;
use crate::game::capture::{CaptureError, ColumnChoice, Intent, Progress, Selection};
use crate::preset::compare::{Entry, letter, shortened};
use crate::preset::file::Preset;
use crate::preset::fleet::Source;
use crate::ui::gui::job;
use crate::ui::gui::shared::SharedState;
use crate::ui::gui::theme::{CONTROL_HEIGHT, GAP, palette};
use crate::ui::gui::widgets::{Tone, caption, card, header, term};

pub const THIS_MACHINE: &str = "This machine";

pub struct File {
    pub id: u64,
    pub entry: Arc<Entry>,
    /// The frames of a capture that count, here and in the comparison.
    pub selection: Selection,
    /// Where it was read from, so that it can be read again with another column.
    pub path: Option<PathBuf>,
}

/// A file that is to be read.
#[derive(Clone, Default)]
struct Order {
    path: PathBuf,
    choice: ColumnChoice,
    replaces: Option<u64>,
}

struct Loading {
    order: Order,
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
    /// What every capture is judged against.
    pub intent: Intent,
    /// Tables whose column is not clear. The first is being asked about.
    questions: VecDeque<ColumnQuestion>,
    waiting: VecDeque<Order>,
    loading: Option<Loading>,
    /// Files added since the last request to open.
    batch: usize,
    last_id: u64,
}

impl Files {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty() && !self.is_loading() && self.questions.is_empty()
    }

    pub fn shows_a_capture(&self) -> bool {
        let mut shown = self.all.iter().filter(|file| self.shown.is_none_or(|id| id == file.id));
        shown.any(|file| file.entry.capture().is_some())
    }

    /// A file's chosen frames, with what they are judged against.
    pub fn judged(&self, file: &File) -> Selection {
        Selection { intent: self.intent, ..file.selection }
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

    pub fn presets(&self) -> usize {
        self.all.iter().filter(|file| file.entry.preset().is_some()).count()
    }

    /// Takes the presets off the list.
    pub fn take_presets(&mut self) -> Vec<Source> {
        let presets = self.all.iter().filter_map(|file| {
            Some((file.id, Source::of(&file.entry.name, file.entry.preset()?.clone())))
        });
        let (ids, sources): (Vec<_>, _) = presets.unzip();
        for id in ids {
            self.remove(id);
        }
        sources
    }

    pub fn holds_run_of(&self, preset: &Preset) -> bool {
        let mut presets = self.all.iter().filter_map(|file| file.entry.preset());
        presets.any(|held| held.measurements == preset.measurements)
    }

    pub fn open(&mut self, paths: Vec<PathBuf>) {
        self.waiting.extend(paths.into_iter().map(|path| Order { path, ..Order::default() }));
        self.batch = 0;
    }

    /// The first capture is shown alone. Anything else is set beside what is there.
    pub fn add(&mut self, entry: Entry) {
        self.add_from(entry, None);
    }

    fn add_from(&mut self, entry: Entry, path: Option<PathBuf>) {
        let alone = entry.capture().is_some()
            && self.batch == 0
            && self.all.iter().all(|file| file.entry.capture().is_none());
        let held = self.all.iter().find(|file| {
            file.entry.contents == entry.contents
                && (entry.preset().is_some() || file.entry.name == entry.name)
        });
        let id = held.map_or(self.last_id + 1, |file| file.id);
        if id > self.last_id {
            self.last_id = id;
            self.all.push(File {
                id,
                entry: Arc::new(entry),
                selection: Selection::default(),
                path,
            });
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
            Some(Ok(outcome)) => {
                let order = self.loading.take().map(|loading| loading.order.clone());
                self.take(order.unwrap_or_default(), outcome, shared);
            }
            None if self.waiting.is_empty() => return,
            None => {}
        }
        self.loading = self.waiting.pop_front().map(|order| {
            let progress = Arc::new(Progress::default());
            let (Order { path, choice, .. }, watched) = (order.clone(), Arc::clone(&progress));
            let outcome = job::spawn(ctx, move || Entry::open_with(&path, &watched, choice));
            Loading { order, progress, outcome }
        });
        // The notices have been drawn already.
        ctx.request_repaint();
    }

    fn take(&mut self, order: Order, outcome: anyhow::Result<Entry>, shared: &mut SharedState) {
        let Order { path, choice, replaces } = order;
        let entry = match outcome {
            Ok(entry) => entry,
            Err(error) => {
                let columns =
                    error.downcast_ref::<CaptureError>().map(|e| e.problem.columns.clone());
                let Some(columns) = columns.filter(|columns| !columns.is_empty()) else {
                    return shared.notify(Tone::Bad, format!("{error:#}"));
                };
                return self.questions.push_back(ColumnQuestion {
                    path,
                    columns,
                    choice,
                    replaces,
                });
            }
        };
        entry.warnings.iter().for_each(|warning| shared.notify(Tone::Caution, warning));
        let Some(file) = self.all.iter_mut().find(|file| Some(file.id) == replaces) else {
            return self.add_from(entry, Some(path));
        };
        self.last_id += 1;
        (file.id, file.entry, file.selection) =
            (self.last_id, Arc::new(entry), Selection::default());
        self.shown = Some(self.last_id);
    }

    /// Asks which column of a file on the page holds its frame times.
    pub fn question(&mut self, id: u64) {
        let question = self.get(id).and_then(|file| {
            let capture = file.entry.capture()?;
            let column = Some(capture.column.clone()).filter(|_| capture.columns.len() > 1);
            Some(ColumnQuestion {
                path: file.path.clone()?,
                columns: capture.columns.clone(),
                choice: ColumnChoice { column, unit: None },
                replaces: Some(id),
            })
        });
        self.questions.retain(|asked| asked.replaces != Some(id));
        self.questions.extend(question);
    }

    pub fn ask_for_column(&mut self, ui: &mut Ui) {
        let reply = self.questions.front_mut().and_then(|question| question.show(ui));
        let Some(question) = self.questions.pop_front_if(|_| reply.is_some()) else { return };
        if let Some(Reply::Read) = reply {
            let ColumnQuestion { path, choice, replaces, .. } = question;
            self.waiting.push_back(Order { path, choice, replaces });
        }
        ui.ctx().request_repaint();
    }

    /// The card of the file that is being read, if one is.
    pub fn progress(&mut self, ui: &mut Ui) {
        let Some(loading) = &self.loading else { return };
        let mut cancelled = false;
        card(ui, |ui| {
            header(ui, &format!("Reading {}", Entry::name_of(&loading.order.path)), |ui| {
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
        let names: Vec<String> = self.all.iter().map(|file| file.entry.name.clone()).collect();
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
                let short = one_line(&shortened(&file.entry.name, &names));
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
                        (mark, short.atom_shrink(true), Atom::grow()),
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
