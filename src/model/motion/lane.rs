//! A scene under one timestep.

use super::scene::Body;
use super::{Knobs, LaneFrame, Scene, Setup};
use crate::library::time::{Clock, Nanos};
use crate::model::timestep::{Filter, FrameSteps, Mode, Stepper};

/// The state of the logic after its latest steps.
#[derive(Debug, Clone, Copy)]
pub struct Snapshot {
    body: Body,
    plan: FrameSteps,
    updates: u64,
    /// The time up to which steps were due.
    time: Nanos,
    /// When the newest step ran.
    input_read: Nanos,
}

/// A timestep and the body that it moves. Frames run it, or in `threaded` a thread of its own.
#[derive(Debug, Clone)]
pub struct Logic {
    stepper: Stepper,
    state: Snapshot,
}

impl Logic {
    /// On an open track, the body starts at `from`.
    pub fn new(mode: Mode, setup: &Setup, from: f64) -> Self {
        // A logic thread is woken by its own deadlines, which have nothing to do with refreshes.
        let filter = if mode == Mode::Threaded { Filter::None } else { setup.filter };
        let mut stepper = Stepper::new(mode, filter, setup.timing());
        let plan = stepper.first();
        let body = Body::new(setup.scene, from, setup.knobs.speed, plan.step / 1e9);
        let mut logic =
            Self { stepper, state: Snapshot { body, plan, updates: 0, time: 0, input_read: 0 } };
        logic.take_steps(setup.knobs.speed);
        logic
    }

    pub fn snapshot(&self) -> Snapshot {
        self.state
    }

    /// One turn of a logic thread whose time counts from `origin`: sleeps until a step is due.
    pub fn sleep(&self, clock: &mut dyn Clock, origin: Nanos) {
        let due = origin + self.state.time + self.stepper.until_next();
        if clock.now() < due {
            clock.sleep_until(clock.best_wait(), due);
        }
    }

    /// Runs the steps that are due at `time`, with input read at `now`, and pays for them on `clock`.
    pub fn run(&mut self, clock: &mut dyn Clock, time: Nanos, now: Nanos, knobs: &Knobs) {
        self.state.plan = self.stepper.next((time - self.state.time).max(0));
        self.state.time = self.state.time.max(time);
        if self.state.plan.steps > 0 {
            self.state.input_read = now;
        }
        self.take_steps(knobs.speed);
        clock.work(knobs.logic_cost * Nanos::from(self.state.plan.steps));
    }

    fn take_steps(&mut self, speed: f64) {
        let Snapshot { body, plan, updates, .. } = &mut self.state;
        for _ in 0..plan.steps {
            body.step(plan.step / 1e9, speed);
        }
        *updates += u64::from(plan.steps);
    }
}

/// Where a lane's logic runs, and what its frames have shown.
#[derive(Debug, Clone)]
pub struct Lane {
    /// None if it is on another thread.
    logic: Option<Logic>,
    scene: Scene,
    overshoots: u32,
    updates: u64,
}

impl Lane {
    pub fn new(mode: Mode, setup: &Setup, from: f64) -> Self {
        let logic = (mode != Mode::Threaded).then(|| Logic::new(mode, setup, from));
        Self { logic, scene: setup.scene, overshoots: 0, updates: 0 }
    }

    /// Runs the logic up to `time` in a frame that starts at `start`, unless it has its own thread.
    pub fn update(&mut self, clock: &mut dyn Clock, time: Nanos, start: Nanos, knobs: &Knobs) {
        if let Some(logic) = &mut self.logic {
            logic.run(clock, time, start, knobs);
        }
    }

    /// Draws the frame. `published` is the newest that the logic thread has finished.
    pub fn draw(&mut self, mut time: Nanos, start: Nanos, published: &Snapshot) -> LaneFrame {
        let state = self.logic.as_ref().map_or(published, |logic| &logic.state);
        let mut plan = state.plan;
        if self.logic.is_none() {
            // A logic thread follows the real clock, and not the pacer's plan.
            time = start;
            plan.blend = (plan.blend + (start - state.time) as f64 / plan.step).clamp(0.0, 1.0);
        }
        let position = state.body.blended(plan.blend);
        let outside = self.scene == Scene::Bounce && !(0.0..=1.0).contains(&position);
        self.overshoots = self.overshoots.saturating_add(u32::from(outside));
        let steps = (state.updates - self.updates) as u32;
        self.updates = state.updates;
        LaneFrame {
            position,
            body: state.body.position,
            shown: plan.shown(),
            newest: plan.newest,
            lag: time as f64 - plan.dropped - plan.shown(),
            input_read: state.input_read,
            held_back: (1.0 - plan.blend).max(0.0) * plan.step,
            dropped: plan.dropped,
            blend: plan.blend,
            steps,
            faults: state.body.faults + self.overshoots,
            updates: state.updates,
        }
    }
}
