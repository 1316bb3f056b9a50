//! Timing a real window's frames, beside the loop thread's.

use std::process::Command;
use std::sync::mpsc::{self, Receiver};

use anyhow::{Context as _, ensure};
use eframe::egui::{Context, Ui, vec2};

use crate::machine::measure::WindowFrames;
use crate::machine::measure::window::WindowPace;
use crate::preset::file::Settings;
use crate::report::window_frames::{WAYLAND, describe};
use crate::ui::gui::shared::SharedState;
use crate::ui::gui::theme::CONTROL_HEIGHT;
use crate::ui::gui::widgets::{Tone, caption, card, choice, heading};

pub struct Section {
    pace: WindowPace,
    waiting: Option<Receiver<anyhow::Result<WindowFrames>>>,
}

impl Default for Section {
    fn default() -> Self {
        Self { pace: WindowPace::Vsync, waiting: None }
    }
}

impl Section {
    pub fn is_busy(&self) -> bool {
        self.waiting.is_some()
    }

    pub fn poll(&mut self, shared: &mut SharedState) {
        let Some(outcome) = self.waiting.as_ref().and_then(|waiting| waiting.try_recv().ok())
        else {
            return;
        };
        self.waiting = None;
        match outcome {
            Ok(frames) => {
                shared.show_own();
                shared.notify(Tone::Good, describe(&frames, None));
                let kept = &mut shared.preset.measurements.get_or_insert_default().window;
                kept.retain(|earlier| earlier.mode != frames.mode);

                kept.push(frames);
            }
            Err(error) => {
                shared.notify(Tone::Bad, format!("The window's frames were not timed: {error:#}"));
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        if shared.opened {
            return;
        }
        card(ui, |ui| {
            heading(ui, "A real window's frames");
            caption(
                ui,
                "The benchmark times a loop that draws nothing. This test opens a small window \
                 for six seconds and times its frames, so it includes the GPU and the compositor.",
            );

            if self.is_busy() {
                ui.label("Timing the small window. Keep it in view.");
            } else if crate::base::system::is_wayland() {
                ui.label(WAYLAND);
            } else {
                ui.horizontal(|ui| self.controls(ui, shared));
            }
        });
    }

    fn controls(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        let mut options = vec![
            (
                WindowPace::Vsync,
                "vsync",
                "Finds whether vsync works, and the display's true refresh rate.",
            ),
            (
                WindowPace::Uncapped,
                "uncapped",
                "The window draws as fast as it can, with no limiter and no vsync.",
            ),
        ];
        options.extend(
            shared
                .methods
                .iter()
                .map(|&method| (WindowPace::Limiter(method), method.id(), method.summary())),
        );
        ui.allocate_ui(vec2(170.0, CONTROL_HEIGHT), |ui| {
            choice(ui, "Window pacing", &mut self.pace, &options)
        });
        if ui.button("Time a window").clicked()
            && let Err(error) = self.start(ui.ctx().clone(), &shared.preset.settings)
        {
            shared.notify(Tone::Bad, format!("The window's frames were not timed: {error}"));
        }
    }

    fn start(&mut self, ctx: Context, settings: &Settings) -> std::io::Result<()> {
        let mut command = crate::base::system::command_without_console(std::env::current_exe()?);
        command.args([
            "window-frames",
            "--json",
            "--pace",
            &self.pace.to_string(),
            "--fps",
            &settings.fps.to_string(),
        ]);
        command.args(["--margin", &format!("{}ns", settings.limiter.tuning().margin)]);
        let (sender, receiver) = mpsc::channel();
        std::thread::Builder::new().name("window frames".to_owned()).spawn(move || {
            // The window may have closed meanwhile.
            drop(sender.send(run(command)));
            ctx.request_repaint();
        })?;
        self.waiting = Some(receiver);
        Ok(())
    }
}

fn run(mut command: Command) -> anyhow::Result<WindowFrames> {
    let output = command.output().context("cannot start a second window")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(serde_json::from_slice(&output.stdout)?)
}
