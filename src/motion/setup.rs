//! What a game loop is asked to do.

use super::{DisplayModel, Refresh, Scene};
use crate::limiter::{Method, Tuning};
use crate::measure::Work;
use crate::time::{Nanos, Rate};
use crate::timestep::{Filter, Mode, Timing};

/// A game loop. A change to anything but its knobs starts it afresh.
#[derive(Debug, Clone, PartialEq)]
pub struct Setup {
    pub method: Method,
    /// In a simulation, replaces the method with `ms-pattern` written so that it fails at the wrap.
    pub naive_wrap: bool,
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
            speed: 0.5,
        }
    }
}

impl Setup {
    /// An adaptive limiter and a display at `fps`, and logic at 60 Hz.
    pub fn new(fps: Rate, modes: &[Mode]) -> Self {
        Self {
            method: Method::Adaptive,
            naive_wrap: false,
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
