//! What a recording says, read on another thread and read again while it grows.

use std::path::{Path, PathBuf};

use eframe::egui::{Context, Ui};

use crate::base::text::with_causes;
use crate::game::capture::{Capture, Intent, Progress, Range, Selection};
use crate::game::record::RecordingsFolder;
use crate::game::verdict::{Outcome, Verdict};
use crate::preset::compare::{Contents, Entry};
use crate::ui::gui::game_result::{Judged, Playing};
use crate::ui::gui::job::Job;
use crate::ui::gui::report::ReportView;
use crate::ui::gui::shared::{Request, SharedState};
use crate::ui::gui::widgets::{Tone, banner, empty_state};

pub struct Reading {
    pub path: PathBuf,
    job: Job<(PathBuf, u64, Selection), Result<Answer, String>>,
    /// How often the file has been read, and when that is next due, in the window's seconds.
    readings: u64,
    due: f64,
    has_told_intent: bool,
    /// The stretch that a person dragged out of the timeline.
    range: Range,
    view: ReportView,
}

struct Answer {
    judged: Judged,
    frames: u64,
    /// The rate and the display that the file names.
    noted: Intent,
    warnings: Vec<String>,
}

fn judge(path: &Path, selection: Selection) -> Result<(Box<Capture>, Outcome), String> {
    let entry = Entry::open(path, &Progress::default()).map_err(with_causes)?;
    let Contents::Capture(capture) = entry.contents else {
        return Err("this is a preset, not a recording".to_owned());
    };
    let outcome = Outcome::of(&capture, selection)?;
    Ok((capture, outcome))
}

fn read(
    path: &Path,
    folder: Option<RecordingsFolder>,
    selection: Selection,
    playing: Playing,
) -> Result<Answer, String> {
    let (mut capture, outcome) = judge(path, selection)?;
    if let Some((notes, launch)) =
        capture.recording.as_mut().zip(folder.and_then(|it| it.launch_of(path)))
    {
        notes.launch = launch;
    }
    Ok(Answer {
        judged: Judged::of(&capture, &outcome, &Entry::name_of(path), None, playing),
        frames: outcome.streams.iter().map(|stream| stream.figures.frames).sum(),
        noted: capture.recording.as_ref().map(|notes| notes.intent).unwrap_or_default(),
        warnings: if playing == Playing::No { capture.warnings } else { Vec::new() },
    })
}

/// A recording's result in a few words, for the list. It is empty if the file cannot be read.
pub fn in_brief(path: &Path) -> String {
    let Ok((_, outcome)) = judge(path, Selection::default()) else { return String::new() };
    let (step, judged) = (outcome.next_step(), &outcome.best().judgement);
    let fps = judged.play.as_ref().and_then(|play| play.average_fps).unwrap_or(0.0);
    match (judged.pacing, step.cap.filter(|_| step.is_proven), judged.hitches.count) {
        (_, Some(cap), _) => format!("best capped at {cap}"),
        (Verdict::Unknown, ..) => "no verdict".to_owned(),
        (Verdict::Good, ..) => format!("smooth, {fps:.0} fps"),
        (_, _, 1) if judged.hitches.are_poor() => "1 hitch".to_owned(),
        (_, _, count) if judged.hitches.are_poor() => format!("{count} hitches"),
        _ => format!("poor, {fps:.0} fps"),
    }
}

impl Reading {
    pub fn of(path: PathBuf) -> Self {
        Self {
            path,
            job: Job::default(),
            readings: 0,
            due: 0.0,
            has_told_intent: false,
            range: Range::default(),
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
        self.answer().map(|answer| &*answer.judged.name)
    }

    /// What the file says of the rate and the display, once, when it has first been read.
    pub fn take_intent(&mut self) -> Option<Intent> {
        let noted = self.answer()?.noted;
        (!std::mem::replace(&mut self.has_told_intent, true)).then_some(noted)
    }

    pub fn update(
        &mut self,
        ctx: &Context,
        intent: Intent,
        playing: Playing,
        shared: &SharedState,
    ) {
        let now = ctx.input(|input| input.time);
        if playing != Playing::No && now >= self.due {
            // A long recording is read less often, so that reading never takes much from the game.
            let pause = 2.0 + self.answer().map_or(0, |answer| answer.frames) as f64 / 5_000.0;
            (self.readings, self.due) = (self.readings + 1, now + pause);
        }
        let path = self.path.clone();
        let selection = Selection { intent, range: self.range, ..Selection::default() };
        self.job.update(ctx, (path.clone(), self.readings, selection), || {
            let folder = shared.store.as_ref().map(|store| RecordingsFolder::of(store.folder()));
            move || read(&path, folder, selection, playing)
        });
    }

    /// The buttons beside the title, from the right.
    pub fn buttons(&self, ui: &mut Ui, shared: &mut SharedState) {
        let Some(answer) = self.answer().filter(|_| !self.job.is_running()) else { return };
        answer.judged.buttons(ui, shared, |ui, shared| {
            let tip = "Puts it on the Compare page, beside any other recording that you add";
            if ui.button("Add to Compare").on_hover_text(tip).clicked() {
                shared.ask(Request::Compare(self.path.clone()));
            }
            if ui.button("Save every frame…").on_hover_text("The whole recording, as CSV").clicked()
            {
                match std::fs::read(&self.path) {
                    Ok(bytes) => {
                        shared.ask(Request::Save { file_name: Entry::name_of(&self.path), bytes });
                    }
                    Err(cause) => {
                        shared.notify(Tone::Bad, format!("The recording cannot be read: {cause}"));
                    }
                }
            }
        });
    }

    pub fn show(&mut self, ui: &mut Ui, playing: Playing, shared: &mut SharedState) {
        if self.range != Range::default() {
            banner(
                ui,
                Tone::Info,
                &format!("Only the stretch from {} is judged.", self.range),
                |ui| {
                    if ui.button("Judge all of it").clicked() {
                        self.range = Range::default();
                        ui.ctx().request_repaint();
                    }
                },
            );
        }
        match &self.job.result {
            Some(Ok(answer)) => {
                answer
                    .warnings
                    .iter()
                    .for_each(|warning| banner(ui, Tone::Caution, warning, |_| {}));
                if let Some(range) = answer.judged.show(ui, &mut self.view, shared) {
                    self.range = range;
                    ui.ctx().request_repaint();
                }
            }
            // A file that has just begun holds no frame yet.
            _ if playing != Playing::No => {}
            Some(Err(why)) if !self.job.is_running() => {
                empty_state(ui, "This recording cannot be read", why, |_| {});
            }
            _ => empty_state(ui, "Reading the frames", "A million take a few seconds.", |_| {}),
        }
    }
}
