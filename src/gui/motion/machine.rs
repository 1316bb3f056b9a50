//! The controls of the machine that the lanes run on.

use eframe::egui::Ui;

use super::MotionPage;
use crate::gui::shared::SharedState;
use crate::gui::widgets::{Tone, choice, field, method_choice, parsed_field};
use crate::limiter::{Method, Tuning};
use crate::simulate::Machine;
use crate::text::one_line;
use crate::time::{Nanos, format_duration, parse_duration};

pub const REAL: &str = "A real thread on this machine. The lanes share its frames, and its costs.";
const REPLAY: &str = "The sleeps that the preset on show measured on its machine.";
const LIMITER: &str = "How the loop waits until the next frame is due.";
const COUNTER: &str =
    "The frequency of the performance counter, which the counter limiter watches.";
const UPTIME: &str =
    "How long the machine has been running. Its millisecond counter wraps at 49.71d.";
const NAIVE: &str = "Adds a lane whose limiter compares times in a way that fails at the wrap.";
const SEED: &str = "The same seed gives the same sleeps and the same jitter.";

#[derive(Clone, Copy, PartialEq)]
enum Host {
    Real,
    Model(usize),
    Replay,
}

impl MotionPage {
    pub(super) fn machine_controls(&mut self, ui: &mut Ui, shared: &SharedState) {
        let (setup, machine) = (&mut self.lab.settings.setup, &mut self.lab.settings.machine);
        let methods = if machine.is_some() { Method::ALL } else { &shared.methods };
        field(ui, "Limiter", LIMITER, |ui| {
            method_choice(ui, "Limiter", &mut setup.method, methods)
        });
        let Some(machine) = machine else { return };
        field(ui, "Counter, Hz", COUNTER, |ui| {
            whole_number(ui, "Counter", &mut machine.counter_hz);
        });
        field(ui, "Uptime", UPTIME, |ui| uptime(ui, &mut machine.uptime));
        ui.checkbox(&mut setup.naive_wrap, "Naive wrap lane").on_hover_text(NAIVE);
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
        let replay =
            format!("{} (replay)", one_line(replayed.map_or(&shared.preset.name, Machine::name)));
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
