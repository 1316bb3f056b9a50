//! The Game page: record a real game, see each hitch and its cause, and take the next step.

mod form;
mod live;
mod opened;
mod recordings;
mod repaint;
mod result;
mod run;
#[cfg(test)]
mod tests;
mod welcome;

use std::path::PathBuf;

use eframe::egui::{Button, Context, Ui};

pub use self::form::Form;
use self::opened::OpenedReport;
use self::recordings::{Event, Recordings};
use self::result::Reading;
use self::run::Run;
use self::welcome::Choice;
use super::game_result::Playing;
use super::shared::{Request, SharedState};
use super::widgets::{Tone, caption, fold, header, scrolled, sidebar};
use crate::game::record::{self, Failure, Launch};
use crate::library::time::Rate;
use crate::preset::file::Preset;

pub struct GamePage {
    pub form: Form,
    /// Why this system cannot record.
    unavailable: Option<String>,
    run: Option<Run>,
    /// The recording on show, which may still be growing.
    reading: Option<Reading>,
    /// A bug report, which shows where no recording does.
    opened: Option<OpenedReport>,
    failure: Option<Failure>,
    recordings: Recordings,
}

impl GamePage {
    pub fn new(form: Form) -> Self {
        let (unavailable, recordings) = (record::unavailable(), Recordings::default());
        Self {
            form,
            unavailable,
            run: None,
            reading: None,
            opened: None,
            failure: None,
            recordings,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        self.poll(shared);
        self.recordings.refresh(ui.ctx(), shared);
        self.form.assume_display(shared.refresh);
        sidebar(ui, "game-controls", |ui| self.controls(ui, shared));
        scrolled(ui, "game", |ui| {
            if self.reading.is_some() {
                self.recording(ui, shared);
                return;
            }
            if let Some(opened) = &mut self.opened {
                return opened.show(ui, shared);
            }
            let trouble = (self.unavailable.as_deref(), self.failure.as_ref());
            match welcome::show(ui, &mut self.form, &self.recordings, trouble) {
                Some(Choice::Record) => {
                    self.record(ui.ctx(), shared, self.form.launch(), vec![self.form.cap]);
                }
                Some(Choice::Open(path)) => self.open(path),
                None => {}
            }
        });
    }

    /// Shows a recording, or any other log of a game's frames.
    pub fn open(&mut self, path: PathBuf) {
        (self.reading, self.opened, self.failure) = (Some(Reading::of(path)), None, None);
    }

    /// Shows a bug report. A recording that is under way stays in front.
    pub fn show_report(&mut self, preset: Preset) {
        self.opened = Some(OpenedReport::of(preset));
        self.reading.take_if(|_| self.run.is_none());
    }

    fn poll(&mut self, shared: &mut SharedState) {
        let Some(run) = &mut self.run else { return };
        let ended = run.poll();
        run.warnings().for_each(|warning| shared.notify(Tone::Caution, warning));
        let Some(ended) = ended else { return };
        self.run = None;
        self.recordings.forget();
        match (ended, &mut self.reading) {
            (Ok(path), Some(reading)) => reading.finish(path),
            (Ok(path), None) => self.open(path),
            (Err(failure), _) => (self.reading, self.failure) = (None, Some(failure)),
        }
    }

    /// Starts the game, or gives these caps to the one that runs.
    pub fn record(
        &mut self,
        ctx: &Context,
        shared: &SharedState,
        launch: Result<Launch, Failure>,
        caps: Vec<Option<Rate>>,
    ) {
        if let Some(run) = &mut self.run {
            return run.set_caps(caps);
        }
        self.opened = None;
        let request = launch.map(|launch| self.form.request(launch, shared.own(), caps));
        match request.and_then(|request| Run::start(ctx, request, shared)) {
            Ok(run) => {
                self.open(run.path.clone());
                self.run = Some(run);
            }
            Err(failure) => (self.reading, self.failure) = (None, Some(failure)),
        }
    }

    fn controls(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        let is_idle = self.run.is_none();
        ui.add_enabled_ui(is_idle, |ui| {
            ui.vertical_centered_justified(|ui| {
                let new = Button::new("New recording")
                    .selected(self.reading.is_none() && self.opened.is_none());
                if ui.add(new).clicked() {
                    (self.reading, self.opened, self.failure) = (None, None, None);
                }
                let tip =
                    "A log from PresentMon, CapFrameX, MangoHud or another tool, or a bug report";
                if ui.button("Open a log…").on_hover_text(tip).clicked() {
                    shared.ask(Request::Open);
                }
            });
        });
        ui.separator();
        self.form.display(ui);
        fold(ui, "More options", |ui| {
            if self.form.options(ui, &shared.methods, is_idle)
                && let Some(run) = &mut self.run
            {
                run.set_caps(vec![self.form.cap]);
            }
        });
        if let Some(cap) = self.form.cap {
            caption(ui, &format!("A cap of {cap} is set."));
        }
        if !is_idle {
            return;
        }
        let shown = self.reading.as_ref().map(|reading| &*reading.path);
        match self.recordings.list(ui, shown, result::in_brief, shared) {
            Some(Event::Chosen(path)) => self.open(path),
            Some(Event::Deleted(path)) => drop(self.reading.take_if(|shown| shown.path == path)),
            None => {}
        }
    }

    fn recording(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        let Some(reading) = &mut self.reading else { return };
        if let Some(noted) = reading.take_intent().filter(|_| self.run.is_none()) {
            self.form.adopt(noted);
        }
        let playing = match &self.run {
            None => Playing::No,
            Some(run) if run.takes_turns() => Playing::InTrial,
            Some(_) => Playing::Yes,
        };
        reading.update(ui.ctx(), self.form.intent(), playing, shared);
        let name = self.recordings.title_of(&reading.path).or(reading.name());
        let name = name.or(self.run.as_ref().map(|run| &*run.name)).unwrap_or_default();
        header(ui, name, |ui| match &self.run {
            Some(run) => run.buttons(ui),
            None => reading.buttons(ui, shared),
        });
        if let Some(run) = &self.run {
            live::show(ui, run);
        }
        reading.show(ui, playing, shared);
    }
}
