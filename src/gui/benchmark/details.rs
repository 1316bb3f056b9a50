//! The clocks, the machine and the circumstances of the run.

use eframe::egui::{Align, Grid, Layout, RichText, Ui};

use crate::gui::widgets::{caption, card, columns, facts, heading, or_dash, term};
use crate::measure::Measurements;
use crate::preset::Preset;
use crate::text::one_line;

const CLOCK_COLUMNS: [(&str, &str); 5] = [
    ("Claimed step", "The resolution that the system gives for this clock."),
    ("Observed step", "The smallest change seen. It cannot be shorter than one reading takes."),
    ("Cost of a read", "How long it takes to ask this clock the time."),
    ("Steps back", "How often a reading was earlier than the one before."),
    ("Wraps in", "The time left until its count starts again from zero."),
];

pub fn show(ui: &mut Ui, preset: &Preset, run: &Measurements) {
    if !run.clocks.is_empty() {
        card(ui, |ui| clocks(ui, run));
    }
    columns::<2>(ui, |column, ui| {
        card(ui, |ui| {
            if column == 0 {
                heading(ui, "Machine");
                facts(
                    ui,
                    130.0,
                    &preset.host.as_ref().map(crate::measure::Host::rows).unwrap_or_default(),
                );
            } else {
                heading(ui, "This run");
                facts(ui, 110.0, &run.rows());
                for skipped in &run.unavailable {
                    caption(
                        ui,
                        &one_line(&format!(
                            "{} was unavailable: {}.",
                            skipped.method, skipped.reason
                        )),
                    );
                }
            }
        });
    });
}

fn clocks(ui: &mut Ui, run: &Measurements) {
    heading(ui, "Clocks");
    ui.spacing_mut().interact_size.y = 16.0;
    Grid::new("clocks").striped(true).spacing([20.0, 6.0]).show(ui, |ui| {
        term(ui, "Clock", "The first is the one that timed everything else.");
        for (name, tip) in CLOCK_COLUMNS {
            term(ui, name, tip);
        }
        ui.end_row();
        for clock in run.clocks.iter().take(20) {
            ui.label(one_line(&clock.name).chars().take(30).collect::<String>());
            for value in clock.figures().map(|figure| or_dash(figure, String::from)) {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.label(RichText::new(format!("{value:>10}")).monospace())
                });
            }
            ui.end_row();
        }
    });
}
