//! Many presets at once: the default to ship, and one reporter among the rest.

use std::sync::Arc;

use eframe::egui::{TextEdit, Ui};

use crate::base::text::with_causes;
use crate::machine::ranking::Goal;
use crate::preset::benchmark;
use crate::preset::fleet::{Question, Source, Summary};
use crate::report::export::Target;
use crate::report::summary::{every_cell, report};
use crate::report::{Anchor, Report, draw};
use crate::ui::gui::job::Job;
use crate::ui::gui::report::{Event, Fold, ReportView};
use crate::ui::gui::shared::{Request, SharedState};
use crate::ui::gui::theme::GAP;
use crate::ui::gui::widgets::{
    Tone, caption, choice, empty_state, field, goal_field, header, shortened, term,
};

/// A longer list of reporters is narrowed by typing.
const MOST_LISTED: usize = 30;

#[derive(Default)]
pub struct SummaryView {
    sources: Arc<Vec<Source>>,
    question: Question,
    /// It is asked by the number of sources, which only grows.
    summary: Job<(usize, Question), Arc<Summary>>,
    /// The file of the reporter on show.
    chosen: Option<String>,
    search: String,
    /// Whether a reply keeps the reporter's rate, whatever their display.
    fixed_rate: bool,
    /// The report, after what it was made from.
    made: Option<(Arc<Summary>, Option<String>, Report)>,
    view: ReportView,
}

impl SummaryView {
    /// Adds those that are not here already.
    pub fn add(&mut self, sources: Vec<Source>) {
        let all = Arc::make_mut(&mut self.sources);
        let held: std::collections::HashSet<_> =
            all.iter().filter_map(|source| source.path().map(ToOwned::to_owned)).collect();
        all.extend(
            sources.into_iter().filter(|new| new.path().is_none_or(|path| !held.contains(path))),
        );
        (self.view.unfolded, self.view.row_button) = (Some(Fold::Evidence), Some("Choose"));
    }

    #[cfg(test)]
    pub fn is_working(&self) -> bool {
        self.summary.is_running()
    }

    pub fn controls(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        let Some((summary, _, report)) = &self.made else { return };
        let labels: Vec<String> = summary
            .rates
            .iter()
            .map(|(rate, machines)| format!("{} fps ({machines})", rate.rounded()))
            .collect();
        let rates: Vec<_> = summary
            .rates
            .iter()
            .zip(&labels)
            .map(|(rate, label)| (Some(rate.0), &**label, ""))
            .collect();
        let (mut fps, tip) = (
            self.question.fps.or(summary.fps),
            "The rate that your program runs at. In brackets: the machines that measured it.",
        );
        if field(ui, "Frame rate", tip, |ui| choice(ui, "Frame rate", &mut fps, &rates)) {
            self.question.fps = fps;
        }
        goal_field(ui, &mut self.question.goal);
        field(ui, "Reporter", "Choose one, to see where they stand and to answer them.", |ui| {
            if summary.reporters.len() > MOST_LISTED {
                let search =
                    TextEdit::singleline(&mut self.search).hint_text("Part of a file's name");
                ui.add(search.desired_width(f32::INFINITY)).accessible_name("Find a reporter");
            }
            let (search, files) =
                (self.search.to_lowercase(), summary.reporters.iter().map(|one| &one.file));
            let found = files.filter(|&file| {
                Some(file) != self.chosen.as_ref() && file.to_lowercase().contains(&search)
            });
            let listed: Vec<_> = self
                .chosen
                .iter()
                .chain(found.take(MOST_LISTED))
                .map(|file| (Some(file.clone()), shortened(file, 40)))
                .collect();
            let listed = listed.iter().map(|(file, label)| (file.clone(), &**label, ""));
            let options: Vec<_> = [(None, "Nobody", "")].into_iter().chain(listed).collect();
            choice(ui, "Reporter", &mut self.chosen, &options);
        });
        ui.add_space(GAP);
        term(
            ui,
            "Share this summary",
            "The same report as on this page. The CSV has every machine.",
        );
        ui.vertical_centered_justified(|ui| {
            if ui.button("Copy as Markdown").clicked() {
                ui.ctx().copy_text(draw::markdown(report));
                shared.notify(Tone::Good, "The summary was copied.");
            }
            let html = ui.button("Save as HTML…").clicked().then(|| ("html", draw::html(report)));
            let csv = ui
                .button("Save the table as CSV…")
                .clicked()
                .then(|| ("csv", draw::csv(&every_cell(summary))));
            if let Some((ending, text)) = html.or(csv) {
                shared.ask(Request::Save {
                    file_name: format!("tickscope-summary.{ending}"),
                    bytes: text.into_bytes(),
                });
            }
        });
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        let (sources, question) = (Arc::clone(&self.sources), self.question);
        self.summary.update(ui.ctx(), (sources.len(), question), || {
            move || Arc::new(Summary::of(&sources, question))
        });
        let Some(summary) = &self.summary.result else {
            return empty_state(
                ui,
                "Reading the presets",
                &format!("There are {} files.", self.sources.len()),
                |_| {},
            );
        };
        if self
            .made
            .as_ref()
            .is_none_or(|made| !Arc::ptr_eq(&made.0, summary) || made.1 != self.chosen)
        {
            let chosen =
                summary.reporters.iter().find(|one| Some(&one.file) == self.chosen.as_ref());
            self.made = Some((Arc::clone(summary), self.chosen.clone(), report(summary, chosen)));
            // The controls have been drawn already.
            ui.ctx().request_repaint();
        }
        let Some((_, _, report)) = &self.made else { return };
        header(ui, &report.title, |ui| {
            if self.summary.is_running() {
                caption(ui, "Working…");
            }
        });
        let top = ui.min_rect();
        let event = self.view.show(ui, report, |ui, section| {
            if let Anchor::File(at) = section.anchor {
                ui.horizontal_wrapped(|ui| {
                    answer(ui, &self.sources[at], question.goal, &mut self.fixed_rate, shared);
                });
            }
        });
        if let Some(Event::Row(file)) = event {
            self.chosen = Some(file);
            ui.scroll_to_rect(top, None);
        }
    }
}

/// The buttons under the reporter on show.
fn answer(
    ui: &mut Ui,
    source: &Source,
    goal: Goal,
    fixed_rate: &mut bool,
    shared: &mut SharedState,
) {
    let replies = ui
        .button("Copy a reply")
        .on_hover_text("A few lines of Markdown for their thread.")
        .clicked();
    let opens = ui.button("Open their preset").clicked();
    ui.checkbox(fixed_rate, "My program must keep its exact rate")
        .on_hover_text("An emulator must. The reply then stays within 0.5% of that rate.");
    let mut preset = match (replies || opens).then(|| source.open()) {
        Some(Ok(preset)) => Arc::unwrap_or_clone(preset),
        Some(Err(error)) => return shared.notify(Tone::Bad, with_causes(error)),
        None => return,
    };
    if opens {
        return shared.ask(Request::Show(Box::new(preset)));
    }
    // The reply is ranked as the summary is, so that the two agree.
    let settings = &mut preset.settings;
    (settings.goal, settings.tolerance_us) = (Some(goal.id().to_owned()), None);
    settings.fixed_rate |= *fixed_rate;
    benchmark::rank(&mut preset);
    if let Ok(reply) = Target::REPLY.export(&preset) {
        ui.ctx().copy_text(reply.text);
        shared.notify(Tone::Good, "The reply was copied. Paste it into their thread.");
    }
}
