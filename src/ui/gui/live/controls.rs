//! The Live page's controls. Each takes effect at once.

use eframe::egui::{Button, Key, Ui, vec2};

use super::state::{LivePage, over};
use crate::library::limiter::{Method, Placement};
use crate::library::time::MILLISECOND;
use crate::machine::measure::Work;
use crate::model::live::{FrameSource, Rival};
use crate::ui::gui::shared::{Page, Request, SharedState};
use crate::ui::gui::shortcuts;
use crate::ui::gui::theme::{CONTROL_HEIGHT, GAP};
use crate::ui::gui::widgets::{
    choice, duration_slider, field, method_choice, placement_field, primary, rate_field, slider,
};

const SLOW_MOTION: f64 = 0.15;

impl LivePage {
    pub(super) fn controls(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        ways_on(ui, shared);
        ui.separator();
        let before = over(&self.settings, shared.preset.settings.clone());
        let recorded = matches!(self.settings.source, FrameSource::Recorded(_));
        ui.add_enabled_ui(!recorded, |ui| self.limiter_controls(ui, shared));
        let settings = &mut self.settings;
        field(
            ui,
            "Logic rate, Hz",
            "How many times a second the game's logic moves the ball. It starts low here, so that \
             the difference between the two tracks is easy to see.",
            |ui| {
                rate_field(ui, "Logic rate", &mut settings.logic);
            },
        );
        field(ui, "Speed", "How many times a second the ball crosses the track.", |ui| {
            slider(ui, "Speed", &mut settings.speed, 0.1..=2.0, "/s");
        });
        if before != over(&self.settings, shared.preset.settings.clone()) {
            self.touched |= self.guest.is_none();
            self.changed_over = Some(shared.preset.settings.clone());
        }
        self.transport(ui);
        ui.vertical_centered_justified(|ui| {
            let keep = ui.add_enabled(!recorded, Button::new("Export these settings"));
            if keep
                .on_hover_text("Copy them into the current preset, and go to the Share page")
                .clicked()
            {
                shared.ask(Request::Export(over(&self.settings, shared.preset.settings.clone())));
            }
        });
    }

    fn limiter_controls(&mut self, ui: &mut Ui, shared: &SharedState) {
        let settings = &mut self.settings;
        let methods: Vec<Method> = match &settings.source {
            FrameSource::Simulated(machine) => Method::ALL
                .iter()
                .copied()
                .filter(|&method| machine.admits(method).is_ok())
                .collect(),
            FrameSource::Real | FrameSource::Recorded(_) => shared.methods.clone(),
        };
        field(ui, "Limiter", "How the loop waits until the next frame is due.", |ui| {
            method_choice(ui, "Limiter", &mut settings.method, &methods);
        });
        placement_field(ui, &mut settings.placement);
        let tip = "A second loop with another place for the wait, or another limiter. It is drawn in \
                   the same histogram.";
        let places = Placement::ALL.iter().map(|&one| (Rival::Placement(one), one.summary()));
        let rivals = places.chain(methods.iter().map(|&one| (Rival::Method(one), one.summary())));
        let rivals = rivals.map(|(rival, summary)| (Some(rival), rival.id(), summary));
        let options: Vec<_> = [(None, "nothing", "")].into_iter().chain(rivals).collect();
        let is_new = field(ui, "Compare with", tip, |ui| {
            choice(ui, "Compare with", &mut settings.overlay, &options)
        });
        // With no work in a frame, every place of the wait gives the same frames.
        if is_new
            && matches!(settings.overlay, Some(Rival::Placement(_)))
            && settings.work.is_none()
        {
            let period = settings.fps.period_ns().min(16 * MILLISECOND);
            settings.work = Work::between(period * 3 / 16, period * 5 / 16);
        }
        if settings.method == Method::Hybrid
            || settings.overlay == Some(Rival::Method(Method::Hybrid))
        {
            field(
                ui,
                "Hybrid margin",
                "The hybrid limiter wakes this long before the deadline, and stays awake for the rest.",
                |ui| {
                    duration_slider(
                        ui,
                        "Hybrid margin",
                        &mut settings.tuning.margin,
                        4 * MILLISECOND,
                    );
                },
            );
        }
        field(
            ui,
            "Frame cap, fps",
            "The frames a second that the limiter aims for. It starts at the display's rate.",
            |ui| {
                self.follows_display &= !rate_field(ui, "Frame cap", &mut settings.fps);
            },
        );
        work_sliders(ui, &mut settings.work);
    }

    fn transport(&mut self, ui: &mut Ui) {
        let size = vec2((ui.available_width() - 2.0 * GAP) / 3.0, CONTROL_HEIGHT);
        let slow = self.settings.playback < 1.0;
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 2.0;
            let mut button = |name: &str, on: bool, tip: &str, key: Key| {
                let button = ui.add_sized(size, Button::new(name).selected(on));
                button.on_hover_text(format!("{tip} ({})", key.name())).clicked()
                    || shortcuts::bare(ui, key)
            };
            let paused = self.settings.paused;
            self.settings.paused ^= button(
                if paused { "Resume" } else { "Pause" },
                paused,
                "Stop or start the loop",
                Key::Space,
            );
            if button("Slow", slow, "Play the balls in slow motion", Key::S) {
                self.settings.playback = if slow { 1.0 } else { SLOW_MOTION };
            }
            if button("Reset", false, "Clear the figures and start again", Key::R)
                && let Some(live) = &mut self.live
            {
                live.reset();
            }
        });
    }
}

/// Where a person goes next, by what they came for.
fn ways_on(ui: &mut Ui, shared: &mut SharedState) {
    ui.vertical_centered_justified(|ui| {
        let tip = "Record the game, and learn why it stutters and what to do";
        if primary(ui, "My game stutters").on_hover_text(tip).clicked() {
            shared.ask(Request::Go(Page::Game));
        }
        let tip = "Measure every limiter on this machine, and get the one to use";
        if ui.button("Find my best settings").on_hover_text(tip).clicked() {
            shared.ask(Request::Go(Page::Benchmark));
        }
    });
}

fn work_sliders(ui: &mut Ui, work: &mut Work) {
    let (mut mean, mut spread) = (work.mean(), work.most() - work.mean());
    let tip = "How long the CPU works in each frame, on average. It stands in for a game.";
    let moved = field(ui, "Frame work", tip, |ui| {
        duration_slider(ui, "Frame work", &mut mean, 30 * MILLISECOND)
    });
    let tip = "Each frame's work is up to this much shorter or longer, as in a real game. The \
               place of the wait matters most when the work varies.";
    let varied = field(ui, "Work varies by", tip, |ui| {
        duration_slider(ui, "Work varies by", &mut spread, 5 * MILLISECOND)
    });
    // No frame can have less than no work, so the slider that was not moved gives way.
    if moved {
        spread = spread.min(mean);
    } else if varied {
        mean = mean.max(spread);
    } else {
        return;
    }
    *work = Work::between(mean - spread, mean + spread);
}
