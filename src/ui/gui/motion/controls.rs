//! The controls of the game and its display. Each takes effect at once.

use eframe::egui::{Button, RichText, Ui, vec2};

use super::state::MotionPage;
use crate::library::time::{MILLISECOND, Nanos, SECOND};
use crate::machine::measure::Work;
use crate::model::live::Experiment;
use crate::model::motion::{Refresh, Scene, Setup};
use crate::model::timestep::{Filter, Mode};
use crate::ui::gui::shared::SharedState;
use crate::ui::gui::theme::{GAP, SMALL};
use crate::ui::gui::widgets::{
    choice, duration_slider, field, fold, parsed_field, placement_field, rate_field, segmented,
    slider,
};

const EXPERIMENT: &str = "Your own settings, or ready-made ones that each show a common problem.";
const OWN: &str = "The current preset's settings, or what you last changed on the Live page.";
const HOST: &str = "Where the lanes run: on this machine, on a model of another, or on the sleeps \
    that a preset measured.";
const LANES: &str =
    "The timesteps to compare. A timestep decides how far the game moves in a frame.";
const SCENE: &str = "What moves in the lanes. Each scene shows a different problem.";
const LOGIC: &str = "How many logic steps the game takes in a second.";
const CAP: &str = "The frames a second that the limiter aims for.";
const DISPLAY: &str = "The refresh rate of the modelled display. With VRR, it is the highest rate.";
const FILTER: &str = "How frame times are smoothed before the timestep uses them.";
const JITTER: &str = "Each frame starts late by a random time, with this standard deviation.";
const LOGIC_COST: &str = "How long one logic step takes.";
const WORK: &str = "How long it takes to draw a frame, such as 4ms or 2ms..6ms.";
const HITCH: &str = "How much longer a hitch makes a frame.";
const REPEAT: &str = "The time from one hitch to the next. At 0, only the Hitch button makes one.";
const SPEED: &str = "How many times a second the ball crosses the track.";

/// What the list of experiments can show.
#[derive(Clone, Copy, PartialEq)]
enum Pick {
    Own,
    Experiment(usize),
    Changed,
}

impl MotionPage {
    pub(super) fn controls(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        field(ui, "Experiment", EXPERIMENT, |ui| self.experiments(ui, shared.still));
        field(ui, "Lanes", LANES, |ui| lanes(ui, &mut self.lab.settings.setup.modes));
        self.limiter(ui, shared);
        let setup = &mut self.lab.settings.setup;
        placement_field(ui, &mut setup.placement);
        game(ui, setup);
        fold(ui, "Noise and hitches", |ui| trouble(ui, setup));
        fold(ui, "Machine", |ui| {
            field(ui, "Host", HOST, |ui| self.host(ui, shared));
            self.machine_controls(ui);
        });
    }

    fn experiments(&mut self, ui: &mut Ui, still: bool) {
        let found = Experiment::ALL.iter().position(|experiment| experiment.is(&self.lab.settings));
        let own = self.own_on_show().map(|_| Pick::Own);
        let mut pick = own.or(found.map(Pick::Experiment)).unwrap_or(Pick::Changed);
        let each = Experiment::ALL.iter().enumerate();
        let mut options = vec![(Pick::Own, "Your settings", OWN)];
        options.extend(each.map(|(index, one)| (Pick::Experiment(index), one.name, "")));
        options.extend((pick == Pick::Changed).then_some((Pick::Changed, "Changed by you", "")));
        if !choice(ui, "Experiment", &mut pick, &options) {
            return;
        }
        self.lab.settings = match (pick, &self.own) {
            (Pick::Experiment(index), _) => Experiment::ALL[index].settings(),
            (Pick::Own, Some(own)) => own.lab.clone(),
            _ => return,
        };
        self.lab.settings.paused = still;
        self.lab.reset();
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
    field(ui, "Frame cap, fps", CAP, |ui| rate_field(ui, "Frame cap", &mut setup.fps));
    field(ui, "Frame work", WORK, |ui| {
        let work = &mut setup.knobs.work;
        parsed_field(ui, "Frame work", work, Work::to_string, str::parse, |_, _| false)
    });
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
    let scenes = Scene::ALL.map(|scene| (scene, scene.id(), scene.summary()));
    field(ui, "Scene", SCENE, |ui| choice(ui, "Scene", &mut setup.scene, &scenes));
    if matches!(setup.scene, Scene::Steady | Scene::Camera) {
        field(ui, "Speed", SPEED, |ui| {
            slider(ui, "Speed", &mut setup.knobs.speed, 0.1..=3.0, "/s")
        });
    }
}

fn trouble(ui: &mut Ui, setup: &mut Setup) {
    let filters = Filter::ALL.map(|filter| (filter, filter.id(), filter.summary()));
    field(ui, "Delta filter", FILTER, |ui| choice(ui, "Delta filter", &mut setup.filter, &filters));
    let knobs = &mut setup.knobs;
    for (name, tip, value, most) in [
        ("Jitter", JITTER, &mut knobs.jitter, 4 * MILLISECOND),
        ("Logic cost", LOGIC_COST, &mut knobs.logic_cost, 40 * MILLISECOND),
        ("Hitch length", HITCH, &mut knobs.hitch, SECOND),
    ] {
        field(ui, name, tip, |ui| duration_slider(ui, name, value, most));
    }
    let mut seconds = knobs.hitch_every as f64 / 1e9;
    if field(ui, "Hitch every", REPEAT, |ui| {
        slider(ui, "Hitch every", &mut seconds, 0.0..=10.0, "s")
    }) {
        knobs.hitch_every = (seconds * 1e9).round() as Nanos;
    }
}
