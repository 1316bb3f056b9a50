//! A small window that times its own frames. Vsync can only be chosen as a window opens, so this
//! runs in a process of its own.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::Context;
use eframe::egui::{Ui, ViewportCommand};

use super::widgets::{page, track};
use super::{launch, theme};
use crate::library::time::RealClock;
use crate::machine::measure::WindowFrames;
use crate::machine::measure::window::{Recorder, WindowPace};

struct Window {
    recorder: Rc<RefCell<Recorder<RealClock>>>,
    mode: WindowPace,
    done: bool,
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let Some(time) = (!self.done).then(|| self.recorder.borrow_mut().frame()).flatten() else {
            self.done = true;
            return ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        };
        page(ui, |ui| {
            ui.label(format!("Timing this window's frames: {}. Keep it in view.", self.mode));
            track(ui, "Moving object", 56.0, theme::palette(ui).series[0], &[time as f64 / 2e9]);
        });
        ui.ctx().request_repaint();
    }
}

/// Opens the window, and returns its frames once `recorder` has had enough.
pub fn measure_frames(
    recorder: Recorder<RealClock>,
    mode: WindowPace,
) -> anyhow::Result<WindowFrames> {
    let recorder = Rc::new(RefCell::new(recorder));
    let window = Window { recorder: Rc::clone(&recorder), mode, done: false };
    let mut options = launch::options([420.0, 110.0]);
    options.glow_options.vsync = mode == WindowPace::Vsync;
    let create = |context: &eframe::CreationContext| {
        theme::install(&context.egui_ctx);
        Ok(Box::new(window) as Box<dyn eframe::App>)
    };
    launch::show(options, Box::new(create))?;
    recorder
        .borrow()
        .result(crate::base::system::is_wayland())
        .context("the window was closed before a frame had been timed")
}
