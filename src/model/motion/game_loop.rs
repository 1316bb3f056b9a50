//! The loop itself: wait, update, draw, present. The simulator and the live thread both run it.

use super::display::Screen;
use super::lane::Lane;
use super::{DisplayModel, Fault, Frame, Knobs, Refresh, Setup, Snapshot, through_float32};
use crate::library::limiter::{Pace, PacerCore, Placement};
use crate::library::time::{Clock, HostModel, MILLISECOND, Nanos, Rate, VirtualClock};

/// `just-in-time` starts its first frames a whole period early, while it learns the work.
const LEARNING_FRAMES: u32 = 10;

/// With vsync, a wait before the present ends this long before a refresh.
const AHEAD_OF_REFRESH: Nanos = MILLISECOND;

/// A clock whose thread can also be kept waiting by something other than its limiter.
pub trait LoopClock: Clock {
    fn hold_until(&mut self, time: Nanos);

    /// Whether a wait was cut short, after which the clock's time means nothing.
    fn was_cut(&self) -> bool {
        false
    }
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
    pacer: PacerCore,
    placement: Placement,
    fps: Rate,
    display: DisplayModel,
    fault: Option<Fault>,
    screen: Screen,
    lanes: Vec<Lane>,
    rng: fastrand::Rng,
    /// The clock's time at the loop's time of zero.
    origin: Nanos,
    hitch: Nanos,
    /// Frames until the pacer has learnt the work.
    learning: u32,
    frame: Frame,
}

impl GameLoop {
    /// A loop whose first frame starts now, as that of `pace` just has.
    pub fn new(setup: &Setup, from: f64, pace: Box<dyn Pace>, clock: &mut dyn Clock) -> Self {
        let placement = setup.wait_placement();
        let mut game = Self {
            origin: clock.now(),
            knobs: setup.knobs,
            pacer: PacerCore::new(pace, placement, setup.fps),
            placement,
            fps: setup.fps,
            display: setup.display,
            fault: setup.fault,
            screen: Screen::new(setup.display),
            lanes: setup.modes.iter().map(|&mode| Lane::new(mode, setup, from)).collect(),
            rng: fastrand::Rng::with_seed(setup.seed),
            hitch: 0,
            learning: 0,
            frame: Frame::default(),
        };
        game.start_pacer(clock);
        game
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
        (self.frame, self.origin) = (*last, clock.now() - last.start);
        self.pacer = PacerCore::new(pace, self.placement, self.fps);
        self.start_pacer(clock);
        if self.placement == Placement::AfterPresent {
            clock.work(last.input_age());
        }
        self.pacer.before_present(clock, &self.knobs.tuning);
    }

    /// Runs the frame that has just started, and presents it. `published` is the logic thread's
    /// newest state.
    pub fn draw(&mut self, clock: &mut impl LoopClock, published: &Snapshot) -> &Frame {
        let (Frame { number, start, time, .. }, read) = (self.frame, self.time_as_read());
        for (lane, drawn) in self.lanes.iter_mut().zip(&mut self.frame.lanes) {
            if number > 0 {
                lane.update(clock, read, start, &self.knobs);
            }
            *drawn = lane.draw(time, start, published);
        }
        let hitches = std::mem::take(&mut self.hitch) + self.repeated_hitch();
        clock.work(self.knobs.work.draw(&mut self.rng) + hitches);
        self.present(clock);
        self.frame.retimed |= self.learning > 0;
        self.learning = self.learning.saturating_sub(1);
        &self.frame
    }

    /// Waits for the display and the limiter, and starts the next frame.
    pub fn wait(&mut self, clock: &mut impl LoopClock) {
        if self.screen.holds_the_loop() {
            clock.hold_until(self.origin + self.frame.displayed);
        }
        self.lock_to_refresh(self.frame.displayed);
        let (cpu, wakeups) = (clock.cpu_time(), clock.usage().wakeups);
        let step = self.pacer.begin_frame(clock, &self.knobs.tuning);
        let mut now = clock.now();
        self.frame.wait_cpu = clock.cpu_time() - cpu;
        self.frame.wakeups = clock.usage().wakeups - wakeups;
        if self.knobs.jitter > 0 {
            // An even spread of this width has a standard deviation of 1.
            let delay = self.rng.f64() * 12_f64.sqrt() * self.knobs.jitter as f64;
            clock.hold_until(now + delay as Nanos);
            now = clock.now();
        }
        let (frame, start) = (&mut self.frame, now - self.origin);
        frame.number += 1;
        frame.retimed = false;
        (frame.interval, frame.start) = (start - frame.start, start);
        frame.time =
            if self.placement == Placement::AfterPresent { start } else { frame.time + step };
        frame.budget_limited = self.pacer.pace().budget_limited();
    }

    fn start_pacer(&mut self, clock: &mut dyn Clock) {
        self.learning = if self.placement == Placement::JustInTime { LEARNING_FRAMES } else { 0 };
        self.lock_to_refresh(self.frame.displayed);
        self.pacer.begin_frame(clock, &self.knobs.tuning);
    }

    /// Under vsync, a present that is held until the very instant of a refresh would miss it.
    fn lock_to_refresh(&mut self, refresh: Nanos) {
        let DisplayModel { hz, refresh: sync } = self.display;
        if sync == Refresh::Vsync && self.placement != Placement::AfterPresent {
            let ahead = AHEAD_OF_REFRESH.min(hz.period_ns() / 4);
            self.pacer.lock_to(self.origin + refresh - ahead, hz);
        }
    }

    fn present(&mut self, clock: &mut impl LoopClock) {
        let holds = self.placement != Placement::AfterPresent;
        let before = holds.then(|| (clock.cpu_time(), clock.usage().wakeups));
        let present = self.pacer.before_present(clock, &self.knobs.tuning);
        let frame = &mut self.frame;
        if let Some((cpu, wakeups)) = before {
            frame.wait_cpu += clock.cpu_time() - cpu;
            frame.wakeups += clock.usage().wakeups - wakeups;
        }
        let presented = if clock.was_cut() { frame.start } else { present.at - self.origin };
        (frame.present_interval, frame.presented) = (presented - frame.presented, presented);
        self.screen.usual_delay = if holds { 0 } else { self.knobs.work.mean() };
        frame.displayed = self.screen.present(presented);
    }

    /// The frame's time, as the game's own clock gives it to the timestep.
    fn time_as_read(&self) -> Nanos {
        if self.fault == Some(Fault::Float32Clock) {
            through_float32(self.origin + self.frame.time) - through_float32(self.origin)
        } else {
            self.frame.time
        }
    }

    /// The hitch that the frame under way has, if one has come due since the last frame started.
    fn repeated_hitch(&self) -> Nanos {
        let (Knobs { hitch, hitch_every, .. }, frame) = (self.knobs, &self.frame);
        let count = |time: Nanos| time.checked_div(hitch_every);
        if count(frame.start) > count(frame.start - frame.interval) { hitch } else { 0 }
    }
}
