//! The Game page: record a real game, see how it waits, try a cap, and learn whether that helped.

mod form;
mod live;
mod recordings;
mod result;
mod run;
#[cfg(test)]
mod tests;
mod welcome;

use std::path::PathBuf;
use std::time::Duration;

use eframe::egui::{Context, Label, RichText, Sides, Ui};

pub use self::form::Form;
use self::recordings::ShelfView;
use self::result::Reading;
use self::run::Run;
use super::shared::SharedState;
use super::theme::{CONTROL_HEIGHT, TITLE, palette};
use super::widgets::{Tone, primary, scrolled, sidebar};
use crate::base::text::one_line;
use crate::game::record::{self, Failure};
use crate::library::time::Rate;

pub struct GamePage {
    pub form: Form,
    /// Why this system cannot record.
    unavailable: Option<String>,
    run: Option<Run>,
    /// The recording on show, which may still be growing.
    reading: Option<Reading>,
    failure: Option<Failure>,
    recordings: ShelfView,
}

/// Painting can delay a game's frame. At uneven times, that cannot be mistaken for a periodic stutter.
fn repaint_unevenly(ctx: &Context, least: Duration) {
    ctx.request_repaint_after(least.mul_f64(1.0 + 2.0 * fastrand::f64()));
}

impl GamePage {
    pub fn new(form: Form) -> Self {
        let (unavailable, recordings) = (record::unavailable(), ShelfView::default());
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
            } else if let Some(path) = welcome::show(ui, self) {
                self.open(path);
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
        (self.run, self.recordings) = (None, ShelfView::default());
        match (ended, &mut self.reading) {
            (Ok(path), Some(reading)) => reading.finish(path),
            (Ok(path), None) => self.open(path),
            (Err(failure), _) => (self.reading, self.failure) = (None, Some(failure)),
        }
    }

    fn start(&mut self, ctx: &Context, shared: &SharedState, caps: Vec<Option<Rate>>) {
        match self.form.request(shared.own(), caps).and_then(|it| Run::start(ctx, it, shared)) {
            Ok(run) => {
                self.open(run.path.clone());
                self.run = Some(run);
            }
            Err(failure) => (self.reading, self.failure) = (None, Some(failure)),
        }
    }

    fn controls(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        let is_idle = self.run.is_none();
        if self.unavailable.is_none() {
            let entered = ui.add_enabled_ui(is_idle, |ui| self.form.command(ui)).inner;
            if let Some(run) = &self.run {
                run.buttons(ui);
            } else if self.record_button(ui) || entered {
                self.start(ui.ctx(), shared, vec![self.form.cap]);
            }
            ui.separator();
        }
        self.form.display(ui);
        if record::enters_games() {
            ui.separator();
            if self.form.pacing(ui, &shared.methods, is_idle)
                && let Some(run) = &mut self.run
            {
                run.set_caps(vec![self.form.cap]);
            }
        }
        let shown = self.reading.as_ref().map(|reading| &*reading.path);
        if is_idle && let Some(path) = self.recordings.list(ui, shown) {
            self.open(path);
        }
    }

    /// It is the page's main button until there is a recording to act on.
    fn record_button(&self, ui: &mut Ui) -> bool {
        let button = |ui: &mut Ui| {
            if self.reading.is_none() { primary(ui, "Record") } else { ui.button("Record") }
        };
        let full_width = |ui: &mut Ui| ui.vertical_centered_justified(button).inner;
        let response = ui.add_enabled_ui(self.form.has_command(), full_width).inner;
        response.on_disabled_hover_text("Type the game's command first.").clicked()
    }

    fn recording(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        let Some(reading) = &mut self.reading else { return };
        if let Some(noted) = reading.take_intent().filter(|_| self.run.is_none()) {
            self.form.adopt(noted);
        }
        reading.update(ui.ctx(), self.form.intent(), self.run.is_some());
        let can_try = match &self.run {
            Some(run) => !run.takes_turns(),
            None => record::enters_games() && self.form.has_command(),
        };
        let name = reading.name().or(self.run.as_ref().map(|run| &*run.name)).unwrap_or_default();
        let name = RichText::new(one_line(name)).size(TITLE).color(palette(ui).strong);
        let (_, to_try) = Sides::new().height(CONTROL_HEIGHT).shrink_left().truncate().show(
            ui,
            |ui| ui.add(Label::new(name).truncate()),
            |ui| reading.buttons(ui, shared, can_try, self.run.is_some()),
        );
        if let Some(run) = &self.run {
            live::show(ui, run);
        }
        reading.show(ui, self.run.is_some());
        match (to_try.map(|cap| vec![None, Some(cap)]), &mut self.run) {
            (Some(caps), Some(run)) => run.set_caps(caps),
            (Some(caps), None) => self.start(ui.ctx(), shared, caps),
            (None, _) => {}
        }
    }
}
