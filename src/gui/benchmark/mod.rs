//! The Benchmark page: one button, then the recommendation and all that it rests on.

mod charts;
mod details;
mod form;
mod histograms;
mod table;
#[cfg(test)]
mod tests;
mod verdict;
mod window_frames;

use std::time::Duration;

use eframe::egui::{Context, ProgressBar, Sides, Ui};

pub use self::form::Form;
use super::shared::{Request, SharedState};
use super::shortcuts;
use super::theme::palette;
use super::widgets::{
    Tone, banner, caption, card, columns, empty_state, facts, findings, heading, scrolled,
    segmented, sidebar, title,
};
use crate::benchmark;
use crate::measure::{Event, Progress, Worker, standings};
use crate::preset::{Preset, Settings};
use crate::text::one_line;
use crate::time::Rate;

struct Running {
    worker: Worker,
    settings: Settings,
    progress: Progress,
    /// The results so far.
    preset: Option<Preset>,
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
    /// The rate on show, in a run of several.
    rate: Option<Rate>,
    table: table::Table,
    charts: charts::Charts,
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
        let mut plan = self.form.plan(&settings);
        plan.seconds = wanted.seconds.unwrap_or(plan.seconds);
        let ctx = ctx.clone();
        // Any delay at all asks for one repaint, where none would ask for two.
        let repaint = move || ctx.request_repaint_after(Duration::from_nanos(1));
        let started = plan.check().and_then(|()| {
            Worker::start(plan, Some(Box::new(repaint))).map_err(|error| error.to_string())
        });
        match started {
            Ok(worker) => {
                self.running =
                    Some(Running { worker, settings, progress: Progress::default(), preset: None });
            }
            Err(reason) => {
                shared.notify(Tone::Bad, format!("The benchmark cannot start: {reason}."))
            }
        }
    }

    /// Takes in what the measuring has sent since the last repaint.
    pub fn poll(&mut self, shared: &mut SharedState) {
        self.window_frames.poll(shared);
        let Some(running) = &mut self.running else { return };
        let (mut newest, mut finished) = (None, None);
        for event in running.worker.events.try_iter() {
            match event {
                Event::Progress(progress) => running.progress = progress,
                Event::Results(results) => newest = Some(results),
                Event::Finished(outcome) => finished = Some(outcome),
            }
        }
        match finished {
            None => {
                running.preset = newest
                    .map(|results| benchmark::preset(&running.settings, results.0, results.1))
                    .or(running.preset.take());
            }
            Some(Ok(results)) => {
                adopt(benchmark::preset(&running.settings, results.0, results.1), shared);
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
        let running = self.running.take();
        // Each view starts at its top, where the recommendation is.
        let view = if running.is_some() {
            "running"
        } else {
            shared
                .preset
                .measurements
                .as_ref()
                .and_then(|run| run.recorded.as_deref())
                .unwrap_or("none")
        };
        let (view, mut requests) = (format!("benchmark {view}"), Vec::new());
        scrolled(ui, &view, |ui| {
            if let Some(running) = &running {
                progress(ui, running);
                if let Some(preset) = &running.preset {
                    self.results(ui, preset, None);
                }
                return;
            }
            Self::provenance(ui, shared);
            if shared
                .preset
                .measurements
                .as_ref()
                .is_some_and(|run| !run.clocks.is_empty() || !run.pacing.is_empty())
            {
                self.results(ui, &shared.preset, Some(&mut requests));
            } else {
                self.nothing_measured(ui, shared);
            }
            self.window_frames.show(ui, shared);
        });
        self.running = running;
        for request in requests {
            match request {
                Action::Ask(request) => shared.ask(request),
                Action::RunFor(seconds) => {
                    self.wanted = Some(Wanted {
                        settings: Some(shared.preset.settings.clone()),
                        seconds: Some(seconds),
                    });
                    ui.ctx().request_repaint();
                }
            }
        }
    }

    fn provenance(ui: &mut Ui, shared: &mut SharedState) {
        if !shared.opened {
            return;
        }
        let whose = shared.preset.host.as_ref().map_or("Settings only".to_owned(), |host| {
            format!("{}: {}", benchmark::whose(host, &shared.here), one_line(&host.headline()))
        });
        banner(ui, Tone::Info, &format!("{whose}."), |ui| {
            if ui.button("Back to my run").clicked() {
                shared.show_own();
            }
        });
        card(ui, |ui| {
            title(ui, &one_line(&shared.preset.name));
            for line in shared.preset.notes.lines().take(40) {
                ui.label(one_line(line));
            }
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

    fn nothing_measured(&mut self, ui: &mut Ui, shared: &SharedState) {
        if shared.opened {
            card(ui, |ui| facts(ui, 110.0, &shared.preset.settings.rows()));
            return;
        }
        let message = format!(
            "Tickscope tries every way of holding a frame rate on this machine, idle and busy, and tells you what to set. \
             It takes {:.0} seconds and changes nothing. Check your display at the left, close heavy programs, and press \
             Run benchmark ({}).",
            self.form.seconds,
            ui.ctx().format_shortcut(&shortcuts::RUN)
        );
        empty_state(ui, "Nothing measured yet", &message, |_| {});
    }

    /// With no `actions`, the run is still going, and there is no verdict yet.
    fn results(&mut self, ui: &mut Ui, preset: &Preset, mut actions: Option<&mut Vec<Action>>) {
        let Some(run) = &preset.measurements else { return };
        let rates = run.rates();
        let first = rates.iter().find(|&&rate| rate == preset.settings.fps).or(rates.first());
        if let Some(mut rate) = self.rate.filter(|rate| rates.contains(rate)).or(first.copied()) {
            let labels: Vec<String> =
                rates.iter().take(8).map(|rate| format!("{rate} fps")).collect();
            let options: Vec<_> = rates
                .iter()
                .zip(&labels)
                .map(|(&rate, label)| (rate, label.as_str(), "Show this rate's results"))
                .collect();
            if rates.len() > 1 && segmented(ui, &mut rate, &options) {
                self.rate = Some(rate);
            }
            let tolerance = benchmark::ranked_tolerance(preset);
            let ranked = standings(run, rate, tolerance);
            let advice = preset
                .recommendations
                .iter()
                .find(|advice| advice.target_fps == rate && actions.is_some());
            if let (Some(advice), Some(actions)) = (advice, actions.as_deref_mut()) {
                verdict::show(ui, preset, advice, actions);
            }
            if let (Some(method), Some(actions)) =
                (self.table.show(ui, &ranked, advice, tolerance), actions.as_deref_mut())
            {
                let mut settings = preset.settings.clone();
                advice.inspect(|advice| benchmark::adopt(&mut settings, advice));
                (settings.fps, settings.limiter.method) = (rate, method);
                actions.push(Action::Ask(Request::TryLive(settings)));
            }
            columns::<2>(ui, |column, ui| match column {
                0 => self.charts.cost(ui, run, rate, advice),
                _ => self.charts.sleep_curve(ui, run),
            });
            if actions.is_some() {
                notes(ui, preset);
                histograms::show(ui, run, &ranked, tolerance);
            }
        } else {
            self.charts.sleep_curve(ui, run);
        }
        details::show(ui, preset, run);
    }
}

/// What the results ask for once they have been drawn.
#[expect(clippy::large_enum_variant, reason = "there are one or two, for one frame")]
enum Action {
    Ask(Request),
    /// The same settings again, for this many seconds.
    RunFor(f64),
}

/// Makes a finished run this machine's own. One that was stopped does not displace a whole one.
fn adopt(mut preset: Preset, shared: &mut SharedState) {
    shared.show_own();
    benchmark::carry_over(&shared.preset, &mut preset);
    let is_whole = |preset: &Preset| {
        preset.measurements.as_ref().is_some_and(|run| !run.partial && !run.pacing.is_empty())
    };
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

fn progress(ui: &mut Ui, running: &Running) {
    card(ui, |ui| {
        let Progress { phase, done, seconds_left } = &running.progress;
        let left = if phase.is_empty() {
            String::new()
        } else {
            format!("{phase} · {seconds_left:.0} s left")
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

/// The findings about the machine, and about any game whose capture came with it.
fn notes(ui: &mut Ui, preset: &Preset) {
    card(ui, |ui| {
        heading(ui, "Findings").on_hover_text(
            "What stands out about this machine and this run, and what to do about it.",
        );
        if preset.findings.is_empty() {
            ui.label("None.");
        }
        findings(ui, &preset.findings);
        for capture in &preset.captures {
            heading(ui, &format!("Capture of {}", one_line(&capture.application)));
            ui.label(capture.figures());
            findings(ui, &capture.findings);
        }
    });
}
