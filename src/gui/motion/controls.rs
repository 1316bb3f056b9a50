//! The controls of the game and its display. Each takes effect at once.

use eframe::egui::{Button, RichText, Ui, vec2};

use super::MotionPage;
use crate::gui::shared::SharedState;
use crate::gui::theme::{GAP, SMALL};
use crate::gui::widgets::{
    choice, duration_slider, field, parsed_field, rate_field, segmented, slider,
};
use crate::live::Experiment;
use crate::measure::Work;
use crate::motion::{Knobs, Refresh, Scene, Setup};
use crate::time::{MILLISECOND, Nanos, SECOND};
use crate::timestep::{Filter, Mode};

const EXPERIMENT: &str = "Ready-made settings, each of which shows one technique breaking.";
const HOST: &str = "This machine for real, a model of another, or a preset's measured sleeps.";
const LANES: &str = "The timesteps to compare. Each gets a lane of its own.";
const SCENE: &str = "What moves. Each scene breaks under a different timestep.";
const LOGIC: &str = "How often the game's logic takes a step.";
const CAP: &str = "The frames a second that the limiter aims for.";
const DISPLAY: &str = "The modelled display's refresh rate; with VRR, the highest.";
const FILTER: &str = "What is done to each frame's time before the timestep sees it.";
const JITTER: &str = "The standard deviation of a random delay to each frame's start.";
const LOGIC_COST: &str = "The time that one logic step takes.";
const RENDER_COST: &str = "The time that drawing a frame takes, such as 4ms or 2ms..6ms.";
const HITCH: &str = "How much longer the Hitch button makes a frame.";
const SPEED: &str = "How fast the object moves, in lengths of the track a second.";

impl MotionPage {
    pub(super) fn controls(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        field(ui, "Experiment", EXPERIMENT, |ui| self.experiments(ui, shared.still));
        field(ui, "Host", HOST, |ui| self.host(ui, shared));
        let setup = &mut self.lab.settings.setup;
        field(ui, "Lanes", LANES, |ui| lanes(ui, &mut setup.modes));
        game(ui, setup);
        ui.separator();
        trouble(ui, &mut setup.knobs, &mut self.hitch);
        ui.separator();
        self.machine_controls(ui, shared);
    }

    fn experiments(&mut self, ui: &mut Ui, still: bool) {
        let settings = &mut self.lab.settings;
        let mut chosen = Experiment::ALL.iter().position(|experiment| experiment.is(settings));
        let each =
            Experiment::ALL.iter().enumerate().map(|(index, one)| (Some(index), one.name, ""));
        let own = chosen.is_none().then_some((None, "Your own", ""));
        if choice(ui, "Experiment", &mut chosen, &each.chain(own).collect::<Vec<_>>())
            && let Some(index) = chosen
        {
            *settings = Experiment::ALL[index].settings();
            settings.paused = still;
            self.lab.reset();
        }
    }
}

fn lanes(ui: &mut Ui, modes: &mut Vec<Mode>) {
    ui.spacing_mut().item_spacing = vec2(GAP / 2.0, GAP / 2.0);
    ui.spacing_mut().button_padding = vec2(6.0, 2.0);
    ui.spacing_mut().interact_size.y = 24.0;
    ui.horizontal_wrapped(|ui| {
        for mode in Mode::ALL {
            let place = modes.binary_search(&mode);
            let chip = Button::new(RichText::new(mode.id()).size(SMALL)).selected(place.is_ok());
            match (ui.add(chip).on_hover_text(mode.summary()).clicked(), place) {
                (true, Ok(index)) => drop(modes.remove(index)),
                (true, Err(index)) => modes.insert(index, mode),
                (false, _) => {}
            }
        }
    });
}

fn game(ui: &mut Ui, setup: &mut Setup) {
    let scenes = Scene::ALL.map(|scene| (scene, scene.id(), scene.summary()));
    field(ui, "Scene", SCENE, |ui| choice(ui, "Scene", &mut setup.scene, &scenes));
    if matches!(setup.scene, Scene::Steady | Scene::Camera) {
        field(ui, "Speed", SPEED, |ui| {
            slider(ui, "Speed", &mut setup.knobs.speed, 0.1..=3.0, "/s")
        });
    }
    field(ui, "Logic rate, Hz", LOGIC, |ui| rate_field(ui, "Logic rate", &mut setup.logic));
    field(ui, "Display rate, Hz", DISPLAY, |ui| {
        // A cap that was at the display's rate stays at it.
        let matched = setup.fps == setup.display.hz;
        if rate_field(ui, "Display rate", &mut setup.display.hz) && matched {
            setup.fps = setup.display.hz;
        }
        let kinds = Refresh::ALL.map(|refresh| (refresh, refresh.name(), refresh.summary()));
        segmented(ui, &mut setup.display.refresh, &kinds);
    });
    field(ui, "Frame cap, fps", CAP, |ui| rate_field(ui, "Frame cap", &mut setup.fps));
    let filters = Filter::ALL.map(|filter| (filter, filter.id(), filter.summary()));
    field(ui, "Delta filter", FILTER, |ui| choice(ui, "Delta filter", &mut setup.filter, &filters));
}

fn trouble(ui: &mut Ui, knobs: &mut Knobs, hitch: &mut Nanos) {
    for (name, tip, value, most) in [
        ("Jitter", JITTER, &mut knobs.jitter, 4 * MILLISECOND),
        ("Logic cost", LOGIC_COST, &mut knobs.logic_cost, 40 * MILLISECOND),
        ("Hitch length", HITCH, hitch, SECOND),
    ] {
        field(ui, name, tip, |ui| duration_slider(ui, name, value, most));
    }
    field(ui, "Render cost", RENDER_COST, |ui| {
        parsed_field(ui, "Render cost", &mut knobs.work, Work::to_string, str::parse, |_, _| false)
    });
}
