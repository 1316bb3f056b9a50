//! Drawing a report. A page adds its own buttons, and nothing that a report says.

mod charts;
mod events;
mod histograms;
mod picture;
mod table;
mod timelines;

use eframe::egui::{Frame, Label, Margin, RichText, Sides, Ui};

use super::theme::{BODY, GAP, HEADING, RADIUS, SMALL, TITLE, palette};
use super::widgets::{
    Tone, badge, caption, card, columns, facts, figure, legend, plot_card, prose,
};
use crate::base::finding::{Finding, Severity};
use crate::base::text::one_line;
use crate::game::capture::Range;
use crate::game::picture::Picture;
use crate::report::picture::View;
use crate::report::{self, Anchor, Block, KeyFigure, Plot, Report, Section, Series, Shape};

/// An author's notes may be very long. The Share page shows them whole.
const MOST_QUOTED_LINES: usize = 40;

/// What a person did in a report.
pub enum Event {
    /// The button of the row with this key was pressed.
    Row(String),
    /// A stretch of a timeline was dragged out.
    Range(Range),
}

/// How a page shows its report.
#[derive(Default)]
pub struct ReportView {
    /// The label of a button on each row that has a key.
    pub row_button: Option<&'static str>,
    /// Whether a person can drag a range out of a timeline.
    pub takes_range: bool,
    pub shows_detail: bool,
    log_counts: bool,
    /// In each of the stacked pictures.
    chosen: Vec<picture::Chosen>,
    event: Option<Event>,
}

impl ReportView {
    /// Draws the sections, but not the title. `extra` may add buttons at the foot of each.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        report: &Report,
        mut extra: impl FnMut(&mut Ui, &Section),
    ) -> Option<Event> {
        // The first heading is the answer.
        let answer = report.part(false).position(|section| !section.heading.is_empty());
        for (at, section) in report.part(false).enumerate() {
            let size = if Some(at) == answer { TITLE } else { HEADING };
            ui.push_id(at, |ui| self.section(ui, report, section, size, &mut extra));
        }
        if report.part(true).next().is_some() {
            let label = if self.shows_detail { "Hide the evidence" } else { "Show the evidence" };
            self.shows_detail ^= ui.button(label).clicked();
        }
        if self.shows_detail {
            for (at, section) in report.part(true).enumerate() {
                ui.push_id(("detail", at), |ui| {
                    self.section(ui, report, section, HEADING, &mut |_, _| {});
                });
            }
        }
        self.event.take()
    }

    /// Each plot has a card of its own, under the card of the rest.
    fn section(
        &mut self,
        ui: &mut Ui,
        report: &Report,
        section: &Section,
        heading_size: f32,
        extra: &mut dyn FnMut(&mut Ui, &Section),
    ) {
        let plots = section.blocks.iter().filter_map(|block| match block {
            Block::Plot(plot) => Some(plot),
            _ => None,
        });
        let plots: Vec<&Plot> = plots.collect();
        if plots.len() < section.blocks.len() {
            card(ui, |ui| {
                if !section.heading.is_empty() {
                    ui.label(prose(&section.heading, heading_size, palette(ui).strong));
                }
                let tied = report.picture().filter(|_| section.anchor == Anchor::Hitches);
                for (at, block) in section.blocks.iter().enumerate() {
                    ui.push_id(at, |ui| match (block, tied.zip(self.chosen.first_mut())) {
                        (Block::Table(_), Some((all, chosen))) => {
                            picture::hitches(ui, all, 5, chosen);
                        }
                        _ => self.block(ui, block),
                    });
                }
                extra(ui, section);
            });
        }
        let is_wide = |plot: &Plot| !matches!(plot.shape, Shape::Histograms(_) | Shape::Chart(_));
        let rows = plots.chunk_by(|a, b| !is_wide(a) && !is_wide(b)).flat_map(|run| run.chunks(2));
        for row in rows {
            match row {
                [only] => self.plot(ui, only),
                _ => columns::<2>(ui, |column, ui| self.plot(ui, row[column])),
            }
        }
    }

    fn block(&mut self, ui: &mut Ui, block: &Block) {
        match block {
            Block::Text(tone, text) => {
                let size = if *tone == report::Tone::Aside { SMALL } else { BODY };
                ui.label(prose(text, size, palette(ui).tone(*tone)));
            }
            Block::Quote(lines) => inset(ui, |ui| {
                lines
                    .iter()
                    .take(MOST_QUOTED_LINES)
                    .for_each(|line| drop(ui.label(one_line(line))));
            }),
            Block::Paste(line) => inset(ui, |ui| paste(ui, line)),
            Block::Facts(rows) => {
                let widest = rows.iter().map(|row| row.0.chars().count()).max().unwrap_or(0);
                facts(ui, (widest as f32 * 7.2 + GAP).min(190.0), rows);
            }
            Block::Figures(figures) => key_figures(ui, figures),
            Block::Findings(findings) => {
                for one in findings {
                    inset(ui, |ui| finding(ui, one));
                }
            }
            Block::Table(rows) => {
                if let Some(key) = table::show(ui, rows, self.row_button) {
                    self.event = Some(Event::Row(key));
                }
            }
            Block::Plot(_) => {}
        }
    }

    fn games(&mut self, ui: &mut Ui, series: &[Series<Picture>]) {
        let pictures = series.iter().map(|one| &one.data);
        let entries = report::picture::legend(pictures.clone()).into_iter();
        legend(ui, &entries.map(|(ink, name)| (palette(ui).ink(ink), name)).collect::<Vec<_>>());
        let (view, height) = (View::of(pictures), if series.len() == 1 { 200.0 } else { 110.0 });
        self.chosen.resize_with(series.len(), picture::Chosen::default);
        for (at, Series { name, data, .. }) in series.iter().enumerate() {
            if !name.is_empty() {
                ui.label(RichText::new(name).color(palette(ui).strong));
            }
            let (chosen, takes_range) = (&mut self.chosen[at], self.takes_range);
            let timeline =
                |ui: &mut Ui| picture::timeline(ui, (data, view), height, chosen, takes_range);
            if let Some(range) = ui.push_id(at, timeline).inner {
                self.event = Some(Event::Range(range));
            }
        }
    }

    fn plot(&mut self, ui: &mut Ui, plot: &Plot) {
        plot_card(ui, &one_line(&plot.title), &plot.caption, |ui| {
            match &plot.shape {
                Shape::Histograms(all) => {
                    histograms::show(ui, &plot.title, all, &mut self.log_counts);
                }
                Shape::Chart(chart) => charts::show(ui, &plot.title, chart),
                Shape::Events(all) => events::show(ui, &plot.title, all),
                Shape::Game(series) => self.games(ui, series),
                Shape::Timelines(series) => {
                    if let Some(range) = timelines::show(ui, series, self.takes_range) {
                        self.event = Some(Event::Range(range));
                    }
                }
            }
            caption(ui, &plot.caption);
        });
    }
}

/// A fainter surface inside a card.
fn inset(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(ui.visuals().faint_bg_color).corner_radius(RADIUS);
    frame.inner_margin(Margin::same(GAP as i8)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = GAP / 2.0;
        contents(ui);
    });
}

fn paste(ui: &mut Ui, line: &str) {
    let text = RichText::new(one_line(line)).monospace().color(palette(ui).strong);
    let copy = |ui: &mut Ui| {
        let id = ui.make_persistent_id("copied");
        let copied = ui.data(|data| data.get_temp::<String>(id)).is_some_and(|last| last == line);
        if ui.button(if copied { "Copied" } else { "Copy" }).clicked() {
            ui.ctx().copy_text(line.to_owned());
            ui.data_mut(|data| data.insert_temp(id, line.to_owned()));
        }
    };
    Sides::new().shrink_left().wrap().show(
        ui,
        |ui| ui.add(Label::new(text).selectable(true)),
        copy,
    );
}

fn key_figures(ui: &mut Ui, figures: &[KeyFigure]) {
    for row in figures.chunks(4) {
        columns::<4>(ui, |column, ui| {
            if let Some(KeyFigure { name, value, meaning }) = row.get(column) {
                let value = value.to_string();
                let (number, unit) = value.split_at(value.find([' ', '%']).unwrap_or(value.len()));
                figure(ui, name, meaning, number, unit.trim());
            }
        });
    }
}

fn finding(ui: &mut Ui, finding: &Finding) {
    let palette = palette(ui);
    let (tone, word) = match finding.severity() {
        Severity::Note => (Tone::Neutral, "Note"),
        Severity::Warning => (Tone::Caution, "Warning"),
        Severity::Problem => (Tone::Bad, "Problem"),
    };
    ui.spacing_mut().interact_size.y = 0.0;
    ui.horizontal(|ui| {
        badge(ui, tone, word);
        ui.add(Label::new(prose(&finding.title, BODY, palette.strong)).truncate());
    });
    ui.label(prose(&finding.message, BODY, palette.text));
    if !finding.advice.is_empty() {
        ui.label(prose(&format!("What to do: {}", finding.advice), BODY, palette.strong));
    }
}

#[cfg(test)]
mod tests {
    use egui_kittest::Harness;
    use egui_kittest::kittest::NodeT;

    use super::*;
    use crate::report::tests::{every_section, snapshot, words};

    #[test]
    fn every_word_of_a_report_reaches_the_window() {
        let (report, mut view) =
            (every_section(), ReportView { shows_detail: true, ..ReportView::default() });
        let builder = Harness::builder()
            .with_size([900.0, 6_000.0])
            .with_context_setup(crate::ui::gui::theme::install);
        let harness = builder.build_ui(|ui| drop(view.show(ui, &report, |_, _| {})));
        let nodes = harness.root().children_recursive().map(|node| node.accesskit_node());
        let shown = nodes.filter(|node| node.role() != eframe::egui::Role::TextRun);
        let shown =
            shown.filter_map(|node| node.label().or(node.value())).collect::<Vec<_>>().join("\n");
        for word in words(&report) {
            assert!(shown.contains(&word), "`{word}` is not in:\n{shown}");
        }
        snapshot("window", &shown);
    }
}
