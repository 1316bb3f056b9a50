//! The controls of the machine that the lanes run on.

use eframe::egui::Ui;

use super::state::MotionPage;
use crate::base::duration::{format_duration, parse_duration};
use crate::library::limiter::{Method, Tuning};
use crate::library::time::{MILLISECOND, Nanos, SECOND};
use crate::model::motion::Fault;
use crate::model::simulate::Machine;
use crate::ui::gui::shared::SharedState;
use crate::ui::gui::widgets::{
    Tone, choice, duration_slider, field, method_choice, parsed_field, shortened,
};

pub const REAL: &str = "The lanes run on one real thread on this machine. They share its frames, so \
    one lane's slow logic slows them all.";
const REPLAY: &str = "A simulation that plays again the sleeps that the current preset measured.";
const LIMITER: &str = "How the loop waits until the next frame is due.";
const COUNTER: &str = "The frequency of the performance counter. Only the counter limiter uses it.";
const UPTIME: &str = "How long the machine has been running, such as 30h or 49.7d. Some faults \
    show only after a long time.";
const FAULT: &str = "Adds a lane whose limiter has a mistake that real games make.";
const BLOCK: &str = "How long one block of sound lasts.";
const SEED: &str = "The seed of the random numbers. The same seed gives the same frames.";

#[derive(Clone, Copy, PartialEq)]
enum Host {
    Real,
    Model(usize),
    Replay,
}

impl MotionPage {
    pub(super) fn limiter(&mut self, ui: &mut Ui, shared: &SharedState) {
        let settings = &mut self.lab.settings;
        let methods = if settings.machine.is_some() { Method::ALL } else { &shared.methods };
        field(ui, "Limiter", LIMITER, |ui| {
            method_choice(ui, "Limiter", &mut settings.setup.method, methods)
        });
    }

    /// What only a simulated machine has.
    pub(super) fn machine_controls(&mut self, ui: &mut Ui) {
        let (setup, machine) = (&mut self.lab.settings.setup, &mut self.lab.settings.machine);
        let Some(machine) = machine else { return };
        let faults = Fault::ALL.map(|fault| (Some(fault), fault.id(), fault.summary()));
        let faults = [&[(None, "none", "")], &faults[..]].concat();
        field(ui, "Faulty limiter", FAULT, |ui| {
            choice(ui, "Faulty limiter", &mut setup.fault, &faults)
        });
        if setup.fault == Some(Fault::AudioBlocks) {
            field(ui, "Sound block", BLOCK, |ui| {
                duration_slider(ui, "Sound block", &mut setup.audio_block, 50 * MILLISECOND)
            });
            setup.audio_block = setup.audio_block.clamp(MILLISECOND / 10, SECOND);
        }
        field(ui, "Uptime", UPTIME, |ui| uptime(ui, &mut machine.uptime));
        field(ui, "Counter, Hz", COUNTER, |ui| {
            whole_number(ui, "Counter", &mut machine.counter_hz);
        });
        field(ui, "Seed", SEED, |ui| whole_number(ui, "Seed", &mut setup.seed));
    }

    pub(super) fn host(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        let (settings, models) = (&mut self.lab.settings, Machine::models());
        let summaries = models.each_ref().map(Machine::summary);
        let names = models.each_ref().map(|model| format!("{} (model)", model.name()));
        let mut host = settings.machine.as_ref().map_or(Host::Real, |machine| {
            let same =
                |model: &Machine| (model.kind(), model.name()) == (machine.kind(), machine.name());
            models.iter().position(same).map_or(Host::Replay, Host::Model)
        });
        // A replay keeps its name when another preset is opened.
        let replayed = settings.machine.as_ref().filter(|_| host == Host::Replay);
        let replay = format!(
            "{} (replay)",
            shortened(replayed.map_or(&shared.preset.name, Machine::name), 40)
        );
        let mut options = vec![(Host::Real, "This machine", REAL)];
        options.extend(
            (0..models.len()).map(|index| (Host::Model(index), &*names[index], &*summaries[index])),
        );
        if host == Host::Replay || shared.preset.measurements.is_some() {
            options.push((Host::Replay, &replay, REPLAY));
        }
        if !choice(ui, "Host", &mut host, &options) {
            return;
        }
        let preset = &shared.preset;
        (settings.machine, settings.setup.knobs.tuning) = match host {
            Host::Real => (None, shared.own().settings.limiter.tuning()),
            Host::Model(index) => (Some(models[index].clone()), Tuning::default()),
            Host::Replay => match Machine::replay(&preset.name, preset.measurements.as_ref(), None)
            {
                Ok(machine) => (Some(machine), preset.settings.limiter.tuning()),
                Err(refusal) => return shared.notify(Tone::Bad, refusal.to_string()),
            },
        };
    }
}

fn whole_number(ui: &mut Ui, name: &str, value: &mut u64) {
    let parse =
        |text: &str| text.trim().parse().map_err(|_| "this must be a whole number".to_owned());
    parsed_field(ui, name, value, u64::to_string, parse, |_, _| false);
}

fn uptime(ui: &mut Ui, value: &mut Nanos) {
    let (exact, shown) = (*value, format_duration(*value as f64));
    // The text is rounded, so passing through the field must not take it for a new value.
    let parse = |text: &str| if text == shown { Ok(exact) } else { parse_duration(text) };
    parsed_field(ui, "Uptime", value, |_| shown.clone(), parse, |_, _| false);
}
