//! One capture: why it stutters, its figures and plots, and a machine beside it.

use std::sync::Arc;

use eframe::egui::{Align, Button, Color32, RichText, Ui};

use super::charts::{self, Curve, HEIGHT};
use super::files::{self, Files};
use super::job::Job;
use super::table::{Cell, table};
use super::{THIS_MACHINE, header};
use crate::advice::capture::Analysis;
use crate::capture::{self, Capture, Range, Selection};
use crate::compare::{Beside, Entry};
use crate::frames::{Distribution, Lows, Timeline};
use crate::gui::shared::{Request, SharedState};
use crate::gui::theme::palette;
use crate::gui::widgets::{
    DASH, Series, Tone, badge, banner, caption, card, choice, columns, empty_state, facts, field,
    figure, findings, heading, histogram, legend, parsed_field, plot_card, primary, segmented,
};
use crate::preset::Preset;
use crate::text::one_line;
use crate::time::format_duration;

/// A drop-down list is no way to pick from more.
const MOST_STREAMS: usize = 200;

/// What tells one benchmark from another: its file on the page, and its date.
type BenchmarkId = (Option<u64>, Option<String>);

#[derive(Default)]
pub struct CaptureView {
    /// The file that the jobs are about.
    file: u64,
    report: Job<Selection, Result<(Analysis, Distribution), String>>,
    timeline: Job<(Selection, usize), Option<Timeline>>,
    beside: Job<(Selection, BenchmarkId), Result<Beside, String>>,
    /// The preset to set the game beside. With none, it is this machine's own run.
    machine: Option<u64>,
    /// Where a drag on the timeline began, in seconds.
    anchor: Option<f64>,
    log_counts: bool,
}

impl CaptureView {
    pub fn is_working(&self) -> bool {
        self.report.is_running() || self.timeline.is_running() || self.beside.is_running()
    }

    pub fn controls(&mut self, ui: &mut Ui, files: &mut Files, id: u64, shared: &SharedState) {
        let Some(entry) = files.get(id).map(|file| Arc::clone(&file.entry)) else { return };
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
        charts::log_toggle(ui, &mut self.log_counts);
        let runs = files.all.iter().filter(|file| file.entry.measurements().is_some());
        let own = shared.own().measurements.as_ref().map(|_| (None, THIS_MACHINE.to_owned()));
        let machines: Vec<_> =
            own.into_iter().chain(runs.map(|f| (Some(f.id), one_line(&f.entry.name)))).collect();
        if !machines.iter().any(|machine| machine.0 == self.machine) {
            self.machine = machines.first().and_then(|machine| machine.0);
        }
        if machines.len() > 1 {
            let options: Vec<_> = machines.iter().map(|(id, name)| (*id, &**name, "")).collect();
            let tip = "The benchmark that the game is set beside.";
            field(ui, "Beside", tip, |ui| choice(ui, "Beside", &mut self.machine, &options));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, files: &mut Files, id: u64, shared: &mut SharedState) {
        let Some(at) = files.all.iter().position(|file| file.id == id) else { return };
        let (entry, selection) = (Arc::clone(&files.all[at].entry), files.all[at].selection);
        let Some(capture) = entry.capture() else { return };
        if self.file != id {
            *self = Self {
                file: id,
                machine: self.machine,
                log_counts: self.log_counts,
                ..Self::default()
            };
        }
        self.report.update(ui.ctx(), selection, || {
            with_capture(&entry, move |capture| {
                let shape = Distribution::of(capture.excerpt(selection)?.intervals(), 24);
                Ok((Analysis::of(capture, selection)?, shape))
            })
        });
        let analysis =
            self.report.result.as_ref().and_then(|report| Some(&report.as_ref().ok()?.0));
        let working = self.is_working();
        header(ui, &entry.name, |ui| {
            let ready =
                analysis.filter(|ready| ready.selection == selection && capture.sampling.is_none());
            ui.add_enabled_ui(ready.is_some(), |ui| {
                actions(ui, &entry.name, capture, ready, shared)
            });
            if working {
                caption(ui, "Working…");
            }
        });
        let (analysis, shape) = match &self.report.result {
            None => {
                return empty_state(
                    ui,
                    "Analysing the frames",
                    "Millions of them take a few seconds.",
                    |_| {},
                );
            }
            Some(Err(why)) => {
                return empty_state(ui, "No frames to show", &format!("Here, {why}."), |_| {});
            }
            Some(Ok(report)) => report,
        };
        verdict(ui, capture, analysis);
        figures(ui, capture, analysis);
        if capture.sampling.is_none() {
            let colour = files::colour(ui, at);
            let tip = "Each frame's length. Where frames crowd, each column of pixels keeps its \
                       longest and its shortest.";
            plot_card(ui, "Timeline", tip, |ui| {
                let pixels = (ui.available_width() * ui.pixels_per_point()) as usize;
                self.timeline.update(ui.ctx(), (selection, pixels), || {
                    with_capture(&entry, move |capture| {
                        Some(capture.excerpt(selection).ok()?.timeline(pixels))
                    })
                });
                match self.timeline.result.as_ref().and_then(Option::as_ref) {
                    Some(timeline) => {
                        if let Some(range) =
                            charts::timeline(ui, timeline, colour, &mut self.anchor)
                        {
                            files.all[at].selection.range = range;
                            ui.ctx().request_repaint();
                        }
                    }
                    None => ui.add_space(HEIGHT - 20.0),
                }
                caption(
                    ui,
                    "Drag across a stretch to count only that, and leave out a loading screen.",
                );
            });
            distribution(ui, analysis, shape, colour, self.log_counts);
            let opened =
                self.machine.and_then(|id| files.get(id)).and_then(|file| file.entry.preset());
            self.beside(ui, &entry, selection, opened, shared);
        }
        card(ui, |ui| about(ui, capture, selection));
    }

    fn beside(
        &mut self,
        ui: &mut Ui,
        entry: &Arc<Entry>,
        selection: Selection,
        opened: Option<&Preset>,
        shared: &mut SharedState,
    ) {
        let preset = opened.unwrap_or(shared.own());
        let Some(run) = &preset.measurements else {
            let message = "Benchmark this machine to set the game beside what it can hold.";
            return shared.offer_benchmark(ui, message);
        };
        self.beside.update(ui.ctx(), (selection, (self.machine, run.recorded.clone())), || {
            let (entry, preset) = (Arc::clone(entry), preset.clone());
            move || Beside::of(&entry, selection, &preset)
        });
        let Some(beside) = &self.beside.result else { return };
        card(ui, |ui| {
            heading(
                ui,
                if opened.is_some() {
                    "Beside that preset's machine"
                } else {
                    "Beside this machine"
                },
            );
            let beside = match beside {
                Ok(beside) => beside,
                Err(why) => {
                    return drop(ui.label(format!("They cannot be compared: {}.", one_line(why))));
                }
            };
            ui.label(RichText::new(&beside.verdict).color(palette(ui).strong));
            let heads =
                Beside::COLUMNS.map(|column| Cell::head(ui, column.label()).tip(column.meaning()));
            let mut rows = vec![[Cell::new("")].into_iter().chain(heads).collect()];
            rows.extend(beside.cells().map(|(label, cells)| {
                let cells = cells.map(|cell| {
                    Cell::new(cell.as_deref().unwrap_or(DASH)).styled(RichText::monospace)
                });
                [Cell::new(label)].into_iter().chain(cells).collect()
            }));
            table(ui, 0.34, Align::Max, rows);
            let within = format_duration(beside.tolerance_us * 1e3);
            caption(
                ui,
                &format!("Measured on {}. On time is within {within}.", one_line(&beside.machine)),
            );
        });
    }
}

/// `work` as a job's own, which keeps the file alive until it is done.
fn with_capture<T, W: FnOnce(&Capture) -> T>(
    entry: &Arc<Entry>,
    work: W,
) -> impl FnOnce() -> T + use<T, W> {
    let entry = Arc::clone(entry);
    move || work(entry.capture().expect("this view shows only captures"))
}

fn actions(
    ui: &mut Ui,
    name: &str,
    capture: &Capture,
    analysis: Option<&Analysis>,
    shared: &mut SharedState,
) {
    let play = primary(ui, "Play in the preview")
        .on_hover_text("Moves an object at these frame times.")
        .clicked();
    let tip = "Puts these figures and findings, but no frames, into the preset that Share saves.";
    let add = ui.button("Add to preset").on_hover_text(tip).clicked();
    let Some(analysis) = analysis else { return };
    if play && let Ok(excerpt) = capture.excerpt(analysis.selection) {
        shared.ask(Request::Play { name: name.to_owned(), intervals: excerpt.intervals().into() });
    }
    if add && let Ok(summary) = analysis.summary(capture) {
        summary.add_to(&mut shared.preset.captures);
        let message =
            format!("The summary is now in “{}”. Save it from the Share page.", shared.preset.name);
        shared.notify(Tone::Good, message);
        ui.ctx().request_repaint();
    }
}

fn verdict(ui: &mut Ui, capture: &Capture, analysis: &Analysis) {
    if analysis.findings.is_empty() {
        let tone = if capture.sampling.is_some() { Tone::Caution } else { Tone::Neutral };
        banner(ui, tone, &analysis.verdict, |_| {});
    } else {
        card(ui, |ui| findings(ui, &analysis.findings));
    }
}

fn figures(ui: &mut Ui, capture: &Capture, analysis: &Analysis) {
    card(ui, |ui| {
        let rows = analysis.rows();
        for row in rows.as_chunks::<4>().0 {
            columns::<4>(ui, |index, ui| {
                let (name, value, meaning) = &row[index];
                let value = value.as_deref().unwrap_or(DASH);
                let (number, unit) = value.split_at(value.find([' ', '%']).unwrap_or(value.len()));
                figure(ui, name, meaning, number, unit.trim());
            });
        }
        ui.spacing_mut().interact_size.y = 18.0;
        ui.horizontal(|ui| {
            badge(ui, Tone::Neutral, if capture.simulated { "Simulated" } else { "Captured" });
            let lows = Lows::NAMES
                .into_iter()
                .zip(analysis.figures.low_1_percent.iter().flat_map(|lows| lows.rates()));
            let lows: Vec<String> =
                lows.map(|(name, fps)| format!("{name}: {fps:.1} fps")).collect();
            caption(ui, &format!("{}.", analysis.extent()));
            if !lows.is_empty() {
                caption(ui, "Lows are by percentile.")
                    .on_hover_text(format!("The 1% low by each definition\n{}", lows.join("\n")));
            }
        });
    });
}

fn distribution(
    ui: &mut Ui,
    analysis: &Analysis,
    shape: &Distribution,
    colour: Color32,
    log: bool,
) {
    let name = analysis.series;
    columns::<2>(ui, |column, ui| {
        if column == 0 {
            plot_card(ui, "Histogram", "How long the frames took. The line is the median.", |ui| {
                let series = Series { name, colour, bins: shape.histogram.clone(), p99: None };
                legend(ui, &[(colour, series.caption())]);
                let median = (analysis.figures.median_ms * 1e6) as i64;
                histogram(ui, "capture histogram", HEIGHT, &[series], median, 0, log);
            });
        } else {
            plot_card(
                ui,
                "Percentiles",
                "The frame time that each share of the frames stays within.",
                |ui| {
                    legend(ui, &[(colour, name)]);
                    let curve = Curve {
                        name,
                        colour,
                        frames: analysis.figures.frames,
                        points: &shape.curve,
                    };
                    charts::percentiles(ui, "capture percentiles", &[curve], false);
                },
            );
        }
    });
}

fn about(ui: &mut Ui, capture: &Capture, selection: Selection) {
    heading(ui, "The log");
    let mut rows =
        vec![("Source", capture.origin()), ("Stream", capture.streams[selection.stream].label())];
    rows.extend(capture.system.iter().cloned());
    rows.extend(capture.warnings.iter().map(|warning| ("Warning", warning.clone())));
    facts(ui, 90.0, &rows);
}
