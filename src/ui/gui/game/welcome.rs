//! The page with no recording on show: how to make one, or why the last one failed.

use std::path::PathBuf;

use eframe::egui::Ui;

use super::form::Form;
use super::recordings::{Recordings, age};
use crate::base::text::one_line;
use crate::game::record::{self, ANTI_CHEAT, Failure};
use crate::report::{self, Anchor};
use crate::ui::gui::report::ReportView;
use crate::ui::gui::theme::{SMALL, palette};
use crate::ui::gui::widgets::{Tone, banner, caption, card, primary, prose, title};

pub enum Choice {
    Record,
    Open(PathBuf),
}

/// `unavailable` is why this system cannot record, and `failure` why the last try did not.
pub fn show(
    ui: &mut Ui,
    form: &mut Form,
    recordings: &Recordings,
    (unavailable, failure): (Option<&str>, Option<&Failure>),
) -> Option<Choice> {
    if let Some(why) = unavailable {
        let (first, rest) = why.split_at(why.ceil_char_boundary(1));
        banner(ui, Tone::Info, &one_line(&format!("{}{rest}.", first.to_uppercase())), |_| {});
    } else if let Some(Failure::Plain(why) | Failure::OutOfReach(why)) = failure {
        banner(ui, Tone::Bad, &one_line(&format!("Nothing was recorded: {why}.")), |_| {});
    } else if let Some(why) = &recordings.failure {
        banner(ui, Tone::Caution, &one_line(&format!("The last recording failed: {why}.")), |_| {});
    }
    let mut choice = (unavailable.is_none() && typed(ui, form)).then_some(Choice::Record);
    let ways = report::recording::other_ways(matches!(failure, Some(Failure::OutOfReach(_))));
    ReportView::default().show(ui, &ways, |ui, section| {
        let log = recordings.mangohud_log.as_ref().filter(|_| section.anchor == Anchor::MangoHud);
        let Some(log) = log else { return };
        ui.horizontal(|ui| {
            if ui.button("Open its newest log").clicked() {
                choice = Some(Choice::Open(log.path.clone()));
            }
            caption(ui, &one_line(&format!("{}, {}", log.game, age(log))));
        });
    });
    choice
}

/// Returns whether the person wants the game to start.
fn typed(ui: &mut Ui, form: &mut Form) -> bool {
    let shown = card(ui, |ui| {
        title(ui, "Find out why a game stutters");
        ui.label(
            "Type the command that starts the game, and play until it has stuttered a few times. \
             Then quit the game. Tickscope shows each hitch with its cause, and tells you what to do.",
        );
        let entered = form.command(ui);
        let row = ui.horizontal(|ui| {
            let button = ui.add_enabled_ui(form.has_command(), |ui| primary(ui, "Record")).inner;
            if record::enters_games() {
                ui.label(prose(ANTI_CHEAT, SMALL, palette(ui).caution));
            }
            button.on_disabled_hover_text("Type the game's command first.").clicked()
        });
        row.inner || entered
    });
    shown.inner
}
