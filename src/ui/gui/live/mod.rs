//! The Live page: a paced loop's frame times, next to an object with and without interpolation.

mod controls;
mod frame_times;
mod lanes;
mod state;
#[cfg(test)]
mod tests;

use std::time::Duration;

use eframe::egui::Ui;

pub use self::state::LivePage;
use super::shared::SharedState;
use super::theme::GAP;
use super::widgets::{Tone, banner, columns, empty_state, page, sidebar};
use crate::library::time::Rate;
use crate::model::live::Live;

/// With the previews kept still, only the figures change, and this often.
const STILL_REPAINT: Duration = Duration::from_millis(500);

impl LivePage {
    /// Ends the loop's threads.
    pub fn leave(&mut self) {
        self.live = None;
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        self.follow(shared);
        self.settings.display = shared.refresh.unwrap_or(Rate::whole(60));
        if self.follows_display {
            self.settings.fps = self.settings.display;
        }
        sidebar(ui, "live controls", |ui| self.controls(ui, shared));
        let mut live = self.live.take().unwrap_or_else(|| Live::new(self.settings.clone()));
        live.settings.clone_from(&self.settings);
        live.update(shared.elapsed);
        page(ui, |ui| self.view(ui, &live, shared));
        if live.main().is_moving() {
            // Where there is no vsync to hold the window back, this does.
            let too_fast = shared.elapsed < self.settings.display.period_ns() / 4;
            let pause = if too_fast { self.settings.display.period() } else { Duration::ZERO };
            ui.ctx().request_repaint_after(if shared.still { STILL_REPAINT } else { pause });
        }
        self.live = Some(live);
    }

    fn view(&mut self, ui: &mut Ui, live: &Live, shared: &SharedState) {
        if let Some(guest) = self.guest.as_ref().map(|guest| guest.banner.clone()) {
            banner(ui, Tone::Info, &guest, |ui| {
                if ui.button("Back to my settings").clicked() {
                    self.go_home();
                }
            });
        }
        if let Some(reason) = live.main().unavailable() {
            let advice =
                format!("{}. Choose another limiter at the left.", reason.replace('`', ""));
            return empty_state(ui, "This limiter cannot run here", &advice, |_| {});
        }
        frame_times::figures(ui, live);
        let height = ui.available_height();
        columns::<2>(ui, |column, ui| {
            if column == 0 {
                let upper = ((height - GAP) * 0.58).floor();
                frame_times::histogram_card(ui, live, upper, &mut self.log_counts);
                frame_times::timeline_card(ui, live, height - GAP - upper);
            } else {
                self.lanes.show(ui, live, height, shared);
            }
        });
    }
}
