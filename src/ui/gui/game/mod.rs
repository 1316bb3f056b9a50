//! The Game page: record a real game, see each hitch and its cause, and take the next step.

mod form;
mod live;
mod recordings;
mod repaint;
mod result;
mod run;
#[cfg(test)]
mod tests;
mod welcome;

use std::path::{Path, PathBuf};

use eframe::egui::{Button, Context, Ui};

pub use self::form::Form;
use self::recordings::{Event, Recordings};
use self::result::Reading;
use self::run::Run;
use self::welcome::Choice;
use super::shared::{Request, SharedState};
use super::widgets::{Tone, fold, header, scrolled, sidebar};
use crate::game::record::{self, Failure, Launch, RecordingsFolder};
use crate::library::time::Rate;

pub struct GamePage {
    pub form: Form,
    /// Why this system cannot record.
    unavailable: Option<String>,
    run: Option<Run>,
    /// The recording on show, which may still be growing.
    reading: Option<Reading>,
    failure: Option<Failure>,
    recordings: Recordings,
}

impl GamePage {
    pub fn new(form: Form) -> Self {
        let (unavailable, recordings) = (record::unavailable(), Recordings::default());
        Self { form, unavailable, run: None, reading: None, failure: None, recordings }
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
            let trouble = (self.unavailable.as_deref(), self.failure.as_ref());
            match welcome::show(ui, &mut self.form, &self.recordings, trouble) {
                Some(Choice::Record) => {
                    self.start(ui.ctx(), shared, self.form.launch(), vec![self.form.cap]);
                }
                Some(Choice::Open(path)) => self.open(path),
                None => {}
            }
        });
    }

    /// Shows a recording, or any other log of a game's frames.
    pub fn open(&mut self, path: PathBuf) {
        (self.reading, self.failure) = (Some(Reading::of(path)), None);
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

    fn start(
        &mut self,
        ctx: &Context,
        shared: &SharedState,
        launch: Result<Launch, Failure>,
        caps: Vec<Option<Rate>>,
    ) {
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
                let new = Button::new("New recording").selected(self.reading.is_none());
                if ui.add(new).clicked() {
                    (self.reading, self.failure) = (None, None);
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
        if !is_idle {
            return;
        }
        let shown = self.reading.as_ref().map(|reading| &*reading.path);
        match self.recordings.list(ui, shown, result_in_brief, shared) {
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
        reading.update(ui.ctx(), self.form.intent(), self.run.is_some());
        let folder = shared.store.as_ref().map(|store| RecordingsFolder::of(store.folder()));
        let launch = folder.and_then(|it| it.launch_of(&reading.path)).filter(Launch::can_start);
        let can_try = self.run.as_ref().map_or(launch.is_some(), |run| !run.takes_turns());
        let name = self.recordings.title_of(&reading.path).or(reading.name());
        let name = name.or(self.run.as_ref().map(|run| &*run.name)).unwrap_or_default();
        let mut to_try = None;
        header(ui, name, |ui| {
            self.run.iter().for_each(|run| run.buttons(ui));
            to_try = reading.buttons(ui, shared, can_try, self.run.is_some());
        });
        if let Some(run) = &self.run {
            live::show(ui, run);
        }
        reading.show(ui, self.run.is_some());
        match (to_try.map(|cap| vec![None, Some(cap)]), &mut self.run, launch) {
            (Some(caps), Some(run), _) => run.set_caps(caps),
            (Some(caps), None, Some(launch)) => self.start(ui.ctx(), shared, Ok(launch), caps),
            _ => {}
        }
    }
}

fn result_in_brief(_: &Path) -> String {
    String::new()
}
