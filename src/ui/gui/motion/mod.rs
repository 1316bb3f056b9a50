//! The Motion page: every timestep technique, side by side.

mod controls;
mod lane;
mod machine;
mod map;
mod own;
mod stage;
mod state;
#[cfg(test)]
mod tests;
mod transport;

use eframe::egui::{ScrollArea, Ui};

use self::own::Own;
pub use self::state::MotionPage;
use self::state::View;
use super::shared::SharedState;
use super::theme::{BODY, GAP, palette};
use super::widgets::{Tone, badge, banner, caption, empty_state, page, prose, shortened, sidebar};
use crate::library::time::Rate;
use crate::model::live::Experiment;
use crate::model::motion::Setup;
use crate::preset::file::Settings;

/// Taken for the window's rate where the system does not tell it.
const USUAL_REFRESH: Rate = Rate::whole(60);

impl MotionPage {
    /// `tried` is what a person has set on the Live page, if that is newer than the preset on show.
    pub fn show(&mut self, ui: &mut Ui, tried: Option<Settings>, shared: &mut SharedState) {
        self.follow(tried.unwrap_or_else(|| shared.preset.settings.clone()), shared);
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
        (self.stilled, self.away) = (false, true);
    }

    /// Opens on a person's own settings, and goes back to them whenever they change elsewhere.
    fn follow(&mut self, settings: Settings, shared: &mut SharedState) {
        let is_entering = std::mem::take(&mut self.away);
        if !is_entering && self.own.as_ref().is_some_and(|own| own.settings == settings) {
            return;
        }
        // A new run may bring new sleeps under the same settings.
        let own = Own::new(settings, &shared.preset);
        if self.own.as_ref().is_none_or(|before| !before.lab.runs_as(&own.lab)) {
            for name in &own.unknown {
                let name = shortened(name, 40);
                let message = format!(
                    "This release does not know the setting “{name}”, so Motion uses its default instead."
                );
                shared.notify(Tone::Caution, message);
            }
            (self.lab.settings, self.view, self.stilled) = (own.lab.clone(), View::Lanes, false);
            self.lab.reset();
        }
        self.own = Some(own);
    }

    fn look_for(&self) -> String {
        let settings = &self.lab.settings;
        let experiment = Experiment::ALL.iter().find(|experiment| experiment.is(settings));
        let fault = self.lab.lanes().iter().find_map(|lane| lane.fault);
        match (self.own_on_show(), experiment, fault) {
            (Some(own), ..) => own.look_for(),
            (_, Some(experiment), _) => experiment.look_for.to_owned(),
            (.., Some(fault)) => format!("Watch the last lane. {}", fault.summary()),
            _ => settings.setup.scene.summary().to_owned(),
        }
    }

    /// Where the figures come from, and what to watch.
    fn status(&self, ui: &mut Ui, window: Rate) {
        let Setup { fps, logic, display, .. } = &self.lab.settings.setup;
        ui.scope(|ui| {
            ui.spacing_mut().interact_size.y = 0.0;
            ui.spacing_mut().item_spacing.y = GAP / 2.0;
            ui.horizontal_wrapped(|ui| {
                match &self.lab.settings.machine {
                    Some(machine) => {
                        let name = shortened(machine.name(), 28);
                        let label = format!("Simulated on “{name}” ({})", machine.kind());
                        badge(ui, Tone::Neutral, &label).on_hover_text(machine.summary())
                    }
                    None => badge(ui, Tone::Info, "Measured frames, modelled display")
                        .on_hover_text(machine::REAL),
                };
                let (hz, sync) = (display.hz, display.refresh.name());
                caption(
                    ui,
                    &format!("{fps} fps, logic at {logic} Hz, display at {hz} Hz with {sync}"),
                );
                let playback = self.lab.playback(window);
                if playback < 1.0 {
                    let tip = "The lanes play in slow motion. That also happens when the modelled \
                               display is faster than yours, so that you can see every refresh.";
                    badge(ui, Tone::Neutral, &format!("Shown at {playback:.2}×"))
                        .on_hover_text(tip);
                }
                if let Some(counter) = self.lab.millisecond_counter() {
                    let tip = "The 32-bit millisecond counter. After 4294967295 it returns to 0.";
                    caption(ui, &format!("Counter {counter}")).on_hover_text(tip);
                }
            });
            ui.label(prose(&self.look_for(), BODY, palette(ui).text));
        });
    }

    fn lanes(&self, ui: &mut Ui) {
        let lanes = self.lab.lanes();
        if lanes.is_empty() {
            return empty_state(
                ui,
                "No lanes",
                "Choose an experiment at the left, or one or more timesteps under Lanes.",
                |_| {},
            );
        }
        if let Some(reason) = lanes.iter().find_map(|lane| lane.unavailable()) {
            let reason = shortened(&reason.replace('`', ""), 200);
            let message =
                format!("The lanes cannot run: {reason}. Change that setting at the left.");
            return banner(ui, Tone::Caution, &message, |_| {});
        }
        let height = (ui.available_height() + GAP) / lanes.len() as f32 - GAP;
        let (scene, scale) = (self.lab.settings.setup.scene, self.lab.error_scale());
        ScrollArea::vertical().id_salt("lanes").auto_shrink(false).show(ui, |ui| {
            for view in lanes {
                let is_own = self.own_on_show().is_some_and(|own| own.mode == view.mode);
                lane::show(ui, view, is_own, scene, scale, height);
            }
        });
    }
}
