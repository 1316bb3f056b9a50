//! All the files at once: what differs, and whether by more than the noise.

use std::sync::Arc;

use eframe::egui::{Align, RichText, Ui};

use super::charts::{self, Curve, HEIGHT};
use super::files::{Files, colour};
use super::job::Job;
use super::table::{Cell, table};
use super::{header, preset};
use crate::capture::Selection;
use crate::compare::{Change, Comparison, Fact, Figure, Options, Reading, Side};
use crate::gui::shared::SharedState;
use crate::gui::theme::{GAP, palette};
use crate::gui::widgets::{
    DASH, Series, Tone, banner, caption, card, choice, columns, field, findings, heading,
    histogram, legend, parsed_field, plot_card, segmented,
};
use crate::stats::sorted;
use crate::text::one_line;
use crate::time::{Nanos, format_duration, parse_duration};

/// The page stays quick however many rows the files have. `compare --json` has them all.
const MOST_ROWS: usize = 200;

#[derive(Default)]
pub struct SideBySide {
    options: Options,
    comparison: Job<(Vec<(u64, Selection)>, Options), Comparison>,
    log_counts: bool,
    /// Whether rows that do not differ are listed too.
    everything: bool,
}

impl SideBySide {
    pub fn is_working(&self) -> bool {
        self.comparison.is_running()
    }

    pub fn controls(&mut self, ui: &mut Ui, files: &Files) {
        if files.all.len() < 2 {
            return;
        }
        let rows = || {
            files
                .all
                .iter()
                .filter_map(|file| file.entry.measurements())
                .flat_map(|run| &run.pacing)
        };
        let options = &mut self.options;
        let tip = "The measured method that stands for each preset.";
        pick(
            ui,
            ["Method", tip, "Each preset's own"],
            &mut options.method,
            rows().map(|row| row.method.clone()),
        );
        let tip = "The measured frame rate at which the presets are compared; by itself, one that all have measured.";
        pick(ui, ["Rate", tip, "Automatic"], &mut options.fps, rows().map(|row| row.target_fps));
        if rows().any(|row| row.load_threads > 0) {
            let conditions = [
                (false, "Idle", "With nothing else running."),
                (true, "Loaded", "With the cores kept busy."),
            ];
            let tip = "What else the machines were doing.";
            field(ui, "Condition", tip, |ui| segmented(ui, &mut options.loaded, &conditions));
        } else {
            options.loaded = false;
        }
        let used =
            self.comparison.result.as_ref().map(|done| (done.tolerance_us * 1e3).round() as Nanos);
        if let Some(mut tolerance) = options.tolerance.or(used) {
            let show = |nanos: &Nanos| format_duration(*nanos as f64);
            let edit = |ui: &mut Ui| {
                parsed_field(ui, "Tolerance", &mut tolerance, show, parse_duration, |_, _| false)
            };
            if field(ui, "Tolerance", "How near its target a frame counts as on time.", edit) {
                options.tolerance = Some(tolerance);
            }
        }
        charts::log_toggle(ui, &mut self.log_counts);
        ui.checkbox(&mut self.everything, "List what is the same")
            .on_hover_text("Otherwise only differences are listed.");
    }

    pub fn show(&mut self, ui: &mut Ui, files: &Files, shared: &mut SharedState) {
        if files.all.len() < 2 {
            return;
        }
        let key = (
            files.all.iter().map(|file| (file.id, file.selection)).collect(),
            self.options.clone(),
        );
        self.comparison.update(ui.ctx(), key, || {
            let held: Vec<_> =
                files.all.iter().map(|file| (Arc::clone(&file.entry), file.selection)).collect();
            let options = self.options.clone();
            move || {
                let entries: Vec<_> =
                    held.iter().map(|(entry, selection)| (&**entry, *selection)).collect();
                Comparison::of(&entries, &options, 12)
            }
        });
        header(ui, "Side by side", |ui| {
            if self.is_working() {
                caption(ui, "Working…");
            }
        });
        let Some(comparison) = &self.comparison.result else { return };
        let sides = &comparison.sides[..];
        banner(ui, Tone::Info, &one_line(&comparison.verdict), |_| {});
        card(ui, |ui| figures(ui, comparison));
        let drawn: Vec<_> =
            sides.iter().enumerate().filter(|(_, side)| side.histogram.is_some()).collect();
        // Colours repeat after four sides, so each four get plots of their own.
        for group in drawn.chunk_by(|a, b| a.0 / 4 == b.0 / 4) {
            ui.push_id(group[0].0, |ui| self.plots(ui, group, comparison));
        }
        self.facts(ui, "Machines", sides, &comparison.host);
        self.facts(ui, "Settings", sides, &comparison.settings);
        self.methods(ui, comparison);
        for (side, file) in
            sides.iter().zip(&files.all).filter(|(side, file)| side.name == file.entry.name)
        {
            if file.entry.preset().is_some() || !side.findings.is_empty() {
                card(ui, |ui| {
                    heading(ui, &label(side));
                    if let Some(held) = file.entry.preset() {
                        ui.horizontal_wrapped(|ui| preset::actions(ui, &side.letter, held, shared));
                    }
                    findings(ui, &side.findings);
                });
            }
        }
    }

    fn plots(&self, ui: &mut Ui, group: &[(usize, &Side)], comparison: &Comparison) {
        columns::<2>(ui, |column, ui| {
            let named = |&(at, side): &(usize, &Side)| (colour(ui, at), side.letter.clone());
            let key: Vec<_> = group.iter().map(named).collect();
            let sides = || group.iter().map(|side| side.1).zip(&key);
            if column == 0 {
                let tip = "How far frames were from their target; the band is on time.";
                plot_card(ui, "Errors", tip, |ui| {
                    let series = sides().filter_map(|(side, (colour, name))| {
                        Some(Series {
                            name,
                            colour: *colour,
                            bins: side.histogram.clone()?,
                            p99: None,
                        })
                    });
                    let series: Vec<Series> = series.collect();
                    let off = |one: &Series| match one.bins.below + one.bins.above {
                        0 => (one.colour, one.name.to_owned()),
                        count => (one.colour, format!("{} ({count} off the plot)", one.name)),
                    };
                    legend(ui, &series.iter().map(off).collect::<Vec<_>>());
                    let tolerance = (comparison.tolerance_us * 1e3) as Nanos;
                    histogram(
                        ui,
                        "compared errors",
                        HEIGHT,
                        &series,
                        0,
                        tolerance,
                        self.log_counts,
                    );
                });
            } else {
                let tip = "The error that each share of the frames stays within. Lower is better.";
                plot_card(ui, "Percentiles of the error", tip, |ui| {
                    legend(ui, &key);
                    let curves = sides().map(|(side, (colour, name))| Curve {
                        name,
                        colour: *colour,
                        frames: side.frames,
                        points: &side.error_curve,
                    });
                    charts::percentiles(
                        ui,
                        "compared percentiles",
                        &curves.collect::<Vec<_>>(),
                        true,
                    );
                });
            }
        });
    }

    fn facts(&self, ui: &mut Ui, title: &str, sides: &[Side], facts: &[Fact]) {
        if !facts.iter().any(|fact| fact.is_shared() || self.everything) {
            return;
        }
        let row = |fact: &Fact| {
            let ink = if fact.differs { palette(ui).strong } else { palette(ui).weak };
            let cell = |value: &Option<String>| {
                Cell::new(value.as_deref().unwrap_or(DASH)).styled(|text| text.color(ink))
            };
            [Cell::new(&fact.label)].into_iter().chain(fact.values.iter().map(cell)).collect()
        };
        let rows = facts
            .iter()
            .filter(|fact| fact.differs || self.everything)
            .take(MOST_ROWS)
            .map(row)
            .collect();
        let title =
            if self.everything { title.to_owned() } else { format!("{title}: what differs") };
        listing(ui, &title, "Nothing that the files say differs.", sides, Align::Min, rows);
    }

    fn methods(&self, ui: &mut Ui, comparison: &Comparison) {
        if comparison.methods.is_empty() {
            return;
        }
        let all = comparison
            .methods
            .iter()
            .flat_map(|row| row.figures.iter().map(move |figure| (row, figure)));
        let rows = all.filter(|(_, figure)| figure.differs() || self.everything).take(MOST_ROWS);
        let rows = rows.map(|(row, figure)| {
            figure_row(ui, &format!("{}: {}", row.label(), figure.quantity.label()), figure)
        });
        let none = "No method that the presets share differs beyond the noise.";
        let rows = rows.collect();
        listing(ui, "Method by method", none, &comparison.sides, Align::Max, rows);
    }
}

/// A choice among the values that the presets have measured, or none of them.
fn pick<T: Ord + Clone + ToString>(
    ui: &mut Ui,
    [name, tip, none]: [&str; 3],
    value: &mut Option<T>,
    measured: impl Iterator<Item = T>,
) {
    let mut measured = sorted(measured);
    measured.dedup();
    value.take_if(|value| !measured.contains(value));
    if measured.len() > 1 {
        let labels: Vec<String> =
            measured.iter().map(|value| one_line(&value.to_string())).collect();
        let known =
            measured.into_iter().zip(&labels).map(|(value, label)| (Some(value), &**label, ""));
        let options: Vec<_> = [(None, none, "")].into_iter().chain(known).collect();
        field(ui, name, tip, |ui| choice(ui, name, value, &options));
    }
}

fn label(side: &Side) -> String {
    one_line(&format!("{}  {}", side.letter, side.name))
}

/// A table with a column for each side.
fn by_side(ui: &mut Ui, sides: &[Side], align: Align, mut rows: Vec<Vec<Cell>>) {
    let head = |(at, side): (usize, &Side)| {
        Cell::new(&side.letter).styled(|text| text.color(colour(ui, at))).tip(label(side))
    };
    rows.insert(0, [Cell::new("")].into_iter().chain(sides.iter().enumerate().map(head)).collect());
    let labels = if align == Align::Min { 0.22 } else { 1.6 / (sides.len() as f32 + 1.6) };
    table(ui, labels, align, rows);
}

fn listing(
    ui: &mut Ui,
    title: &str,
    none: &str,
    sides: &[Side],
    align: Align,
    rows: Vec<Vec<Cell>>,
) {
    card(ui, |ui| {
        heading(ui, title);
        if rows.is_empty() { drop(ui.label(none)) } else { by_side(ui, sides, align, rows) }
    });
}

fn figure_row(ui: &Ui, label: &str, figure: &Figure) -> Vec<Cell> {
    let (palette, quantity) = (palette(ui), figure.quantity);
    let cell = |reading: Reading| {
        let (ink, meaning) = match reading.change {
            Change::Baseline => (palette.strong, "The others are compared with this."),
            Change::Untested => (palette.text, "Not tested against the noise."),
            Change::WithinNoise => (palette.text, "The difference is within the noise."),
            Change::Higher => (palette.caution, "Higher, by more than the noise."),
            Change::Lower => (palette.caution, "Lower, by more than the noise."),
        };
        let range = reading.interval.map(|ends| ends.map(|end| quantity.show(end)));
        let range = range.map(|[low, high]| format!(" It probably lies between {low} and {high}."));
        let text = Cell::new(&reading.marked(quantity)).styled(|text| text.monospace().color(ink));
        text.tip(format!("{meaning}{}", range.unwrap_or_default()))
    };
    let cells = figure.values.iter().map(|reading| reading.map_or_else(|| Cell::new(DASH), cell));
    [Cell::new(label).tip(quantity.meaning())].into_iter().chain(cells).collect()
}

fn figures(ui: &mut Ui, comparison: &Comparison) {
    ui.spacing_mut().item_spacing.y = GAP / 2.0;
    for (at, side) in comparison.sides.iter().enumerate() {
        ui.horizontal_top(|ui| {
            ui.label(RichText::new(&side.letter).monospace().size(14.0).color(colour(ui, at)));
            ui.vertical(|ui| ui.label(one_line(&format!("{}: {}", side.name, side.shows))));
        });
    }
    if !comparison.figures.is_empty() {
        let rows =
            comparison.figures.iter().map(|figure| figure_row(ui, figure.quantity.label(), figure));
        let rows = rows.collect();
        by_side(ui, &comparison.sides, Align::Max, rows);
        caption(ui, &comparison.key());
    }
    for caution in &comparison.cautions {
        ui.label(RichText::new(one_line(caution)).small().color(palette(ui).caution));
    }
}
