//! The page with no recording on show: how to make one, or why the last one failed.

use std::path::PathBuf;

use eframe::egui::Ui;

use super::GamePage;
use super::recordings::age;
use crate::base::text::one_line;
use crate::game::record::{self, ANTI_CHEAT, Failure};
use crate::report::{self, Anchor};
use crate::ui::gui::report::ReportView;
use crate::ui::gui::theme::SECTION;
use crate::ui::gui::widgets::{Tone, banner, caption, card, columns, heading, title};

const STEPS: [(&str, &str); 3] = [
    (
        "1. Record",
        "Type the game's command at the left, say what your display is, and play for ten seconds.",
    ),
    (
        "2. Try a cap",
        "Tickscope says what is wrong and offers one cap. That cap and no cap then take turns while you play.",
    ),
    (
        "3. Keep it",
        "If the cap was smoother, paste one line to keep it. Add the recording to a preset for your bug report.",
    ),
];

/// Returns a log that the person wants to open.
pub fn show(ui: &mut Ui, page: &GamePage) -> Option<PathBuf> {
    title(ui, "Record a real game");
    let sentence = |why: &str| {
        let (first, rest) = why.split_at(why.ceil_char_boundary(1));
        one_line(&format!("{}{rest}.", first.to_uppercase()))
    };
    if let Some(why) = &page.unavailable {
        banner(ui, Tone::Info, &sentence(why), |_| {});
    } else if let Some(Failure::Plain(why) | Failure::OutOfReach(why)) = &page.failure {
        banner(ui, Tone::Bad, &one_line(&format!("Nothing was recorded: {why}.")), |_| {});
    } else if let Some(why) = &page.recordings.failure {
        banner(ui, Tone::Caution, &one_line(&format!("The last recording failed: {why}.")), |_| {});
    }
    let is_out_of_reach = matches!(page.failure, Some(Failure::OutOfReach(_)));
    if record::enters_games() && !is_out_of_reach {
        card(ui, |ui| {
            columns::<3>(ui, |column, ui| {
                ui.set_max_width(ui.available_width() - SECTION);
                heading(ui, STEPS[column].0);
                ui.label(STEPS[column].1);
            });
        });
        banner(ui, Tone::Caution, ANTI_CHEAT, |_| {});
    }
    let mut chosen = None;
    let ways = report::recording::other_ways(is_out_of_reach);
    ReportView::default().show(ui, &ways, |ui, section| {
        let log =
            page.recordings.mangohud_log.as_ref().filter(|_| section.anchor == Anchor::MangoHud);
        let Some(log) = log else { return };
        ui.horizontal(|ui| {
            chosen = ui.button("Open its newest log").clicked().then(|| log.path.clone());
            caption(ui, &one_line(&format!("{}, {}", log.game, age(log))));
        });
    });
    chosen
}
