//! A game loop on a virtual machine, one frame at a time.

use super::machine::Sleeps;
use super::{Machine, Refusal, faults};
use crate::library::limiter::Pace;
use crate::library::time::{Clock, Nanos, VirtualClock};
use crate::model::motion::{Frame, GameLoop, Knobs, Logic, Setup, Snapshot};
use crate::model::timestep::Mode;

pub struct Simulation {
    clock: VirtualClock<Sleeps>,
    game: GameLoop,
    /// The logic thread's newest finished state.
    published: Snapshot,
    logic_thread: Option<LogicThread>,
}

/// A second thread with a core of its own. It runs one turn ahead of what it has published.
struct LogicThread {
    clock: VirtualClock<Sleeps>,
    logic: Logic,
    /// When the turn that has been run was finished.
    finished: Nanos,
}

impl Simulation {
    /// On an open track, the objects start at `from`.
    pub fn new(setup: &Setup, machine: &Machine, from: f64) -> Result<Self, Refusal> {
        if let Some(fault) = setup.fault {
            let mut clock = machine.clock(0);
            if let Some(sleep) = faults::primitive(fault, clock.best_wait()) {
                clock.open(sleep).map_err(|_| machine.lacks(fault.id(), sleep))?;
            }
            return Self::paced(setup, machine, from, |clock| faults::start(fault, setup, clock));
        }
        machine.admits(setup.method)?;
        let machine = &machine.running(setup.method);
        Self::paced(setup, machine, from, |clock| {
            setup.method.start(setup.fps, clock).expect("the machine admits the method")
        })
    }

    /// With any limiter in place of the setup's method.
    pub fn paced(
        setup: &Setup,
        machine: &Machine,
        from: f64,
        start: impl FnOnce(&mut dyn Clock) -> Box<dyn Pace>,
    ) -> Result<Self, Refusal> {
        machine.check()?;
        // Each source of chance has a stream of its own.
        let mut clock = machine.clock(setup.seed ^ 0x5eed_0001);
        let mut logic_clock = machine.clock(setup.seed ^ 0x5eed_0002);
        let wait = logic_clock.best_wait();
        if setup.is_threaded() {
            logic_clock.open(wait).map_err(|_| machine.lacks(Mode::Threaded.id(), wait))?;
        }
        let logic = Logic::new(Mode::Threaded, setup, from);
        let pace = start(&mut clock);
        Ok(Self {
            game: GameLoop::new(setup, from, pace, &mut clock),
            clock,
            published: logic.snapshot(),
            logic_thread: setup.is_threaded().then_some(LogicThread {
                clock: logic_clock,
                logic,
                finished: 0,
            }),
        })
    }

    pub fn set_knobs(&mut self, knobs: Knobs) {
        self.game.set_knobs(knobs);
    }

    /// Makes the next frame take `span` longer.
    pub fn hitch(&mut self, span: Nanos) {
        self.game.hitch(span);
    }

    /// When the next frame starts.
    pub fn next_start(&self) -> Nanos {
        self.game.frame().start
    }

    /// The time that the next frame shows.
    pub fn next_time(&self) -> Nanos {
        self.game.frame().time
    }

    /// Runs the next frame, and the wait after it.
    pub fn frame(&mut self) -> Frame {
        let (start, origin) = (self.next_start(), self.game.origin());
        if let Some(LogicThread { clock, logic, finished }) = &mut self.logic_thread {
            while *finished <= start {
                self.published = logic.snapshot();
                logic.sleep(clock, origin);
                let time = clock.now() - origin;
                logic.run(clock, time, time, self.game.knobs());
                *finished = clock.now() - origin;
            }
        }
        let frame = *self.game.draw(&mut self.clock, &self.published);
        self.game.wait(&mut self.clock);
        frame
    }
}
