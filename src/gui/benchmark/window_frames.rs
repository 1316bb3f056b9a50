//! Timing a real window's frames, beside the loop thread's.

use std::process::Command;
use std::sync::mpsc::{self, Receiver};

use anyhow::{Context as _, ensure};
use eframe::egui::{Context, Ui, vec2};

use crate::gui::shared::SharedState;
use crate::gui::theme::CONTROL_HEIGHT;
use crate::gui::widgets::{Tone, caption, card, choice, facts, heading};
use crate::measure::window::WindowPace;
use crate::measure::{Measurements, WindowFrames};
use crate::preset::Settings;
use crate::time::format_duration;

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
        let measured = shared.preset.measurements.as_ref().filter(|run| !run.window.is_empty());
        if shared.opened && measured.is_none() {
            return;
        }
        let rows: Vec<_> = measured
            .iter()
            .flat_map(|run| {
                run.window.iter().map(|frames| (frames.mode.clone(), describe(frames, run)))
            })
            .collect();
        card(ui, |ui| {
            heading(ui, "A real window's frames");
            caption(
                ui,
                "The benchmark times a loop that draws nothing. This opens a small window for six seconds and times that, GPU and compositor included.",
            );
            facts(ui, 110.0, &rows);
            if self.is_busy() {
                ui.label("Timing the small window. Keep it in view.");
            } else if crate::os::is_wayland() {
                ui.label(crate::measure::window::WAYLAND);
            } else if !shared.opened {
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
            (WindowPace::Uncapped, "uncapped", "As fast as it can draw."),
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
        let mut command = crate::os::command_without_console(std::env::current_exe()?);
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

fn describe(frames: &WindowFrames, run: &Measurements) -> String {
    let median = |us: f64| format_duration(us * 1e3);
    let own = frames.error_us().map(|error| format!(" Median error: {}.", median(error.p50)));
    let in_loop = frames.target_fps.and_then(|rate| run.row(&frames.mode, rate, 0));
    let beside = in_loop.map(|row| format!(" The loop alone had {}.", median(row.error_us.p50)));
    frames.verdict() + &own.unwrap_or_default() + &beside.unwrap_or_default()
}
