//! The loop itself: wait, update, draw, present. The simulator and the live thread both run it.

use super::display::Screen;
use super::lane::Lane;
use super::{Frame, Knobs, Setup, Snapshot};
use crate::limiter::Pace;
use crate::time::{Clock, HostModel, Nanos, VirtualClock};

/// A clock whose thread can also be kept waiting by something other than its limiter.
pub trait LoopClock: Clock {
    fn hold_until(&mut self, time: Nanos);
}

impl<H: HostModel> LoopClock for VirtualClock<H> {
    fn hold_until(&mut self, time: Nanos) {
        let now = self.now();
        self.stall(time - now);
    }
}

/// Call [`draw`](Self::draw) and [`wait`](Self::wait) by turns. Neither allocates.
pub struct GameLoop {
    knobs: Knobs,
    pace: Box<dyn Pace>,
    screen: Screen,
    lanes: Vec<Lane>,
    rng: fastrand::Rng,
    /// The clock's time at the loop's time of zero.
    origin: Nanos,
    hitch: Nanos,
    frame: Frame,
}

impl GameLoop {
    /// A loop whose first frame starts now, as that of `pace` just has.
    pub fn new(setup: &Setup, from: f64, pace: Box<dyn Pace>, clock: &mut dyn Clock) -> Self {
        Self {
            origin: clock.now(),
            knobs: setup.knobs,
            pace,
            screen: Screen::new(setup.display),
            lanes: setup.modes.iter().map(|&mode| Lane::new(mode, setup, from)).collect(),
            rng: fastrand::Rng::with_seed(setup.seed),
            hitch: 0,
            frame: Frame::default(),
        }
    }

    pub fn knobs(&self) -> &Knobs {
        &self.knobs
    }

    /// Takes effect from the next frame that is drawn.
    pub fn set_knobs(&mut self, knobs: Knobs) {
        self.frame.retimed |= Knobs { speed: self.knobs.speed, ..knobs } != self.knobs;
        self.knobs = knobs;
    }

    pub fn origin(&self) -> Nanos {
        self.origin
    }

    /// The frame that was last drawn, or after a wait the start of the next.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Makes the next frame that is drawn take `span` longer.
    pub fn hitch(&mut self, span: Nanos) {
        self.hitch = span;
    }

    /// Goes on after a pause with a new limiter, as if the last frame drawn had started just now.
    pub fn resume(&mut self, last: &Frame, pace: Box<dyn Pace>, clock: &mut dyn Clock) {
        (self.frame, self.pace, self.origin) = (*last, pace, clock.now() - last.start);
        clock.work(last.finished - last.start);
    }

    /// Runs the frame that has just started. `published` is the logic thread's newest state.
    pub fn draw(&mut self, clock: &mut dyn Clock, published: &Snapshot) -> &Frame {
        let Frame { number, start, .. } = self.frame;
        for (lane, drawn) in self.lanes.iter_mut().zip(&mut self.frame.lanes) {
            if number > 0 {
                lane.update(clock, start, &self.knobs);
            }
            *drawn = lane.draw(start, published);
        }
        clock.work(self.knobs.work.draw(&mut self.rng) + std::mem::take(&mut self.hitch));
        self.frame.finished = clock.now() - self.origin;
        self.frame.displayed = self.screen.present(self.frame.finished);
        &self.frame
    }

    /// Waits for the display and the limiter, and starts the next frame.
    pub fn wait(&mut self, clock: &mut impl LoopClock) {
        if self.screen.holds_the_loop() {
            clock.hold_until(self.origin + self.frame.displayed);
        }
        let (cpu, wakeups) = (clock.cpu_time(), clock.usage().wakeups);
        self.pace.wait(clock, &self.knobs.tuning);
        let mut now = clock.now();
        self.frame.wait_cpu = clock.cpu_time() - cpu;
        self.frame.wakeups = clock.usage().wakeups - wakeups;
        if self.knobs.jitter > 0 {
            // An even spread of this width has a standard deviation of 1.
            let delay = self.rng.f64() * 12_f64.sqrt() * self.knobs.jitter as f64;
            clock.hold_until(now + delay as Nanos);
            now = clock.now();
        }
        self.frame.number += 1;
        self.frame.retimed = false;
        self.frame.interval = now - self.origin - self.frame.start;
        self.frame.start = now - self.origin;
        self.frame.budget_limited = self.pace.budget_limited();
    }
}
