//! Choosing files: the system's dialog, or a typed path where the system has none.

use std::path::{Path, PathBuf};

use eframe::egui::{Button, Context, Frame, Id, Key, Margin, Modal, RichText, TextEdit};

use super::theme::{GAP, SECTION, palette};
use super::widgets::{caption, heading, primary};
use crate::base::text::with_causes;
use crate::library::time::{Clock, MILLISECOND, Nanos, RealClock};
use crate::preset::file::Destination;

/// A system dialog that closes sooner than a person could close it was never shown.
const TOO_QUICK: Nanos = 400 * MILLISECOND;

pub enum Outcome {
    Open(Vec<PathBuf>),
    Saved(PathBuf),
}

struct Typed {
    path: String,
    /// What to save. With none, the path is to be opened.
    bytes: Option<Vec<u8>>,
    error: Option<String>,
}

#[derive(Default)]
pub struct Dialog {
    /// Whether to try the system's own dialogs.
    pub native: bool,
    typed: Option<Typed>,
}

impl Dialog {
    pub fn is_open(&self) -> bool {
        self.typed.is_some()
    }

    /// The answer of a system dialog, or nothing if there turns out to be none.
    fn try_native<T>(
        &mut self,
        show: impl FnOnce(rfd::FileDialog) -> Option<T>,
    ) -> Result<T, NoAnswer> {
        let mut clock = RealClock::new();
        let start = clock.now();
        let answer = if self.native { show(rfd::FileDialog::new()) } else { None };
        self.native &= answer.is_some() || clock.now() - start > TOO_QUICK;
        answer.ok_or(if self.native { NoAnswer::Cancelled } else { NoAnswer::NoDialog })
    }

    pub fn open(&mut self) -> Option<Outcome> {
        self.choose(|dialog| dialog.set_title("Open presets or captures").pick_files())
    }

    pub fn open_folder(&mut self) -> Option<Outcome> {
        self.choose(|dialog| dialog.set_title("Open a folder of presets").pick_folders())
    }

    fn choose(&mut self, show: fn(rfd::FileDialog) -> Option<Vec<PathBuf>>) -> Option<Outcome> {
        match self.try_native(show) {
            Ok(paths) => return Some(Outcome::Open(paths)),
            Err(NoAnswer::Cancelled) => {}
            Err(NoAnswer::NoDialog) => {
                self.typed = Some(Typed { path: String::new(), bytes: None, error: None });
            }
        }
        None
    }

    /// If the write fails, the bytes are kept and another path is asked for.
    pub fn save(&mut self, file_name: &str, bytes: Vec<u8>) -> Option<Outcome> {
        let (path, error) =
            match self.try_native(|dialog| dialog.set_file_name(file_name).save_file()) {
                Ok(path) => match write(&path, &bytes) {
                    Ok(outcome) => return Some(outcome),
                    Err(error) => (path, Some(error)),
                },
                Err(NoAnswer::Cancelled) => return None,
                Err(NoAnswer::NoDialog) => {
                    (std::env::current_dir().unwrap_or_default().join(file_name), None)
                }
            };
        self.typed = Some(Typed { path: path.display().to_string(), bytes: Some(bytes), error });
        None
    }

    /// Draws the typed dialog, if it is open.
    pub fn show(&mut self, ctx: &Context) -> Option<Outcome> {
        let typed = self.typed.as_mut()?;
        let frame = Frame::popup(&ctx.global_style()).inner_margin(SECTION);
        let modal = Modal::new(Id::unique("file dialog")).frame(frame).show(ctx, |ui| {
            ui.set_width(520.0);
            heading(
                ui,
                if typed.bytes.is_some() { "Save a file" } else { "Open a file or a folder" },
            );
            let edit = TextEdit::singleline(&mut typed.path).hint_text("Type the file's path");
            let edit = ui
                .add(edit.desired_width(f32::INFINITY).margin(Margin::symmetric(GAP as i8, 6)))
                .accessible_name("Path");
            let entered = edit.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if ui.memory(|memory| memory.focused().is_none()) {
                edit.request_focus();
            }
            let verb = match &typed.bytes {
                Some(_) if typed.path().is_file() => "Replace",
                Some(_) => "Save",
                None => "Open",
            };
            match &typed.error {
                Some(error) => ui.label(RichText::new(error).color(palette(ui).bad)),
                None if verb == "Replace" => {
                    ui.label(RichText::new("That file exists.").color(palette(ui).caution))
                }
                None if verb == "Open" => caption(ui, other_ways_to_open()),
                None => caption(ui, "If saving fails, no file is changed."),
            };
            let row = ui.horizontal(|ui| {
                (primary(ui, verb).clicked() || entered, ui.add(Button::new("Cancel")).clicked())
            });
            row.inner
        });
        let (confirmed, cancelled) = modal.inner;
        let outcome =
            if confirmed && !typed.path.trim().is_empty() { typed.confirm() } else { None };
        if outcome.is_some() || cancelled || modal.should_close() {
            self.typed = None;
        }
        outcome
    }
}

/// The ways besides the dialog that work on this desktop.
pub fn other_ways_to_open() -> &'static str {
    if crate::base::system::is_wayland() {
        "You can also paste a preset on any page."
    } else {
        "You can also drop files on any page, or paste a preset."
    }
}

enum NoAnswer {
    Cancelled,
    NoDialog,
}

impl Typed {
    /// Paths are often pasted in quotes, or typed from `~`.
    fn path(&self) -> PathBuf {
        let text = self.path.trim().trim_matches(['"', '\'']);
        let in_home =
            text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        in_home.unwrap_or_else(|| text.into())
    }

    fn confirm(&mut self) -> Option<Outcome> {
        match &self.bytes {
            Some(bytes) => {
                write(&self.path(), bytes).map_err(|error| self.error = Some(error)).ok()
            }
            None => Some(Outcome::Open(vec![self.path()])),
        }
    }
}

fn write(path: &Path, bytes: &[u8]) -> Result<Outcome, String> {
    let written = Destination::check(path).and_then(|destination| destination.write(bytes));
    written.map(|()| Outcome::Saved(path.to_owned())).map_err(with_causes)
}
