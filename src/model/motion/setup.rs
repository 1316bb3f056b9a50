//! What a game loop is asked to do.

use super::{DisplayModel, Fault, Refresh, Scene};
use crate::library::limiter::{Method, Placement, Tuning};
use crate::library::time::{MICROSECOND, Nanos, Rate};
use crate::machine::measure::Work;
use crate::model::timestep::{Filter, Mode, Timing};

/// 512 samples at 44.1 kHz.
const AUDIO_BLOCK: Nanos = 11_610 * MICROSECOND;

/// A game loop. A change to anything but its knobs starts it afresh.
#[derive(Debug, Clone, PartialEq)]
pub struct Setup {
    pub method: Method,
    pub placement: Placement,
    /// In a simulation, a faulty limiter that replaces the method and the placement.
    pub fault: Option<Fault>,
    /// How long a block of sound lasts, for [`Fault::AudioBlocks`].
    pub audio_block: Nanos,
    /// The cap.
    pub fps: Rate,
    pub display: DisplayModel,
    pub logic: Rate,
    /// One lane for each, all driven by the same frames. No more than there are modes.
    pub modes: Vec<Mode>,
    pub filter: Filter,
    pub scene: Scene,
    pub seed: u64,
    pub knobs: Knobs,
}

/// The settings that a running loop takes up from one frame to the next.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Knobs {
    pub tuning: Tuning,
    /// What drawing a frame costs.
    pub work: Work,
    /// What a logic step costs.
    pub logic_cost: Nanos,
    /// The standard deviation of a random delay to each frame's start.
    pub jitter: Nanos,
    /// How much longer a hitch makes a frame.
    pub hitch: Nanos,
    /// The time from one hitch to the next, or 0 if they do not repeat.
    pub hitch_every: Nanos,
    /// In the steady and camera scenes, lengths of the track a second.
    pub speed: f64,
}

impl Default for Knobs {
    fn default() -> Self {
        Self {
            tuning: Tuning::default(),
            work: Work::default(),
            logic_cost: 0,
            jitter: 0,
            hitch: 0,
            hitch_every: 0,
            speed: 0.5,
        }
    }
}

impl Setup {
    /// An adaptive limiter and a display at `fps`, and logic at 60 Hz.
    pub fn new(fps: Rate, modes: &[Mode]) -> Self {
        Self {
            method: Method::Adaptive,
            placement: Placement::AfterPresent,
            fault: None,
            audio_block: AUDIO_BLOCK,
            fps,
            display: DisplayModel { hz: fps, refresh: Refresh::Free },
            logic: Rate::whole(60),
            modes: modes.to_vec(),
            filter: Filter::None,
            scene: Scene::Steady,
            seed: 0,
            knobs: Knobs::default(),
        }
    }

    /// Where the loop really waits. Every faulty limiter waits after the present.
    pub fn wait_placement(&self) -> Placement {
        if self.fault.is_some() { Placement::AfterPresent } else { self.placement }
    }

    pub fn is_threaded(&self) -> bool {
        self.modes.contains(&Mode::Threaded)
    }

    pub(super) fn timing(&self) -> Timing {
        let DisplayModel { hz, refresh } = self.display;
        let (frames, lead) = match refresh {
            Refresh::Free => (self.fps, Some(hz.period_ns() / 2)),
            Refresh::Vrr if self.fps < hz => (self.fps, None),
            Refresh::Vsync | Refresh::Vrr => (self.fps.min(hz), Some(hz.period_ns())),
        };
        Timing { logic: self.logic, display: hz, frames, lead }
    }
}
