//! One capture: why it stutters, its figures and plots, and a machine beside it.

use std::sync::Arc;

use eframe::egui::{Button, Ui};

use super::files::{Files, THIS_MACHINE};
use crate::base::text::one_line;
use crate::game::capture::{self, Capture, Format, Range, Selection};
use crate::game::verdict::Outcome;
use crate::preset::compare::{Beside, Entry};
use crate::preset::file::Preset;
use crate::ui::gui::game_result::{Judged, Playing};
use crate::ui::gui::job::Job;
use crate::ui::gui::report::ReportView;
use crate::ui::gui::shared::{Request, SharedState};
use crate::ui::gui::widgets::{
    caption, choice, empty_state, field, header, parsed_field, segmented,
};

/// A drop-down list is no way to pick from more.
const MOST_STREAMS: usize = 200;

/// What tells one benchmark from another: its file on the page, and its date.
type BenchmarkId = (Option<u64>, Option<String>);

#[derive(Default)]
pub struct CaptureView {
    /// The file that the report is about.
    file: u64,
    report: Job<(Selection, BenchmarkId), Result<Judged, String>>,
    /// The preset to set the game beside. With none, it is this machine's own run.
    machine: Option<u64>,
    view: ReportView,
}

impl CaptureView {
    pub fn is_working(&self) -> bool {
        self.report.is_running()
    }

    pub fn controls(&mut self, ui: &mut Ui, files: &mut Files, id: u64, shared: &SharedState) {
        let Some(entry) = files.get(id).map(|file| Arc::clone(&file.entry)) else { return };
        let is_plain = entry.capture().is_some_and(|capture| capture.format == Format::Plain);
        if is_plain && files.get(id).is_some_and(|file| file.path.is_some()) {
            let tip = "Reads the file again with another column, or in another unit.";
            let button = ui.vertical_centered_justified(|ui| ui.button("Column and unit…")).inner;
            if button.on_hover_text(tip).clicked() {
                files.question(id);
            }
        }
        let (Some(capture), Some(selection)) = (entry.capture(), files.selection(id)) else {
            return;
        };
        if capture.streams.len() > 1 {
            let named =
                capture.streams.iter().take(MOST_STREAMS).zip(1..).map(|(stream, number)| {
                    let detail = stream
                        .detail
                        .clone()
                        .unwrap_or_else(|| format!("{} frames", stream.frames.intervals().len()));
                    (
                        one_line(&format!("{number}. {}, {detail}", stream.name())),
                        one_line(&stream.label()),
                    )
                });
            let named: Vec<_> = named.collect();
            let options: Vec<_> =
                named.iter().enumerate().map(|(at, (name, tip))| (at, &**name, &**tip)).collect();
            let tip =
                "A log holds the frames of every program that drew. The game is picked first.";
            if field(ui, "Stream", tip, |ui| choice(ui, "Stream", &mut selection.stream, &options))
            {
                *selection = Selection { stream: selection.stream, ..Selection::default() };
            }
        }
        if !capture.streams[selection.stream].frames.displayed().is_empty() {
            let options = [
                (
                    capture::Series::Presented,
                    "Presented",
                    "As the game handed its frames over, dropped ones too.",
                ),
                (capture::Series::Displayed, "Displayed", "As the frames reached the screen."),
            ];
            let tip = "Which of the log's two kinds of frame time is shown.";
            field(ui, "Intervals", tip, |ui| segmented(ui, &mut selection.series, &options));
        }
        if capture.sampling.is_some() {
            return;
        }
        let tip =
            "The seconds that count, such as 10s..60s. You can also drag across the timeline.";
        field(ui, "Range", tip, |ui| {
            parsed_field(
                ui,
                "Range",
                &mut selection.range,
                |range| range.typed(),
                str::parse,
                |ui, range| {
                    let whole = ui.add_enabled(*range != Range::default(), Button::new("Whole"));
                    whole
                        .on_hover_text("Goes back to all of the stream.")
                        .clicked()
                        .then(|| *range = Range::default())
                        .is_some()
                },
            )
        });

        let runs = files.all.iter().filter(|file| file.entry.measurements().is_some());
        let own = shared.own().measurements.as_ref().map(|_| (None, THIS_MACHINE.to_owned()));
        let machines: Vec<_> =
            own.into_iter().chain(runs.map(|f| (Some(f.id), one_line(&f.entry.name)))).collect();
        if !machines.iter().any(|machine| machine.0 == self.machine) {
            self.machine = machines.first().and_then(|machine| machine.0);
        }
        if machines.len() > 1 {
            let options: Vec<_> = machines.iter().map(|(id, name)| (*id, &**name, "")).collect();
            let tip = "The benchmark that the game is compared with.";
            field(ui, "Beside", tip, |ui| choice(ui, "Beside", &mut self.machine, &options));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, files: &mut Files, id: u64, shared: &mut SharedState) {
        let Some(at) = files.all.iter().position(|file| file.id == id) else { return };
        let (entry, selection) = (Arc::clone(&files.all[at].entry), files.judged(&files.all[at]));
        let Some(capture) = entry.capture() else { return };
        if self.file != id {
            *self = Self { file: id, machine: self.machine, ..Self::default() };
        }
        let opened = self.machine.and_then(|id| files.get(id)).and_then(|file| file.entry.preset());
        let machine = opened.unwrap_or(shared.own());
        let recorded =
            machine.measurements.as_ref().map(|run| run.recorded.clone().unwrap_or_default());
        self.report.update(ui.ctx(), (selection, (self.machine, recorded)), || {
            let (entry, machine) = (Arc::clone(&entry), machine.clone());
            move || analyse(&entry, selection, &machine)
        });
        let working = self.is_working();
        header(ui, &entry.name, |ui| {
            if let Some(Ok(judged)) = self.report.result.as_ref().filter(|_| !working) {
                judged.buttons(ui, shared, |ui, shared| {
                    play(ui, &entry.name, capture, selection, shared);
                });
            }
            if working {
                caption(ui, "Working…");
            }
        });
        match &self.report.result {
            None => empty_state(
                ui,
                "Analysing the frames",
                "Millions of them take a few seconds.",
                |_| {},
            ),
            Some(Err(why)) => {
                empty_state(ui, "No frames to show", &format!("The reason is that {why}."), |_| {});
            }
            Some(Ok(judged)) => {
                if let Some(range) = judged.show(ui, &mut self.view, shared) {
                    files.all[at].selection.range = range;
                    ui.ctx().request_repaint();
                }
            }
        }
    }
}

/// The chosen frames' result, beside the `machine` if that was measured.
fn analyse(entry: &Entry, selection: Selection, machine: &Preset) -> Result<Judged, String> {
    let capture = entry.capture().ok_or("this is no capture")?;
    let beside = Beside::of(entry, selection, machine).ok();
    let outcome = Outcome::of(capture, selection)?;
    Ok(Judged::of(capture, &outcome, &entry.name, beside.as_ref(), Playing::No))
}

fn play(
    ui: &mut Ui,
    name: &str,
    capture: &Capture,
    selection: Selection,
    shared: &mut SharedState,
) {
    let button = ui.add_enabled(capture.sampling.is_none(), Button::new("Play on the Live page"));
    if button.on_hover_text("Moves an object at these frame times.").clicked()
        && let Ok(excerpt) = capture.excerpt(selection)
    {
        shared.ask(Request::Play { name: name.to_owned(), intervals: excerpt.intervals().into() });
    }
}
