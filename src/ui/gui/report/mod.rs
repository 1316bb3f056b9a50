//! Drawing a report. A page adds its own buttons, and nothing that a report says.

mod charts;
mod events;
mod game;
mod histograms;
mod picture;
mod table;

use eframe::egui::{Align, Button, Frame, Label, Margin, RichText, Sides, Ui};

use self::game::GameView;
use super::theme::{BODY, GAP, HEADING, RADIUS, SECTION, SMALL, TITLE, palette};
use super::widgets::{Tone, badge, caption, card, columns, facts, figure, plot_card, prose};
use crate::base::finding::{Finding, Severity};
use crate::base::text::one_line;
use crate::game::capture::Range;
use crate::report::{self, Anchor, Block, KeyFigure, Plot, Report, Section, Shape};

/// An author's notes may be very long. The Share page shows them whole.
const MOST_QUOTED_LINES: usize = 40;

/// What a person did in a report.
pub enum Event {
    /// The button of the row with this key was pressed.
    Row(String),
    /// A stretch of a timeline was dragged out.
    Range(Range),
}

/// The kinds of detail, of which one shows at a time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    Evidence,
    Developers,
}

impl Fold {
    fn of(section: &Section) -> Self {
        if section.anchor == Anchor::Developers { Self::Developers } else { Self::Evidence }
    }
}

/// How a page shows its report.
#[derive(Default)]
pub struct ReportView {
    /// The label of a button on each row that has a key.
    pub row_button: Option<&'static str>,
    /// Whether a person can drag a range out of a timeline.
    pub takes_range: bool,
    pub unfolded: Option<Fold>,
    log_counts: bool,
    game: GameView,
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
        let has_answer = report.part(false).any(|section| section.anchor == Anchor::Answer);
        // The first heading is the answer, unless a game's headline is.
        let answer = report.part(false).position(|it| !it.heading.is_empty() && !has_answer);
        for (at, section) in report.part(false).enumerate() {
            let size = if Some(at) == answer { TITLE } else { HEADING };
            ui.push_id(at, |ui| match section.anchor {
                Anchor::Answer => {
                    let range = self.game.answer(ui, section, self.takes_range);
                    self.event = range.map(Event::Range).or(self.event.take());
                }
                Anchor::NextStep => self.next_step(ui, section, &mut extra),
                Anchor::Hitches => self.game.hitches(ui, section, report.picture()),
                _ => self.section(ui, section, size, &mut extra),
            });
        }
        self.folds(ui, report);
        if has_answer {
            self.game.fill_the_page(ui);
        }
        for (at, section) in report.part(true).enumerate() {
            if self.unfolded == Some(Fold::of(section)) {
                ui.push_id(("detail", at), |ui| self.section(ui, section, HEADING, &mut |_, _| {}));
            }
        }
        self.event.take()
    }

    /// The buttons that unfold the detail.
    fn folds(&mut self, ui: &mut Ui, report: &Report) {
        if report.part(true).next().is_none() {
            return;
        }
        ui.horizontal(|ui| {
            for fold in [Fold::Evidence, Fold::Developers] {
                let is_open = self.unfolded == Some(fold);
                let label = match fold {
                    Fold::Evidence if is_open => "Hide the evidence",
                    Fold::Evidence => "Show the evidence",
                    Fold::Developers => "For developers",
                };
                let has_any = report.part(true).any(|section| Fold::of(section) == fold);
                if has_any && ui.add(Button::new(label).selected(is_open)).clicked() {
                    self.unfolded = (!is_open).then_some(fold);
                    // What unfolds may lie below the window's edge.
                    ui.scroll_to_cursor(Some(Align::Center));
                }
            }
        });
    }

    /// The words at the left, the page's button at the right, and any line to paste below.
    fn next_step(
        &mut self,
        ui: &mut Ui,
        section: &Section,
        extra: &mut dyn FnMut(&mut Ui, &Section),
    ) {
        let words =
            section.blocks.iter().take_while(|block| matches!(block, Block::Text(..))).count();
        card(ui, |ui| {
            ui.spacing_mut().item_spacing.y = GAP / 2.0;
            let left = |ui: &mut Ui| {
                ui.vertical(|ui| {
                    ui.label(prose(&section.heading, HEADING, palette(ui).strong));
                    section.blocks[..words].iter().for_each(|block| self.block(ui, block));
                });
            };
            Sides::new()
                .spacing(SECTION)
                .shrink_left()
                .wrap()
                .show(ui, left, |ui| extra(ui, section));
            for (at, block) in section.blocks.iter().enumerate().skip(words) {
                ui.push_id(at, |ui| self.block(ui, block));
            }
        });
    }

    /// Each plot has a card of its own, under the card of the rest.
    fn section(
        &mut self,
        ui: &mut Ui,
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
                for (at, block) in section.blocks.iter().enumerate() {
                    ui.push_id(at, |ui| self.block(ui, block));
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

    fn plot(&mut self, ui: &mut Ui, plot: &Plot) {
        plot_card(ui, &one_line(&plot.title), &plot.caption, |ui| {
            match &plot.shape {
                Shape::Histograms(all) => {
                    histograms::show(ui, &plot.title, all, &mut self.log_counts);
                }
                Shape::Chart(chart) => charts::show(ui, &plot.title, chart),
                Shape::Events(all) => events::show(ui, &plot.title, all),
                Shape::Game(series) => {
                    game::key(ui, series);
                    self.game.timelines(ui, series, 120.0, false);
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
        let (report, mut view) = (
            every_section(),
            ReportView { unfolded: Some(Fold::Evidence), ..ReportView::default() },
        );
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
