//! Opening the real window.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{Context, Ui, ViewportBuilder, Visuals};

use super::widgets::Tone;
use super::{App, logo};
use crate::base::system;
use crate::base::text::with_causes;
use crate::model::live::FrameSource;
use crate::preset::file::Store;

const LEAST_SIZE: [f32; 2] = [1_000.0, 640.0];
const FIRST_SIZE: [f32; 2] = [1_240.0, 760.0];

struct Window {
    app: App,
    /// A failure to keep the settings comes too late to be shown in the window.
    report: fn(&str),
    /// The name of the window's monitor and its rate in mHz, when the exact rate was last asked for.
    monitor: Option<(String, Option<u32>)>,
}

impl eframe::App for Window {
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.app.poll(ctx);
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        let monitor = frame.winit_window().and_then(|window| window.current_monitor());
        self.app.shared.screen_size = monitor.as_ref().map(|on| on.size().into());
        let monitor = monitor.and_then(|on| Some((on.name()?, on.refresh_rate_millihertz())));
        if monitor != self.monitor {
            self.app.exact_refresh_hz =
                monitor.as_ref().and_then(|on| system::exact_refresh_hz(&on.0));
            self.monitor = monitor;
        }
        self.app.show(ui);
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        if let Err(error) = self.app.remember() {
            (self.report)(&format!("the settings were not kept: {}", with_causes(error)));
        }
    }

    fn clear_color(&self, visuals: &Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }
}

pub(super) fn options(size: [f32; 2]) -> eframe::NativeOptions {
    let viewport = ViewportBuilder::default()
        .with_app_id("tickscope")
        .with_icon(Arc::new(logo::icon()))
        .with_inner_size(size);
    // Flat colours gain nothing from dithering, and a software renderer pays for it.
    eframe::NativeOptions { viewport, dithering: false, ..Default::default() }
}

/// Opens a window, and returns when it has been closed.
pub(super) fn show(
    options: eframe::NativeOptions,
    create: eframe::AppCreator,
) -> anyhow::Result<()> {
    let cause = match system::missing_window_library() {
        Some((library, package)) => format!(
            "the library {library} is missing. Install it: on Debian and Ubuntu, its package is \
             `{package}`"
        ),
        None => match eframe::run_native("Tickscope", options, create) {
            Ok(()) => return Ok(()),
            // This one prints every setting that was asked for.
            Err(eframe::Error::NoGlutinConfigs(..)) => {
                "no OpenGL driver answered. The window needs OpenGL 2.0".to_owned()
            }
            Err(error) => format!("{error}. The window needs a display with OpenGL 2.0"),
        },
    };
    anyhow::bail!("cannot open a window: {cause}. `tickscope bench` works without a window")
}

/// Shows the window, with `files` open, until it is closed. `report` is given any late warning.
pub fn run(files: Vec<PathBuf>, report: fn(&str)) -> anyhow::Result<()> {
    let store = Store::user();
    let mut app = App::new(store.as_ref().ok().cloned(), FrameSource::Real);
    if let Err(error) = store {
        app.shared
            .notify(Tone::Caution, format!("Nothing will be kept for the next start: {error}"));
    }
    app.dialog.native = true;
    app.open(files);
    let size = app.remembered.size.unwrap_or(FIRST_SIZE);
    let mut options = options([0, 1].map(|axis| size[axis].clamp(LEAST_SIZE[axis], 8_192.0)));
    options.viewport = options.viewport.with_min_inner_size(LEAST_SIZE);
    system::leave_own_console();
    let create = |context: &eframe::CreationContext| {
        app.install(&context.egui_ctx);
        Ok(Box::new(Window { app, report, monitor: None }) as Box<dyn eframe::App>)
    };
    show(options, Box::new(create))
        .inspect_err(|error| system::show_fatal_error(&error.to_string()))
}
