//! What each mode does with a frame's time.

use super::filter::Smoother;
use super::phase_lock::PhaseLock;
use super::{Filter, Mode};
use crate::library::time::{Nanos, Rate};
use crate::library::timestep::FixedTimestep;

/// What a game knows of its own timing.
#[derive(Debug, Clone, Copy)]
pub struct Timing {
    /// The rate of fixed steps, which is also the rate that the game was designed for.
    pub logic: Rate,
    pub display: Rate,
    /// The rate at which frames are expected.
    pub frames: Rate,
    /// The usual time from a frame's start to its display. None if the display has no rhythm of
    /// its own, but shows each frame as it comes.
    pub lead: Option<Nanos>,
}

impl Timing {
    /// How often the display really refreshes. A variable one does so once for each frame.
    fn refreshes(&self) -> Rate {
        if self.lead.is_some() { self.display } else { self.frames }
    }
}

/// What to do in one frame. Times are in nanoseconds.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct FrameSteps {
    pub steps: u32,
    /// The length of each step.
    pub step: f64,
    /// The weight of the newest state against the one before. Above 1, it is carried forward.
    pub blend: f64,
    /// The simulated time of the newest state, once the steps have run.
    pub newest: f64,
    /// All the time that the cap on catch-up has dropped so far.
    pub dropped: f64,
}

impl FrameSteps {
    /// The simulated time that the frame shows.
    pub fn shown(&self) -> f64 {
        self.newest - (1.0 - self.blend) * self.step
    }
}

/// A running mode. For `threaded`, it is the logic thread's own.
#[derive(Debug, Clone)]
pub struct Stepper {
    mode: Mode,
    timing: Timing,
    smoother: Smoother,
    accumulator: FixedTimestep,
    lock: PhaseLock,
    /// Steps for each one of the accumulator's.
    multiple: u32,
    /// Steps that are due and have not run.
    backlog: u32,
    total_steps: u64,
    plan: FrameSteps,
}

impl Stepper {
    pub fn new(mode: Mode, filter: Filter, timing: Timing) -> Self {
        let (rate, multiple) = match mode {
            Mode::DisplayLocked => {
                let hz = timing.refreshes();
                (hz, (timing.logic.as_f64() / hz.as_f64()).round().max(1.0))
            }
            _ => (timing.logic, 1.0),
        };
        Self {
            mode,
            timing,
            smoother: Smoother::new(filter, timing.display, timing.frames),
            accumulator: FixedTimestep::new(rate),
            lock: PhaseLock::new(timing.frames),
            multiple: multiple as u32,
            backlog: 0,
            total_steps: 0,
            plan: FrameSteps { step: 1e9 / rate.as_f64() / multiple, ..FrameSteps::default() },
        }
    }

    /// The first frame, before which no time has passed.
    pub fn first(&mut self) -> FrameSteps {
        let steps = match self.mode {
            // Half a refresh in hand keeps noise from tipping the count either way.
            Mode::DisplayLocked => {
                self.accumulator.advance_ns(self.timing.refreshes().period_ns() / 2).0
            }
            // One step more than is due brackets the time to be shown.
            Mode::Predictive => self.accumulator.advance_ns(self.timing.lead.unwrap_or(0)).0 + 1,
            _ => 0,
        };
        self.take(steps)
    }

    /// A frame that starts `delta` after the last.
    pub fn next(&mut self, delta: Nanos) -> FrameSteps {
        let delta = self.smoother.apply(delta);
        let steps = match self.mode {
            Mode::PerFrame => 1,
            Mode::Delta => {
                let (step, newest) = (delta as f64, self.plan.newest + delta as f64);
                self.plan = FrameSteps { steps: 1, step, blend: 1.0, newest, dropped: 0.0 };
                return self.plan;
            }
            Mode::FixedSingle => {
                let owed = self.backlog + self.drain(delta);
                let left = owed.saturating_sub(1);
                self.backlog = left.min(self.accumulator.most_steps());
                self.plan.dropped += f64::from(left - self.backlog) * self.plan.step;
                owed.min(1)
            }
            Mode::Predictive if self.timing.lead.is_some() => {
                let locked = self.lock.advance(delta);
                self.drain(locked)
            }
            _ => self.drain(delta) * self.multiple,
        };
        self.take(steps)
    }

    /// The time until another step is due.
    pub fn until_next(&self) -> Nanos {
        self.accumulator.until_next()
    }

    fn drain(&mut self, delta: Nanos) -> u32 {
        let (steps, dropped) = self.accumulator.advance_ns(delta);
        self.plan.dropped += dropped as f64;
        steps
    }

    fn take(&mut self, steps: u32) -> FrameSteps {
        self.total_steps += u64::from(steps);
        self.plan.steps = steps;
        self.plan.newest = self.total_steps as f64 * self.plan.step;
        self.plan.blend = match self.mode {
            Mode::Interpolated | Mode::Threaded | Mode::Predictive => self.accumulator.blend(),
            Mode::Extrapolated => 1.0 + self.accumulator.blend(),
            _ => 1.0,
        };
        self.plan
    }
}

impl FixedTimestep {
    /// The time until another step is owed.
    fn until_next(&self) -> Nanos {
        (self.length() - self.owed).div_ceil(u128::from(self.rate.fraction().0)) as Nanos
    }

    /// The steps that fit the cap on catch-up.
    fn most_steps(&self) -> u32 {
        (self.max_catch_up / self.rate.period_ns()) as u32
    }
}
