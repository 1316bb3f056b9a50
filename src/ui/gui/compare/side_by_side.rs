//! All the files at once: what differs, and whether by more than the noise.

use std::sync::Arc;

use eframe::egui::Ui;

use super::files::Files;
use super::preset;
use crate::base::duration::format_duration;
use crate::base::stats::sorted;
use crate::base::text::one_line;
use crate::game::capture::Selection;
use crate::library::time::Nanos;
use crate::preset::benchmark::parse_tolerance;
use crate::preset::compare::{Comparison, Options, letter};
use crate::report::{self, Anchor, Report};
use crate::ui::gui::job::Job;
use crate::ui::gui::report::ReportView;
use crate::ui::gui::shared::SharedState;
use crate::ui::gui::widgets::{caption, choice, field, header, parsed_field, segmented};

/// The files with their chosen frames, the options, and whether everything is listed.
type Asked = (Vec<(u64, Selection)>, Options, bool);

#[derive(Default)]
pub struct SideBySide {
    options: Options,
    /// The report, and the tolerance in microseconds by which it was made.
    comparison: Job<Asked, (Report, f64)>,
    view: ReportView,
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
        let tip = "The limiter whose measurements are compared.";
        pick(
            ui,
            ["Method", tip, "Each preset's own"],
            &mut options.method,
            rows().map(|row| row.method.clone()),
        );
        let tip = "The frame rate at which the presets are compared. Automatic picks one that all have measured.";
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
        let used = self.comparison.result.as_ref().map(|done| (done.1 * 1e3).round() as Nanos);
        if let Some(mut tolerance) = options.tolerance.or(used) {
            let show = |nanos: &Nanos| format_duration(*nanos as f64);
            let edit = |ui: &mut Ui| {
                parsed_field(ui, "Tolerance", &mut tolerance, show, parse_tolerance, |_, _| false)
            };
            if field(
                ui,
                "Tolerance",
                "How far from its target a frame may be and still count as on time.",
                edit,
            ) {
                options.tolerance = Some(tolerance);
            }
        }

        ui.checkbox(&mut self.everything, "List what is the same")
            .on_hover_text("Otherwise only differences are listed.");
    }

    pub fn show(&mut self, ui: &mut Ui, files: &Files, shared: &mut SharedState) {
        if files.all.len() < 2 {
            return;
        }
        let key = (
            files.all.iter().map(|file| (file.id, files.judged(file))).collect(),
            self.options.clone(),
            self.everything,
        );
        self.comparison.update(ui.ctx(), key, || {
            let held: Vec<_> = files
                .all
                .iter()
                .map(|file| (Arc::clone(&file.entry), files.judged(file)))
                .collect();
            let (options, everything) = (self.options.clone(), self.everything);
            move || {
                let entries: Vec<_> =
                    held.iter().map(|(entry, selection)| (&**entry, *selection)).collect();
                let comparison = Comparison::of(&entries, &options, 12);
                (report::comparison::report(&comparison, everything), comparison.tolerance_us)
            }
        });
        header(ui, "Side by side", |ui| {
            if self.is_working() {
                caption(ui, "Working…");
            }
        });
        let Some((report, _)) = &self.comparison.result else { return };
        let is_current = !self.is_working();
        self.view.show(ui, report, |ui, section| {
            if let Anchor::File(at) = section.anchor
                && let Some(held) = files.all.get(at).and_then(|file| file.entry.preset())
                && is_current
            {
                ui.horizontal_wrapped(|ui| preset::actions(ui, &letter(at), held, shared));
            }
        });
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
