//! The Compare page: presets and captures, side by side.

mod asking;
mod capture;
mod files;
mod job;
mod preset;
mod side_by_side;

#[cfg(test)]
mod tests;

use std::path::PathBuf;

use eframe::egui::{Sides, Ui};

use self::capture::CaptureView;
use self::files::Files;
use self::side_by_side::SideBySide;
use super::shared::{Request, SharedState};
use super::theme::GAP;
use super::widgets::{caption, empty_state, primary, scrolled, sidebar, title};
use crate::compare::Entry;
use crate::text::one_line;

const THIS_MACHINE: &str = "This machine";

#[derive(Default)]
pub struct ComparePage {
    files: Files,
    side_by_side: SideBySide,
    capture: CaptureView,
    preset: preset::PresetView,
}

impl ComparePage {
    pub fn show(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        self.files.poll(ui.ctx(), shared);
        if self.files.is_empty() {
            return scrolled(ui, "compare empty", |ui| self.welcome(ui, shared));
        }
        sidebar(ui, "compare files", |ui| {
            self.files.list(ui);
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

    /// Starts loading presets and captures.
    pub fn open(&mut self, paths: Vec<PathBuf>) {
        self.files.open(paths);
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
        let own = shared.own();
        if own.measurements.is_some() && !self.files.holds_run_of(own) {
            let tip = "Adds this machine's last benchmark to the comparison.";
            if ui.button("Add this machine").on_hover_text(tip).clicked() {
                self.files.add(Entry::of_preset(THIS_MACHINE, own.clone()));
            }
        }
    }
}

/// A view's name, with badges and buttons at the right.
fn header(ui: &mut Ui, name: &str, right: impl FnOnce(&mut Ui)) {
    Sides::new().shrink_left().truncate().show(ui, |ui| title(ui, &one_line(name)), right);
}
