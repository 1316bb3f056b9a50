//! What a recording says, read on another thread and read again while it grows.

use std::path::{Path, PathBuf};

use eframe::egui::{Context, Ui};

use crate::base::text::with_causes;
use crate::game::capture::{Intent, Progress};
use crate::game::verdict::{Analysis, CaptureSummary, Trials};
use crate::library::time::Rate;
use crate::preset::compare::Entry;
use crate::report::{self, Report};
use crate::ui::gui::job::Job;
use crate::ui::gui::report::ReportView;
use crate::ui::gui::shared::{Request, SharedState};
use crate::ui::gui::widgets::{Tone, banner, empty_state, primary};

pub struct Reading {
    pub path: PathBuf,
    job: Job<(PathBuf, u64, Intent), Result<Answer, String>>,
    /// How often the file has been read, and when that is next due, in the window's seconds.
    readings: u64,
    due: f64,
    has_told_intent: bool,
    view: ReportView,
}

struct Answer {
    name: String,
    frames: u64,
    /// The rate and the display that the file names.
    noted: Intent,
    report: Report,
    warnings: Vec<String>,
    /// One for each cap.
    summaries: Vec<CaptureSummary>,
    /// A cap that is worth a trial against none.
    to_try: Option<Rate>,
}

fn read(path: &Path, intent: Intent, is_growing: bool) -> Result<Answer, String> {
    let entry = Entry::open(path, &Progress::default()).map_err(with_causes)?;
    let capture = entry.capture().ok_or("this is a preset, not a recording")?;
    let streams = Analysis::of_all(capture, intent);
    let first = streams.first().ok_or("there are no frames")?;
    let trials = Trials::of(capture, &streams);
    let is_tried = |it: &Analysis| {
        trials
            .iter()
            .flat_map(|trials| &trials.all)
            .any(|trial| trial.stream == it.selection.stream)
    };
    let summarised = streams.iter().filter(|it| it.number == first.number || is_tried(it));
    let cap = report::recording::cap_to_set(capture, first, trials.as_ref());
    let is_settled =
        trials.as_ref().is_some_and(|trials| trials.all.iter().all(|it| it.rounds > 1));
    Ok(Answer {
        name: capture.streams[first.selection.stream].name().to_owned(),
        frames: streams.iter().map(|stream| stream.figures.frames).sum(),
        noted: capture.recording.as_ref().map(|notes| notes.intent).unwrap_or_default(),
        report: report::recording::for_the_window(capture, &streams, is_growing),
        warnings: if is_growing { Vec::new() } else { capture.warnings.clone() },
        summaries: summarised.filter_map(|stream| stream.summary(capture).ok()).collect(),
        to_try: cap.filter(|_| !is_settled).map(|cap| cap.0),
    })
}

impl Reading {
    pub fn of(path: PathBuf) -> Self {
        Self {
            path,
            job: Job::default(),
            readings: 0,
            due: 0.0,
            has_told_intent: false,
            view: ReportView::default(),
        }
    }

    /// The file has stopped growing, and is now at `path`.
    pub fn finish(&mut self, path: PathBuf) {
        (self.path, self.readings) = (path, self.readings + 1);
    }

    fn answer(&self) -> Option<&Answer> {
        self.job.result.as_ref()?.as_ref().ok()
    }

    pub fn name(&self) -> Option<&str> {
        self.answer().map(|answer| &*answer.name)
    }

    /// What the file says of the rate and the display, once, when it has first been read.
    pub fn take_intent(&mut self) -> Option<Intent> {
        let noted = self.answer()?.noted;
        (!std::mem::replace(&mut self.has_told_intent, true)).then_some(noted)
    }

    pub fn update(&mut self, ctx: &Context, intent: Intent, is_growing: bool) {
        let now = ctx.input(|input| input.time);
        if is_growing && now >= self.due {
            // A long recording is read less often, so that reading never takes much from the game.
            let pause = 2.0 + self.answer().map_or(0, |answer| answer.frames) as f64 / 5_000.0;
            (self.readings, self.due) = (self.readings + 1, now + pause);
        }
        let path = self.path.clone();
        self.job.update(ctx, (path.clone(), self.readings, intent), || {
            move || read(&path, intent, is_growing)
        });
    }

    /// Draws from the right. Returns a cap that the person wants to try.
    pub fn buttons(
        &self,
        ui: &mut Ui,
        shared: &mut SharedState,
        can_try: bool,
        is_growing: bool,
    ) -> Option<Rate> {
        let answer = self.answer()?;
        let to_try = answer.to_try.filter(|_| can_try);
        let tried = to_try.filter(|cap| {
            let tip =
                "Lets this cap and no cap take turns while you play, and says which is smoother.";
            primary(ui, &format!("Try a cap of {cap}")).on_hover_text(tip).clicked()
        });
        if is_growing || self.job.is_running() {
            return tried;
        }
        let add = if to_try.is_some() {
            ui.button("Add to preset")
        } else {
            primary(ui, "Add to preset")
        };
        let tip =
            "Puts these figures and findings, but no frames, into the preset for a bug report.";
        if add.on_hover_text(tip).clicked() {
            shared.show_own();
            shared.preset.host.get_or_insert_with(|| shared.here.clone());
            answer.summaries.iter().for_each(|it| it.clone().add_to(&mut shared.preset.captures));
            shared.ask(Request::Remember);
            shared.notify(
                Tone::Good,
                "The recording is in the preset. “Export preset…” saves that for a bug report.",
            );
        }
        if ui.button("Save frames…").on_hover_text("Saves every frame, as CSV.").clicked() {
            match std::fs::read(&self.path) {
                Ok(bytes) => {
                    shared.ask(Request::Save { file_name: Entry::name_of(&self.path), bytes });
                }
                Err(cause) => {
                    shared.notify(Tone::Bad, format!("The recording cannot be read: {cause}"));
                }
            }
        }
        tried
    }

    pub fn show(&mut self, ui: &mut Ui, is_growing: bool) {
        match &self.job.result {
            Some(Ok(answer)) => {
                answer
                    .warnings
                    .iter()
                    .for_each(|warning| banner(ui, Tone::Caution, warning, |_| {}));
                self.view.show(ui, &answer.report, |_, _| {});
            }
            // A file that has just begun holds no frame yet.
            _ if is_growing => {}
            Some(Err(why)) if !self.job.is_running() => {
                empty_state(ui, "This recording cannot be read", why, |_| {});
            }
            _ => empty_state(ui, "Reading the frames", "A million take a few seconds.", |_| {}),
        }
    }
}
