//! The Live page's view model: one loop with two lanes, and a second loop to compare with.

use super::player::{FrameSource, Player};
use crate::library::limiter::{Method, Placement, Tuning};
use crate::library::time::{MICROSECOND, Nanos, Rate};
use crate::machine::measure::Work;
use crate::model::motion::{Knobs, Setup};
use crate::model::timestep::Mode;

/// The one way in which a second loop differs from the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rival {
    Method(Method),
    Placement(Placement),
}

impl Rival {
    pub fn id(self) -> &'static str {
        match self {
            Self::Method(method) => method.id(),
            Self::Placement(placement) => placement.id(),
        }
    }
}

/// Everything that the page lets a person change. Edit it freely: the next update takes it up.
#[derive(Debug, Clone, PartialEq)]
pub struct LiveSettings {
    pub source: FrameSource,
    pub method: Method,
    pub placement: Placement,
    pub tuning: Tuning,
    /// The cap.
    pub fps: Rate,
    /// The window's refresh rate. It decides the display's beat, and nothing else.
    pub display: Rate,
    pub logic: Rate,
    pub work: Work,
    /// The object's speed, in lengths of the track a second.
    pub speed: f64,
    /// The share of real time at which the lanes play: 1, or less for slow motion.
    pub playback: f64,
    pub paused: bool,
    /// The error up to which an interval is on time.
    pub tolerance: Nanos,
    /// A second loop, for the histogram. On this machine it has a thread of its own.
    pub overlay: Option<Rival>,
}

impl LiveSettings {
    /// The logic rate at first. It divides no common refresh rate, so the two lanes differ plainly.
    pub const SLOW_LOGIC: Rate = Rate::whole(22);

    /// This machine, capped at the display's own rate.
    pub fn new(display: Rate) -> Self {
        let knobs = Knobs::default();
        Self {
            source: FrameSource::Real,
            method: Method::Adaptive,
            placement: Placement::AfterPresent,
            tuning: knobs.tuning,
            fps: display,
            display,
            logic: Self::SLOW_LOGIC,
            work: knobs.work,
            speed: knobs.speed,
            playback: 1.0,
            paused: false,
            tolerance: 250 * MICROSECOND,
            overlay: None,
        }
    }

    fn setup(&self, modes: &[Mode]) -> Setup {
        let knobs =
            Knobs { tuning: self.tuning, work: self.work, speed: self.speed, ..Knobs::default() };
        let mut setup = Setup { logic: self.logic, knobs, ..Setup::new(self.fps, modes) };
        (setup.method, setup.placement) = (self.method, self.placement);
        setup.display.hz = self.display;
        setup
    }
}

/// The display's own share of uneven motion, which no timestep can remove.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DisplayJudder {
    /// The animation error that it causes: root mean square, in milliseconds.
    pub error_ms: f64,
    /// Refreshes a second that repeat a frame; if negative, frames a second that are never shown.
    pub repeats_per_second: f64,
}

/// Dropping it ends its threads.
pub struct Live {
    pub settings: LiveSettings,
    main: Player,
    overlay: Option<Player>,
}

impl Live {
    /// The lanes, in the order of their indices in a [`Player`] and its readings.
    pub const LANES: [Mode; 2] = [Mode::Interpolated, Mode::Fixed];

    pub fn new(settings: LiveSettings) -> Self {
        let setup = settings.setup(&Self::LANES);
        Self {
            main: Player::new(&settings.source, &setup, settings.paused),
            overlay: None,
            settings,
        }
    }

    /// Takes up the settings, and moves on by `elapsed` of real time, up to a second. Call it before
    /// each repaint, and once more after pausing.
    pub fn update(&mut self, elapsed: Nanos) {
        let settings = &self.settings;
        let drive = |player: &mut Player, setup: &Setup| {
            (player.playback, player.tolerance) = (settings.playback, settings.tolerance);
            player.set_paused(settings.paused);
            player.set(&settings.source, setup);
            player.update(elapsed);
        };
        drive(&mut self.main, &settings.setup(&Self::LANES));
        match settings.overlay.filter(|_| !matches!(settings.source, FrameSource::Recorded(_))) {
            Some(rival) => {
                let mut setup = settings.setup(&[]);
                match rival {
                    Rival::Method(method) => setup.method = method,
                    Rival::Placement(placement) => setup.placement = placement,
                }
                let start = || Player::new(&settings.source, &setup, settings.paused);
                drive(self.overlay.get_or_insert_with(start), &setup);
            }
            None => self.overlay = None,
        }
    }

    /// Forgets the frames so far, and puts the objects back at the start.
    pub fn reset(&mut self) {
        self.main.reset();
        if let Some(overlay) = &mut self.overlay {
            overlay.reset();
        }
    }

    /// The loop: its intervals, readings and marks, or why it is unavailable.
    pub fn main(&self) -> &Player {
        &self.main
    }

    /// The second loop, which has no lanes. A recording has none.
    pub fn overlay(&self) -> Option<&Player> {
        self.overlay.as_ref()
    }

    /// A lane's judder: its animation error if each frame were shown the moment it is presented.
    /// Root mean square, in milliseconds.
    pub fn judder_ms(&self, lane: usize) -> Option<f64> {
        Some(self.main.readings()?.lanes.get(lane)?.judder_ms?.rms)
    }

    /// The beat of these frames against a modelled display at the window's rate.
    pub fn beat(&self) -> Option<DisplayJudder> {
        let readings = self.main.readings()?;
        Some(DisplayJudder {
            error_ms: readings.lanes.first()?.beat_ms?.rms,
            repeats_per_second: self.settings.display.as_f64() - readings.achieved_fps,
        })
    }
}
