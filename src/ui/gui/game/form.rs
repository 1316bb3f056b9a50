//! What a person says about the game, their display and the cap.

use std::ffi::OsString;
use std::path::Path;

use eframe::egui::{Key, Modifiers, TextEdit, TextStyle, Ui};
use serde::{Deserialize, Serialize};

use crate::base::display::Display;
use crate::game::capture::Intent;
use crate::game::record::{self, Failure, Launch, Request};
use crate::library::limiter::{Method, Placement};
use crate::library::time::Rate;
use crate::preset::file::Preset;
use crate::ui::gui::widgets::{field, method_choice, optional_rate_field, padded, placement_field};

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
        Intent { fps: self.fps, display: Display { hz: self.display_hz, vrr: self.vrr } }
    }

    /// Takes over what a recording says, so that it gets the verdict that `analyze` gives it.
    pub fn adopt(&mut self, noted: Intent) {
        self.fps = noted.fps;
        if noted.display.hz.is_some() {
            (self.display_hz, self.vrr) = (noted.display.hz, noted.display.vrr);
        }
    }

    /// Whether it holds nothing to keep.
    pub fn is_unused(&self) -> bool {
        self.command.is_empty() && self.display_hz.is_none() && !self.vrr
    }

    pub fn has_command(&self) -> bool {
        !self.command.trim().is_empty()
    }

    /// The game that was typed.
    pub fn launch(&self) -> Result<Launch, Failure> {
        let unclosed = || Failure::Plain("a quote in the command is never closed".to_owned());
        words(self.command.trim()).map(Launch::typed).ok_or_else(unclosed)
    }

    pub fn request(&self, launch: Launch, benchmark: &Preset, caps: Vec<Option<Rate>>) -> Request {
        let mut notes = record::notes_about_this_machine(benchmark.advice_for_host());
        (notes.intent, notes.caps, notes.placement) = (self.intent(), caps, self.placement);
        notes.method = self.method.unwrap_or(notes.method);
        (notes.keeps_names, notes.launch) = (self.keeps_names, launch);
        Request { length: None, notes, keeps_stdout_free: false }
    }

    /// Returns whether Enter was pressed in it.
    pub fn command(&mut self, ui: &mut Ui) -> bool {
        // The box has several rows so that a long command can be read, but Enter starts the game.
        let id = ui.make_persistent_id("command");
        let entered = ui.memory(|memory| memory.has_focus(id))
            && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        let edit = TextEdit::multiline(&mut self.command)
            .id(id)
            .desired_rows(2)
            .font(TextStyle::Monospace);
        ui.add(padded(edit.hint_text("For example: openarena"))).accessible_name("Command");
        entered && self.has_command()
    }

    pub fn display(&mut self, ui: &mut Ui) {
        let tip = "How many times a second your display refreshes. Any cap will suit it.";
        field(ui, "Your display, Hz", tip, |ui| {
            optional_rate_field(ui, "Display rate", &mut self.display_hz)
        });
        ui.checkbox(&mut self.vrr, "It has G-SYNC or FreeSync")
            .on_hover_text("A variable refresh rate (VRR): the display waits for each frame.");
    }

    /// Returns whether the cap changed. Its method and placement can change only between runs.
    pub fn options(&mut self, ui: &mut Ui, methods: &[Method], is_idle: bool) -> bool {
        let tip = "The rate that the game should hold. Leave it empty if there is none.";
        field(ui, "Game's target rate, fps", tip, |ui| {
            optional_rate_field(ui, "Target rate", &mut self.fps)
        });
        if !record::enters_games() {
            return false;
        }
        ui.add_enabled_ui(is_idle, |ui| {
            ui.checkbox(&mut self.keeps_names, "Name other programs that cause a hitch")
                .on_hover_text(
                    "Stores their names in the recording, and so in a bug report made from it.",
                );
        });
        let tip = "Tickscope holds the game to this rate, at once. Leave it empty for no cap.";
        let changed =
            field(ui, "Cap, fps", tip, |ui| optional_rate_field(ui, "Cap", &mut self.cap));
        if self.cap.is_some() && is_idle {
            let method = self.method.get_or_insert(Method::Adaptive);
            field(ui, "Limiter", "How the cap waits.", |ui| {
                method_choice(ui, "Limiter", method, methods)
            });
            placement_field(ui, &mut self.placement);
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
