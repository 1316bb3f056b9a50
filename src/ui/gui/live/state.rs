//! What the Live page runs: a person's own settings, or a guest's from a preset or a capture.

use std::sync::Arc;

use super::lanes::Lanes;
use crate::library::limiter::Placement;
use crate::library::time::{Nanos, Rate};
use crate::machine::measure::Work;
use crate::model::live::{FrameSource, Live, LiveSettings};
use crate::model::simulate::Machine;
use crate::preset::benchmark;
use crate::preset::file::{Preset, Settings};
use crate::ui::gui::remembered::Remembered;
use crate::ui::gui::shared::SharedState;
use crate::ui::gui::widgets::{Tone, shortened};

/// A longer name in the banner would push the plots out of the window.
const LONGEST_NAME: usize = 48;

/// What plays in place of a person's own settings.
pub struct Guest {
    pub banner: String,
    /// The settings to go back to, and whether their cap followed the display.
    own: (LiveSettings, bool),
    /// Whether it is here only because its preset is on show.
    came_unasked: bool,
}

pub struct LivePage {
    pub(super) settings: LiveSettings,
    /// The loop, while the page is in sight.
    pub(super) live: Option<Live>,
    pub(super) guest: Option<Guest>,
    /// The count of opened presets when this page last took one, or was told what to run.
    openings: u64,
    /// Whether the cap follows the display, as it does until a person sets one.
    pub(super) follows_display: bool,
    /// Whether a person has changed anything.
    pub(super) touched: bool,
    /// The settings of the preset on show, as they were when a person last changed something here.
    pub(super) changed_over: Option<Settings>,
    pub(super) log_counts: bool,
    pub(super) lanes: Lanes,
}

impl LivePage {
    pub fn new(source: FrameSource, remembered: &Remembered, shared: &SharedState) -> Self {
        let settings = LiveSettings { source, speed: 1.0, ..LiveSettings::new(Rate::whole(60)) };
        let mut page = Self {
            settings,
            live: None,
            guest: None,
            openings: 0,
            follows_display: true,
            touched: false,
            changed_over: None,
            log_counts: false,
            lanes: Lanes::default(),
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
        (self.follows_display, self.changed_over) = (false, None);
        self.touched &= self.guest.is_some();
        settings.method = benchmark::method(chosen)?;
        Ok(())
    }

    /// `base` with what a person changed here, unless `base` itself has changed since.
    pub fn tried_over(&self, base: &Settings) -> Option<Settings> {
        self.changed_over.as_ref().filter(|over| *over == base && self.guest.is_none())?;
        let mut tried = over(&self.settings, base.clone());
        // That rate is there to make judder plain, and is nobody's choice.
        if self.settings.logic == LiveSettings::SLOW_LOGIC {
            tried.timestep.logic_hz = base.timestep.logic_hz;
        }
        Some(tried)
    }

    /// Adds any changes that a person made here to what is kept for the next start.
    pub fn remember(&self, remembered: &mut Remembered) {
        if self.touched {
            let (own, follows_display) = match &self.guest {
                Some(Guest { own, .. }) => (&own.0, own.1),
                None => (&self.settings, self.follows_display),
            };
            remembered.live = Some(over(own, remembered.live.take().unwrap_or_default()));
            remembered.live_cap_chosen = !follows_display;
        }
    }

    /// Takes up a preset that has been opened, and lets it go when it leaves the show.
    pub(super) fn follow(&mut self, shared: &mut SharedState) {
        if !shared.opened && self.guest.as_ref().is_some_and(|guest| guest.came_unasked) {
            self.go_home();
        } else if shared.opened && self.openings != shared.openings {
            let preset = shared.preset.clone();
            if self.replay(&preset, shared).is_err() {
                let name = shortened(&preset.name, LONGEST_NAME);
                self.welcome(format!("Running the settings of “{name}” on this machine."), shared);
                self.take_or_say(&preset.settings, shared);
            }
            self.guest.iter_mut().for_each(|guest| guest.came_unasked = true);
        }
    }

    pub fn run_here(&mut self, chosen: &Settings, shared: &mut SharedState) {
        self.go_home();
        self.openings = shared.openings;
        self.take_or_say(chosen, shared);
    }

    pub fn replay(&mut self, preset: &Preset, shared: &mut SharedState) -> Result<(), String> {
        let machine = Machine::replay(&preset.name, preset.measurements.as_ref(), None)
            .map_err(|refusal| refusal.to_string())?;
        let banner = format!(
            "Replaying the sleeps measured in “{}”. You can try any limiter on that machine. The figures are simulated.",
            shortened(&preset.name, LONGEST_NAME)
        );
        self.welcome(banner, shared);
        self.take_or_say(&preset.settings, shared);
        self.settings.source = FrameSource::Simulated(machine);
        Ok(())
    }

    pub fn play(&mut self, name: &str, intervals: Arc<[Nanos]>, shared: &SharedState) {
        let banner = format!(
            "Playing the frame times captured in {}. The motion is simulated from them.",
            shortened(name, LONGEST_NAME)
        );
        self.welcome(banner, shared);
        self.settings.fps = FrameSource::usual_rate(&intervals).unwrap_or(self.settings.fps);
        (self.settings.source, self.settings.paused, self.follows_display) =
            (FrameSource::Recorded(intervals), false, false);
    }

    fn take_or_say(&mut self, chosen: &Settings, shared: &mut SharedState) {
        if let Err(reason) = self.take(chosen) {
            shared.notify(
                Tone::Caution,
                format!("Live cannot run that limiter, so it keeps the one that it had: {reason}"),
            );
        }
    }

    fn welcome(&mut self, banner: String, shared: &SharedState) {
        self.go_home();
        let own = (self.settings.clone(), self.follows_display);
        (self.guest, self.openings) =
            (Some(Guest { banner, own, came_unasked: false }), shared.openings);
    }

    pub(super) fn go_home(&mut self) {
        if let Some(guest) = self.guest.take() {
            (self.settings, self.follows_display) = guest.own;
        }
    }
}

/// `base` with these settings in it.
pub fn over(settings: &LiveSettings, mut base: Settings) -> Settings {
    (base.fps, base.timestep.logic_hz) = (settings.fps, settings.logic);
    base.work = Some(settings.work).filter(|work| *work != Work::default());
    settings.method.id().clone_into(&mut base.limiter.method);
    base.placement = Some(settings.placement.to_string());
    base.limiter.margin_us = Some(settings.tuning.margin as f64 / 1e3);
    base
}
