//! The Live page: a paced loop's frame times, next to an object with and without interpolation.

mod controls;
mod frame_times;
mod lanes;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use eframe::egui::Ui;

use super::remembered::Remembered;
use super::shared::SharedState;
use super::theme::GAP;
use super::widgets::{Tone, banner, columns, empty_state, page, shortened, sidebar};
use crate::library::limiter::Placement;
use crate::machine::measure::Work;
use crate::model::live::{FrameSource, Live, LiveSettings};
use crate::model::simulate::Machine;
use crate::preset::benchmark;
use crate::preset::file::{Preset, Settings};

use crate::library::time::{Nanos, Rate};

/// With the previews kept still, only the figures change, and this often.
const STILL_REPAINT: Duration = Duration::from_millis(500);

/// A longer name in the banner would push the plots out of the window.
const LONGEST_NAME: usize = 48;

pub struct LivePage {
    settings: LiveSettings,
    /// The loop, while the page is in sight.
    live: Option<Live>,
    /// Where frames come from when no replay or capture is playing.
    home: FrameSource,
    /// What is playing instead.
    guest: Option<String>,
    /// Whether the cap follows the display, as it does until a person sets one.
    follows_display: bool,
    /// Whether a person has changed anything.
    touched: bool,
    /// The settings of the preset on show, as they were when a person last changed something here.
    changed_over: Option<Settings>,
    log_counts: bool,
    lanes: lanes::Lanes,
}

impl LivePage {
    pub fn new(home: FrameSource, remembered: &Remembered, shared: &SharedState) -> Self {
        let settings =
            LiveSettings { source: home.clone(), speed: 1.0, ..LiveSettings::new(Rate::whole(60)) };
        let mut page = Self {
            settings,
            live: None,
            home,
            guest: None,
            follows_display: true,
            touched: false,
            changed_over: None,
            log_counts: false,
            lanes: lanes::Lanes::default(),
        };
        page.settings.tuning = shared.preset.settings.limiter.tuning();
        if let Some(kept) = &remembered.live {
            // A method from a later release leaves the default in place.
            let _ = page.take(kept);
            page.follows_display = !remembered.live_cap_chosen;
        }
        page
    }

    /// Takes all that it can, and says if the method is unknown.
    fn take(&mut self, chosen: &Settings) -> Result<(), String> {
        let settings = &mut self.settings;
        (settings.fps, settings.logic) = (chosen.fps, chosen.timestep.logic_hz);
        (settings.tuning, settings.work) =
            (chosen.limiter.tuning(), chosen.work.unwrap_or_default());
        (settings.tolerance, settings.paused) = (benchmark::tolerance(chosen), false);
        let placement = chosen.placement.as_deref().and_then(|id| id.parse().ok());
        settings.placement = placement.unwrap_or(Placement::AfterPresent);
        (self.follows_display, self.touched, self.changed_over) = (false, false, None);
        settings.method = benchmark::method(chosen)?;
        Ok(())
    }

    /// `base` with this page's settings in it.
    fn settings_over(&self, mut base: Settings) -> Settings {
        let settings = &self.settings;
        (base.fps, base.timestep.logic_hz) = (settings.fps, settings.logic);
        base.work = Some(settings.work).filter(|work| *work != Work::default());
        settings.method.id().clone_into(&mut base.limiter.method);
        base.placement = Some(settings.placement.to_string());
        base.limiter.margin_us = Some(settings.tuning.margin as f64 / 1e3);
        base
    }

    /// `base` with what a person changed here, unless `base` itself has changed since.
    pub fn tried_over(&self, base: &Settings) -> Option<Settings> {
        self.changed_over.as_ref().filter(|over| *over == base && self.guest.is_none())?;
        let mut tried = self.settings_over(base.clone());
        // That rate is there to make judder plain, and is nobody's choice.
        if self.settings.logic == LiveSettings::SLOW_LOGIC {
            tried.timestep.logic_hz = base.timestep.logic_hz;
        }
        Some(tried)
    }

    /// Adds any changes that a person made here to what is kept for the next start.
    pub fn remember(&self, remembered: &mut Remembered) {
        if self.touched && self.guest.is_none() {
            remembered.live = Some(self.settings_over(remembered.live.take().unwrap_or_default()));
            remembered.live_cap_chosen = !self.follows_display;
        }
    }

    pub fn run_here(&mut self, chosen: &Settings, shared: &mut SharedState) {
        self.go_home();
        if let Err(reason) = self.take(chosen) {
            shared.notify(
                Tone::Caution,
                format!("Live cannot run that limiter, so it keeps the one that it had: {reason}"),
            );
        }
    }

    pub fn replay(&mut self, preset: &Preset, shared: &mut SharedState) -> Result<(), String> {
        let machine = Machine::replay(&preset.name, preset.measurements.as_ref(), None)
            .map_err(|refusal| refusal.to_string())?;
        self.run_here(&preset.settings, shared);
        self.settings.source = FrameSource::Simulated(machine);
        self.guest = Some(format!(
            "Replaying the sleeps measured in “{}”. You can try any limiter on that machine. The figures are simulated.",
            shortened(&preset.name, LONGEST_NAME)
        ));
        Ok(())
    }

    pub fn play(&mut self, name: &str, intervals: Arc<[Nanos]>) {
        self.settings.fps = FrameSource::usual_rate(&intervals).unwrap_or(self.settings.fps);
        (self.settings.source, self.settings.paused, self.follows_display) =
            (FrameSource::Recorded(intervals), false, false);
        self.guest = Some(format!(
            "Playing the frame times captured in {}. The motion is simulated from them.",
            shortened(name, LONGEST_NAME)
        ));
    }

    fn go_home(&mut self) {
        if matches!(self.settings.source, FrameSource::Recorded(_)) {
            self.follows_display = true;
        }
        (self.settings.source, self.guest) = (self.home.clone(), None);
    }

    /// Ends the loop's threads.
    pub fn leave(&mut self) {
        self.live = None;
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut SharedState) {
        self.settings.display = shared.refresh.unwrap_or(Rate::whole(60));
        if self.follows_display {
            self.settings.fps = self.settings.display;
        }
        sidebar(ui, "live controls", |ui| self.controls(ui, shared));
        let mut live = self.live.take().unwrap_or_else(|| Live::new(self.settings.clone()));
        live.settings.clone_from(&self.settings);
        live.update(shared.elapsed);
        page(ui, |ui| self.view(ui, &live, shared));
        if live.main().is_moving() {
            // Where there is no vsync to hold the window back, this does.
            let too_fast = shared.elapsed < self.settings.display.period_ns() / 4;
            let pause = if too_fast { self.settings.display.period() } else { Duration::ZERO };
            ui.ctx().request_repaint_after(if shared.still { STILL_REPAINT } else { pause });
        }
        self.live = Some(live);
    }

    fn view(&mut self, ui: &mut Ui, live: &Live, shared: &SharedState) {
        if let Some(guest) = self.guest.clone() {
            banner(ui, Tone::Info, &guest, |ui| {
                if ui.button("Back to this machine").clicked() {
                    self.go_home();
                }
            });
        }
        if let Some(reason) = live.main().unavailable() {
            let advice =
                format!("{}. Choose another limiter at the left.", reason.replace('`', ""));
            return empty_state(ui, "This limiter cannot run here", &advice, |_| {});
        }
        frame_times::figures(ui, live);
        let height = ui.available_height();
        columns::<2>(ui, |column, ui| {
            if column == 0 {
                let upper = ((height - GAP) * 0.58).floor();
                frame_times::histogram_card(ui, live, upper, &mut self.log_counts);
                frame_times::timeline_card(ui, live, height - GAP - upper);
            } else {
                self.lanes.show(ui, live, height, shared);
            }
        });
    }
}
