//! What the page asks because a log does not say it: the target rate, the display, and the column.

use std::path::PathBuf;

use eframe::egui::Ui;

use crate::base::text::one_line;
use crate::game::capture::{ColumnChoice, Intent, Unit};
use crate::preset::compare::Entry;
use crate::ui::gui::widgets::{card, choice, columns, field, header, optional_rate_field, primary};

/// The fields for what every capture on the page is judged against.
pub fn intent(ui: &mut Ui, intent: &mut Intent) {
    let tip =
        "The rate that the game should hold, such as its cap. Leave it empty if there is none.";
    field(ui, "Game's target rate, fps", tip, |ui| {
        optional_rate_field(ui, "Target rate", &mut intent.fps)
    });
    let tip = "The refresh rate of the display that the game ran on. The advised cap will suit it.";
    field(ui, "Game's display, Hz", tip, |ui| {
        optional_rate_field(ui, "Display rate", &mut intent.display.hz)
    });
    ui.checkbox(&mut intent.display.vrr, "G-SYNC or FreeSync was on")
        .on_hover_text("A variable refresh rate (VRR): the display waits for each frame.");
}

/// A table, and the column in it that a person is choosing.
pub struct ColumnQuestion {
    pub path: PathBuf,
    pub columns: Vec<String>,
    pub choice: ColumnChoice,
    /// The file on the page that the new reading replaces.
    pub replaces: Option<u64>,
}

pub enum Reply {
    Read,
    Cancel,
}

impl ColumnQuestion {
    pub fn show(&mut self, ui: &mut Ui) -> Option<Reply> {
        let shown = card(ui, |ui| {
            let mut reply = None;
            header(ui, &Entry::name_of(&self.path), |ui| {
                let is_ready = self.choice.column.is_some() || self.columns.len() < 2;
                let read = ui.add_enabled_ui(is_ready, |ui| primary(ui, "Read the file")).inner;
                let cancel = ui.button("Cancel");
                reply = read
                    .clicked()
                    .then_some(Reply::Read)
                    .or(cancel.clicked().then_some(Reply::Cancel));
            });
            ui.label(
                "Which column holds the frame times or timestamps, and in which unit? If none \
                 does, this file is not a log of frames.",
            );
            columns::<2>(ui, |at, ui| if at == 0 { self.column(ui) } else { self.unit(ui) });
            reply
        });
        shown.inner
    }

    fn column(&mut self, ui: &mut Ui) {
        let labels: Vec<String> = self.columns.iter().map(|name| one_line(name)).collect();
        let named = self.columns.iter().zip(&labels).filter(|_| labels.len() > 1);
        let named = named.map(|(name, label)| (Some(name.clone()), &**label, ""));
        let none = if labels.len() > 1 { "Choose one" } else { "The only column" };
        let options: Vec<_> = [(None, none, "")].into_iter().chain(named).collect();
        let tip = "The column must have one row for each frame.";
        field(ui, "Column", tip, |ui| choice(ui, "Column", &mut self.choice.column, &options));
    }

    fn unit(&mut self, ui: &mut Ui) {
        let labels = Unit::ALL.map(|unit| unit.to_string());
        let units =
            Unit::ALL.into_iter().zip(&labels).map(|(unit, label)| (Some(unit), &**label, ""));
        let options: Vec<_> = [(None, "Automatic", "")].into_iter().chain(units).collect();
        let tip =
            "Automatic takes the unit from the column's name, or from the size of its values.";
        field(ui, "Unit", tip, |ui| choice(ui, "Unit", &mut self.choice.unit, &options));
    }
}
