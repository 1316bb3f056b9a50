//! What a person says about the game, their display and the cap.

use std::ffi::OsString;
use std::path::Path;

use eframe::egui::{Key, Margin, TextEdit, Ui};
use serde::{Deserialize, Serialize};

use crate::game::capture::Intent;
use crate::game::record::{self, Failure, Request};
use crate::library::limiter::{Method, Placement};
use crate::library::time::Rate;
use crate::preset::file::Preset;
use crate::ui::gui::theme::GAP;
use crate::ui::gui::widgets::{choice, field, method_choice, optional_rate_field};

/// The command and the display come back at the next start.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Form {
    pub command: String,
    pub display_hz: Option<Rate>,
    pub vrr: bool,
    #[serde(skip)]
    pub fps: Option<Rate>,
    #[serde(skip)]
    pub cap: Option<Rate>,
    #[serde(skip)]
    method: Option<Method>,
    #[serde(skip)]
    placement: Placement,
    #[serde(skip)]
    has_assumed: bool,
    #[serde(skip)]
    keeps_names: bool,
}

impl Form {
    /// Fills in the window's own display, once, if none was given.
    pub fn assume_display(&mut self, refresh: Option<Rate>) {
        if refresh.is_some() && !std::mem::replace(&mut self.has_assumed, true) {
            self.display_hz = self.display_hz.or(refresh);
        }
    }

    pub fn intent(&self) -> Intent {
        Intent { fps: self.fps, display_hz: self.display_hz, vrr: self.vrr }
    }

    /// Takes over what a recording says, so that it gets the verdict that `analyze` gives it.
    pub fn adopt(&mut self, noted: Intent) {
        self.fps = noted.fps;
        if noted.display_hz.is_some() {
            (self.display_hz, self.vrr) = (noted.display_hz, noted.vrr);
        }
    }

    /// Whether it holds nothing to keep.
    pub fn is_unused(&self) -> bool {
        self.command.is_empty() && self.display_hz.is_none() && !self.vrr
    }

    pub fn has_command(&self) -> bool {
        !self.command.trim().is_empty()
    }

    pub fn request(&self, benchmark: &Preset, caps: Vec<Option<Rate>>) -> Result<Request, Failure> {
        let mut notes = record::notes_about_this_machine(benchmark.advice_for_host());
        (notes.intent, notes.caps, notes.placement) = (self.intent(), caps, self.placement);
        notes.method = self.method.unwrap_or(notes.method);
        notes.keeps_names = self.keeps_names;
        let command = words(self.command.trim())
            .ok_or_else(|| Failure::Plain("a quote in the command is never closed".to_owned()))?;
        notes.launch = record::Launch::typed(command);
        Ok(Request { length: None, notes, keeps_stdout_free: false })
    }

    /// Returns whether Enter was pressed in it.
    pub fn command(&mut self, ui: &mut Ui) -> bool {
        let tip = "The game's program and its arguments, as you would type them in a terminal.";
        let edit = field(ui, "Game's command", tip, |ui| {
            let edit = TextEdit::singleline(&mut self.command).hint_text("openarena");
            let edit = edit.margin(Margin::symmetric(GAP as i8, 6)).desired_width(f32::INFINITY);
            ui.add(edit).accessible_name("Command")
        });
        ui.checkbox(&mut self.keeps_names, "Keep programs' names")
            .on_hover_text("Stores the names of programs that stall the machine in the recording.");
        edit.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) && self.has_command()
    }

    pub fn display(&mut self, ui: &mut Ui) {
        let mut intent = self.intent();
        crate::ui::gui::compare::ask_intent(ui, &mut intent);
        Intent { fps: self.fps, display_hz: self.display_hz, vrr: self.vrr } = intent;
    }

    /// Returns whether the cap changed. Its method and placement can change only between runs.
    pub fn pacing(&mut self, ui: &mut Ui, methods: &[Method], is_idle: bool) -> bool {
        let tip = "Tickscope holds the game to this rate, at once. Leave it empty for no cap.";
        let changed =
            field(ui, "Cap, fps", tip, |ui| optional_rate_field(ui, "Cap", &mut self.cap));
        if self.cap.is_some() && is_idle {
            let method = self.method.get_or_insert(Method::Adaptive);
            field(ui, "Limiter", "How the cap waits.", |ui| {
                method_choice(ui, "Limiter", method, methods)
            });
            let options: Vec<_> =
                Placement::ALL.iter().map(|it| (*it, it.id(), it.summary())).collect();
            field(ui, "Placement", "Where in a frame the cap waits.", |ui| {
                choice(ui, "Placement", &mut self.placement, &options)
            });
        }
        changed
    }
}

/// Splits a command as a shell would. A file's path needs no quotes.
pub(super) fn words(command: &str) -> Option<Vec<OsString>> {
    if Path::new(command).is_file() {
        return Some(vec![command.into()]);
    }
    // On Windows a backslash is part of a path.
    let escaped =
        if record::uses_presentmon() { command.replace('\\', r"\\") } else { command.to_owned() };
    let words = shlex::split(&escaped)?;
    let sets_variable =
        words.first().and_then(|first| first.split_once('=')).is_some_and(|it| !it.0.contains('/'));
    let expand = |word: String| match word.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest).into(),
        None => word.into(),
    };
    Some(sets_variable.then(|| "env".to_owned()).into_iter().chain(words).map(expand).collect())
}
