//! The Compare page: a few presets and captures side by side, or a summary of many presets.

mod asking;
mod capture;
mod files;
mod preset;
mod side_by_side;
mod summary;

#[cfg(test)]
mod tests;

use std::path::PathBuf;

use eframe::egui::Ui;

use self::capture::CaptureView;
use self::files::{Files, THIS_MACHINE};
use self::side_by_side::SideBySide;
use self::summary::SummaryView;
use super::shared::{Request, SharedState};
use super::theme::GAP;
use super::widgets::{Tone, caption, empty_state, primary, scrolled, sidebar};
use crate::preset::compare::Entry;
use crate::preset::fleet::{self, Source};

/// More presets than this are summarized.
const MOST_SIDE_BY_SIDE: usize = 4;

#[derive(Default)]
pub struct ComparePage {
    files: Files,
    side_by_side: SideBySide,
    capture: CaptureView,
    preset: preset::PresetView,
    /// While there is one, it holds every preset on the page.
    summary: Option<SummaryView>,
}

impl ComparePage {
    pub fn show(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        self.files.poll(ui.ctx(), shared);
        if self.summary.is_some() || self.files.presets() > MOST_SIDE_BY_SIDE {
            self.summarize(Vec::new());
        }
        if self.files.is_empty() && self.summary.is_some() {
            return self.show_summary(ui, shared);
        }
        if self.files.is_empty() {
            return scrolled(ui, "compare empty", |ui| self.welcome(ui, shared));
        }
        sidebar(ui, "compare files", |ui| {
            self.files.list(ui);
            if self.summary.is_some() {
                caption(ui, "Remove these to see the summary of the presets again.");
            }
            ui.vertical_centered_justified(|ui| self.adding(ui, shared, false));
            ui.add_space(GAP);
            if self.files.shows_a_capture() {
                asking::intent(ui, &mut self.files.intent);
            }
            match self.files.shown {
                Some(id) => self.capture.controls(ui, &mut self.files, id, shared),
                None => self.side_by_side.controls(ui, &self.files),
            }
        });
        scrolled(ui, &format!("compare {:?}", self.files.shown), |ui| {
            self.files.progress(ui);
            self.files.ask_for_column(ui);
            let Some(id) = self.files.shown else {
                return self.side_by_side.show(ui, &self.files, shared);
            };
            match self.files.get(id).and_then(|file| Some((&file.entry.name, file.entry.preset()?)))
            {
                Some((name, preset)) => {
                    self.preset.show(ui, id, name, preset, shared);
                }
                None => self.capture.show(ui, &mut self.files, id, shared),
            }
        });
    }

    fn show_summary(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        let Some(mut summary) = self.summary.take() else { return };
        let mut is_closed = false;
        sidebar(ui, "compare summary", |ui| {
            summary.controls(ui, shared);
            ui.add_space(GAP);
            ui.vertical_centered_justified(|ui| {
                self.adding(ui, shared, false);
                is_closed = ui.button("Close the summary").clicked();
            });
        });
        scrolled(ui, "compare many", |ui| summary.show(ui, shared));
        self.summary = Some(summary).filter(|_| !is_closed);
    }

    /// Moves the presets on the page into the summary, and adds `more`.
    fn summarize(&mut self, more: Vec<Source>) {
        let mut sources = self.files.take_presets();
        sources.extend(more);
        if !sources.is_empty() {
            self.summary.get_or_insert_default().add(sources);
        }
    }

    /// Starts loading presets, captures and folders of presets.
    pub fn open(&mut self, paths: Vec<PathBuf>, shared: &mut SharedState) {
        let is_preset = |path: &&PathBuf| path.is_file() && !Entry::is_capture_file(path);
        let presets = paths.iter().filter(is_preset).take(MOST_SIDE_BY_SIDE + 1).count();
        let are_many = paths.iter().any(|path| path.is_dir())
            || presets > 0
                && (self.summary.is_some() || self.files.presets() + presets > MOST_SIDE_BY_SIDE);
        if !are_many {
            return self.files.open(paths);
        }
        match fleet::gather(&paths) {
            Ok(sources) if sources.is_empty() => {
                shared.notify(Tone::Bad, "That folder has no files.");
            }
            Ok(sources) => self.summarize(sources),
            Err(reason) => {
                shared.notify(Tone::Bad, format!("That cannot be summarized: {reason}."));
            }
        }
    }

    /// Adds what was opened or pasted on any page, unless it is here already.
    pub fn add(&mut self, entry: Entry) {
        self.files.add(entry);
    }

    fn welcome(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        let message = "Open a capture of a game to learn whether it is smooth, and why not. Open two \
                       to see whether a change helped, or two presets to compare two machines. ";
        let message = &(message.to_owned() + super::dialog::other_ways_to_open());
        empty_state(ui, "Nothing to compare yet", message, |ui| {
            self.adding(ui, shared, true);
            ui.add_space(GAP);
            caption(
                ui,
                "Tickscope reads logs from PresentMon, CapFrameX, FrameView, OCAT, MangoHud (with \
                 log_interval=0) and FRAPS, and any table with a column of frame times.",
            );
        });
    }

    fn adding(&mut self, ui: &mut Ui, shared: &mut SharedState, first: bool) {
        let open = if first { primary(ui, "Add files…") } else { ui.button("Add files…") };
        if open.on_hover_text("Opens presets and captures.").clicked() {
            shared.ask(Request::Open);
        }
        let tip = "Finds one default limiter for all the presets in a folder.";
        if ui.button("Add a folder…").on_hover_text(tip).clicked() {
            shared.ask(Request::OpenFolder);
        }
        let own = shared.own();
        if own.measurements.is_some() && !self.files.holds_run_of(own) {
            let tip = "Adds this machine's last benchmark to the comparison.";
            if ui.button("Add this machine").on_hover_text(tip).clicked() {
                self.files.add(Entry::of_preset(THIS_MACHINE, own.clone()));
            }
        }
    }
}
