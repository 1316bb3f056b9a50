//! The Live page's controls. Each takes effect at once.

use eframe::egui::{Button, Key, Ui, vec2};

use super::LivePage;
use crate::gui::shared::{Page, Request, SharedState};
use crate::gui::shortcuts;
use crate::gui::theme::{CONTROL_HEIGHT, GAP};
use crate::gui::widgets::{
    choice, duration_slider, field, method_choice, primary, rate_field, slider,
};
use crate::limiter::Method;
use crate::live::FrameSource;
use crate::measure::Work;
use crate::time::MILLISECOND;

const SLOW_MOTION: f64 = 0.15;

impl LivePage {
    pub(super) fn controls(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        let before = (
            self.settings.method,
            self.settings.fps,
            self.settings.logic,
            self.settings.work,
            self.settings.tuning,
        );
        let recorded = matches!(self.settings.source, FrameSource::Recorded(_));
        ui.add_enabled_ui(!recorded, |ui| self.limiter_controls(ui, shared));
        let settings = &mut self.settings;
        field(
            ui,
            "Logic rate, Hz",
            "How often the game's logic moves the object. Frames in between repeat it or blend it.",
            |ui| {
                rate_field(ui, "Logic rate", &mut settings.logic);
            },
        );
        field(ui, "Speed", "How fast the object moves, in lengths of the track a second.", |ui| {
            slider(ui, "Speed", &mut settings.speed, 0.1..=2.0, "/s");
        });
        self.touched |= before
            != (settings.method, settings.fps, settings.logic, settings.work, settings.tuning);
        self.transport(ui);
        ui.separator();
        ui.vertical_centered_justified(|ui| {
            if primary(ui, "Find my best settings").on_hover_text("Go to the benchmark").clicked() {
                shared.ask(Request::Go(Page::Benchmark));
            }
            let keep = ui.add_enabled(!recorded, Button::new("Export these settings"));
            if keep.on_hover_text("Put them in the preset on show, and go to Share").clicked() {
                shared.ask(Request::Export(self.settings_over(shared.preset.settings.clone())));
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
        field(
            ui,
            "Compare with",
            "A second limiter, drawn in the same histogram. It runs on a thread of its own.",
            |ui| {
                let each =
                    methods.iter().map(|&method| (Some(method), method.id(), method.summary()));
                let options: Vec<_> = [(None, "nothing", "")].into_iter().chain(each).collect();
                choice(ui, "Compare with", &mut settings.overlay, &options);
            },
        );
        if [Some(settings.method), settings.overlay].contains(&Some(Method::Hybrid)) {
            field(
                ui,
                "Hybrid margin",
                "How long before the deadline hybrid wakes, to spin the rest.",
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
        field(ui, "Frame work", "Real CPU work in each frame, standing in for a game's.", |ui| {
            let mut work = settings.work.mean();
            if duration_slider(ui, "Frame work", &mut work, 30 * MILLISECOND) {
                settings.work = Work::between(work, work);
            }
        });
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
            if button("Slow", slow, "Play the objects in slow motion", Key::S) {
                self.settings.playback = if slow { 1.0 } else { SLOW_MOTION };
            }
            if button("Reset", false, "Forget the frames so far", Key::R)
                && let Some(live) = &mut self.live
            {
                live.reset();
            }
        });
    }
}
