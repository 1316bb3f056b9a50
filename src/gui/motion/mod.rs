//! The Motion page: every timestep technique, side by side.

mod controls;
mod lane;
mod machine;
mod map;
mod stage;
#[cfg(test)]
mod tests;
mod transport;

use eframe::egui::{ScrollArea, Ui};

use super::shared::SharedState;
use super::theme::GAP;
use super::widgets::{Tone, badge, banner, caption, empty_state, page, sidebar};
use crate::live::Lab;
use crate::motion::Setup;
use crate::simulate::JudderMap;
use crate::text::one_line;
use crate::time::{MILLISECOND, Nanos, Rate};
use crate::timestep::Mode;

/// Taken for the window's rate where the system does not tell it.
const USUAL_REFRESH: Rate = Rate::whole(60);

const WATCH_THE_WRAP: &str =
    "As the counter wraps to 0, the naive lane freezes and the safe one goes on.";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum View {
    Lanes,
    Map,
}

pub struct MotionPage {
    lab: Lab,
    view: View,
    map: JudderMap,
    /// How long an injected hitch is.
    hitch: Nanos,
    /// Whether the lanes have been paused for someone who keeps previews still. They may resume.
    stilled: bool,
}

impl Default for MotionPage {
    fn default() -> Self {
        Self {
            lab: Lab::default(),
            view: View::Lanes,
            map: JudderMap::empty(Mode::Fixed),
            hitch: 200 * MILLISECOND,
            stilled: false,
        }
    }
}

impl MotionPage {
    pub fn show(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        self.lab.settings.paused |= shared.still && !self.stilled;
        self.stilled = shared.still;
        let was_moving = self.lab.is_moving();
        sidebar(ui, "motion controls", |ui| match self.view {
            View::Lanes => self.controls(ui, shared),
            View::Map => self.map_controls(ui),
        });
        page(ui, |ui| {
            self.transport(ui);
            if self.view == View::Map {
                self.lab.reset();
                return self.show_map(ui);
            }
            let window = shared.refresh.unwrap_or(USUAL_REFRESH);
            // After a pause, the time since the last repaint is not the lanes' to make up.
            self.lab.update(if was_moving { shared.elapsed } else { 0 }, window);
            self.status(ui, window);
            self.lanes(ui);
            if self.lab.is_moving() {
                ui.ctx().request_repaint();
            }
        });
    }

    /// Ends its threads: another page, perhaps a benchmark, is about to show.
    pub fn leave(&mut self) {
        self.lab.reset();
        self.stilled = false;
    }

    /// Where the figures come from, and what to watch.
    fn status(&self, ui: &mut Ui, window: Rate) {
        let Setup { fps, logic, display, scene, .. } = &self.lab.settings.setup;
        ui.scope(|ui| {
            ui.spacing_mut().interact_size.y = 0.0;
            ui.spacing_mut().item_spacing.y = GAP / 2.0;
            ui.horizontal_wrapped(|ui| {
                match &self.lab.settings.machine {
                    Some(machine) => {
                        let name: String = one_line(machine.name()).chars().take(24).collect();
let label = format!("Simulated on {name} ({})", machine.kind());
                        badge(ui, Tone::Neutral, &label).on_hover_text(machine.summary())
                    }
                    None => badge(ui, Tone::Info, "Measured frames, modelled display")
                        .on_hover_text(machine::REAL),
                };
                let sync = display.refresh.name();
                caption(ui, &format!("{logic} Hz logic, {fps} fps, {} Hz with {sync}", display.hz));
                let playback = self.lab.playback(window);
                if playback < 1.0 {
                    let tip = "A display faster than this window is slowed, so that every refresh is seen.";
                    badge(ui, Tone::Neutral, &format!("Shown at {playback:.2}×")).on_hover_text(tip);
                }
                if let Some(counter) = self.lab.millisecond_counter() {
                    let tip = "The 32-bit millisecond counter. After 4294967295 it returns to 0.";
                    caption(ui, &format!("Counter {counter}")).on_hover_text(tip);
                }
            });
            let wrapping = self.lab.lanes().iter().any(|lane| lane.naive);
            ui.label(if wrapping { WATCH_THE_WRAP } else { scene.summary() });
        });
    }

    fn lanes(&self, ui: &mut Ui) {
        let lanes = self.lab.lanes();
        if lanes.is_empty() {
            return empty_state(
                ui,
                "No lanes",
                "Pick one or more timesteps under Lanes, or an experiment.",
                |_| {},
            );
        }
        if let Some(reason) = lanes.iter().find_map(|lane| lane.unavailable()) {
            let reason = one_line(reason);
            return banner(ui, Tone::Caution, &format!("Unavailable: {reason}"), |_| {});
        }
        let height = (ui.available_height() + GAP) / lanes.len() as f32 - GAP;
        let (scene, scale) = (self.lab.settings.setup.scene, self.lab.error_scale());
        ScrollArea::vertical().id_salt("lanes").auto_shrink(false).show(ui, |ui| {
            for view in lanes {
                lane::show(ui, view, scene, scale, height);
            }
        });
    }
}
