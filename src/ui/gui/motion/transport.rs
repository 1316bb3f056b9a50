//! The bar above the lanes: the view, and the control of time.

use eframe::egui::{Button, Key, Ui, vec2};

use super::state::{MotionPage, View};
use crate::ui::gui::shortcuts;
use crate::ui::gui::theme::{CONTROL_HEIGHT, GAP};
use crate::ui::gui::widgets::segmented;

const SLOW_MOTION: f64 = 0.1;

const VIEWS: [(View, &str, &str); 2] = [
    (View::Lanes, "Side by side", "Watch timesteps move the same scene."),
    (View::Map, "Judder map", "See which logic rates are smooth on which displays."),
];

impl MotionPage {
    pub(super) fn transport(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.allocate_ui(vec2(220.0, CONTROL_HEIGHT), |ui| segmented(ui, &mut self.view, &VIEWS));
            if self.view != View::Lanes {
                return;
            }
            ui.add_space(GAP);
            let mut button = |name: &str, on: bool, tip: &str, key: Key| {
                let button = Button::new(name).selected(on);
                let response = ui.add_sized(vec2(72.0, CONTROL_HEIGHT), button);
                response.on_hover_text(format!("{tip} ({})", key.name())).clicked()
                    || shortcuts::bare(ui, key)
            };
            let (hitch, lab) = (self.lab.settings.setup.knobs.hitch, &mut self.lab);
            let (paused, slow) = (lab.settings.paused, lab.settings.playback < 1.0);
            let name = if paused { "Resume" } else { "Pause" };
            lab.settings.paused ^= button(name, paused, "Stop or start the lanes", Key::Space);
            if button("Step", false, "Pause, and move on by one frame", Key::N) {
                lab.step();
            }
            if button("Slow", slow, "Play at a tenth of the speed", Key::S) {
                lab.settings.playback = if slow { 1.0 } else { SLOW_MOTION };
            }
            if button(
                "Hitch",
                false,
                "Make the next frame take longer, by the hitch length at the left",
                Key::H,
            ) {
                lab.hitch(hitch);
            }
            if button("Reset", false, "Start again from the first frame", Key::R) {
                lab.reset();
            }
        });
    }
}
