//! The Benchmark page: one button, then the recommendation and all that it rests on.

mod form;
mod results;
mod stalls;
#[cfg(test)]
mod tests;
mod window_frames;

use std::sync::mpsc::TryRecvError;
use std::time::Duration;

use eframe::egui::{Context, ProgressBar, Sides, Ui};

pub use self::form::Form;
use self::results::Results;
use super::report::ReportView;
use super::shared::{Request, SharedState};
use super::shortcuts;
use super::theme::palette;
use super::widgets::{Tone, banner, caption, card, empty_state, scrolled, sidebar, title};
use crate::base::text::one_line;
use crate::machine::advice::describe;
use crate::machine::measure::{BusyProgram, Event, Measurements, Progress, Worker};
use crate::preset::benchmark;
use crate::preset::file::{Preset, Settings};
use crate::report::{self, Report};

struct Running {
    worker: Worker,
    settings: Settings,
    progress: Progress,
    so_far: Report,
    view: ReportView,
}

/// What to run in place of the form's own choices, this once.
#[derive(Default)]
struct Wanted {
    settings: Option<Settings>,
    seconds: Option<f64>,
}

#[derive(Default)]
pub struct BenchmarkPage {
    pub form: Form,
    /// A run that starts as soon as the page has been drawn.
    wanted: Option<Wanted>,
    running: Option<Running>,
    results: Results,
    stalls: stalls::Stalls,
    /// The busy programs of the run under way, once it has sent them.
    busy: Vec<BusyProgram>,
    window_frames: window_frames::Section,
}

impl BenchmarkPage {
    pub fn new(form: Form) -> Self {
        Self { form, ..Self::default() }
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Starts a run, or stops the one under way.
    pub fn toggle(&mut self) {
        match &self.running {
            Some(running) => running.worker.cancel.set(),
            None => self.wanted = Some(Wanted::default()),
        }
    }

    /// Starts a watch for stalls, once the page has been drawn.
    pub fn watch(&mut self) {
        self.stalls.is_wanted = true;
    }

    /// Starts a run with another preset's settings.
    pub fn run_settings(&mut self, settings: Settings) {
        self.wanted = Some(Wanted { settings: Some(settings), seconds: None });
    }

    fn start(&mut self, wanted: Wanted, ctx: &Context, shared: &mut SharedState) {
        let own = self.form.settings(shared.refresh);
        // Another preset's display is not this machine's.
        let theirs =
            wanted.settings.map(|settings| Settings { display: own.display.clone(), ..settings });
        let settings = theirs.unwrap_or(own);
        let plan = self.form.plan(&settings, wanted.seconds);
        shared.forget_errors();
        // A watch's sleepers would keep the cores awake, and make every method look better.
        self.stalls.stop(shared);
        let ctx = ctx.clone();
        // Any delay at all asks for one repaint, where none would ask for two.
        let repaint = move || ctx.request_repaint_after(Duration::from_nanos(1));
        let started = plan.check().and_then(|()| {
            Worker::start(plan, Some(Box::new(repaint))).map_err(|error| error.to_string())
        });
        match started {
            Ok(worker) => {
                self.running = Some(Running {
                    worker,
                    settings,
                    progress: Progress::default(),
                    so_far: Report::default(),
                    view: ReportView::default(),
                });
            }
            Err(reason) => {
                shared.notify(Tone::Bad, format!("The benchmark cannot start: {reason}."));
            }
        }
    }

    /// Takes in what the measuring has sent since the last repaint.
    pub fn poll(&mut self, shared: &mut SharedState) {
        self.window_frames.poll(shared);
        self.stalls.poll(shared);
        let Some(running) = &mut self.running else { return };
        let (mut newest, mut finished) = (None, None);
        while finished.is_none() {
            match running.worker.events.try_recv() {
                Ok(Event::Progress(progress)) => running.progress = progress,
                Ok(Event::Results(results)) => newest = Some(results),
                Ok(Event::Busy(programs)) => self.busy = programs,
                Ok(Event::Finished(outcome)) => finished = Some(outcome),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => {
                    finished = Some(Err(std::io::Error::other(
                        "the measuring thread ended without a result",
                    )));
                }
            }
        }
        match finished {
            None => {
                if let Some(results) = newest {
                    running.so_far = report::preset::so_far(&benchmark::preset(
                        &running.settings,
                        *results,
                        None,
                    ));
                }
            }
            Some(Ok(results)) => {
                let mut preset = benchmark::preset(&running.settings, *results, Some(shared.own()));
                self.stalls.note_run(std::mem::take(&mut self.busy), &mut preset, shared);
                adopt(preset, shared);
                self.running = None;
            }
            Some(Err(error)) => {
                shared.notify(Tone::Bad, format!("The benchmark failed: {error}."));
                self.running = None;
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        sidebar(ui, "benchmark controls", |ui| {
            if self.form.show(ui, shared, self.running.is_some(), self.window_frames.is_busy()) {
                self.toggle();
            }
        });
        if let Some(wanted) = self.wanted.take().filter(|_| !self.window_frames.is_busy()) {
            self.start(wanted, ui.ctx(), shared);
        }
        // Each view starts at its top, where the answer is.
        let run = shared.preset.measurements.as_ref();
        let recorded = run.and_then(|run| run.recorded.as_deref()).unwrap_or("none");
        let view = format!("benchmark {}", if self.is_running() { "running" } else { recorded });
        let is_measured = run.is_some_and(|run| !run.clocks.is_empty() || !run.pacing.is_empty());
        scrolled(ui, &view, |ui| {
            if let Some(running) = &mut self.running {
                progress(ui, &running.progress);
                running.view.show(ui, &running.so_far, |_, _| {});
                return;
            }
            Self::provenance(ui, shared);
            if !is_measured && !shared.opened {
                self.nothing_measured(ui);
            } else if let Some(seconds) = self.results.show(ui, shared, &self.stalls) {
                let settings = Some(shared.preset.settings.clone());
                self.wanted = Some(Wanted { settings, seconds: Some(seconds) });
                ui.ctx().request_repaint();
            }
            self.stalls.show(ui, shared);
            self.window_frames.show(ui, shared);
        });
    }

    fn provenance(ui: &mut Ui, shared: &mut SharedState) {
        if !shared.opened {
            return;
        }
        let rest =
            if shared.preset.game.is_some() { "A report about a game" } else { "Settings only" };
        let whose = shared.preset.host.as_ref().map_or(rest.to_owned(), |host| {
            format!(
                "{}: {}",
                describe::whose(host, &shared.here),
                one_line(&describe::headline(host))
            )
        });
        banner(ui, Tone::Info, &format!("{whose}."), |ui| {
            if ui.button("Back to my run").clicked() {
                shared.show_own();
            }
        });
        card(ui, |ui| {
            title(ui, &one_line(&shared.preset.name));

            ui.horizontal_wrapped(|ui| {
                let preset = &shared.preset;
                let has_sleeps =
                    preset.measurements.as_ref().is_some_and(|run| !run.sleep.is_empty());
                let replay = has_sleeps
                    && ui
                        .button("Replay their machine")
                        .on_hover_text("Try any limiter on the sleeps measured there")
                        .clicked();
                let here = ui
                    .button("Run these settings here")
                    .on_hover_text("Benchmark this machine with the same settings")
                    .clicked();
                let live = ui
                    .button("Preview these settings")
                    .on_hover_text("Watch them on this machine")
                    .clicked();
                let request = match () {
                    () if replay => Request::Replay(Box::new(preset.clone())),
                    () if here => Request::RunHere(preset.settings.clone()),
                    () if live => Request::TryLive(preset.settings.clone()),
                    () => return,
                };
                shared.ask(request);
            });
        });
    }

    fn nothing_measured(&self, ui: &mut Ui) {
        let message = format!(
            "Tickscope tries every way of holding a frame rate on this machine, idle and busy, and tells you what to set. \
             It takes {} and changes nothing. Check your display at the left, close heavy programs, and press \
             Run benchmark ({}).",
            self.form
                .length()
                .map_or("under a minute".to_owned(), |seconds| format!("{seconds:.0} seconds")),
            ui.ctx().format_shortcut(&shortcuts::RUN)
        );
        empty_state(ui, "Nothing measured yet", &message, |_| {});
    }
}

/// Makes a finished run this machine's own. One that was stopped does not displace a whole one.
fn adopt(mut preset: Preset, shared: &mut SharedState) {
    shared.show_own();

    if let Some(display) = &mut preset.settings.display {
        (display.width, display.height) = shared.screen_size.unzip();
    }
    let is_whole =
        |preset: &Preset| preset.measurements.as_ref().is_some_and(Measurements::is_whole);
    if is_whole(&shared.preset) && !is_whole(&preset) {
        shared.notify(
            Tone::Caution,
            "The run was stopped early, so your last whole one is kept too.",
        );
        return shared.show_opened(preset);
    }
    shared.preset = preset;
    shared.ask(Request::Remember);
}

fn progress(ui: &mut Ui, Progress { phase, done, seconds_left }: &Progress) {
    card(ui, |ui| {
        let left = if phase.is_empty() {
            String::new()
        } else {
            format!("{phase} · at most {seconds_left:.0} s left")
        };
        Sides::new().show(ui, |ui| title(ui, "Measuring this machine"), |ui| ui.label(left));
        ui.add(ProgressBar::new(*done).desired_height(8.0).fill(palette(ui).link))
            .accessible_name("Progress");
        caption(
            ui,
            "Leave the mouse still. The window repaints only between rounds, so that it does not disturb them.",
        );
    });
}
