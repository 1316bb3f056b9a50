//! Modelled hosts on which to make whole runs, for the tests of this module and those that build on it.

use std::cell::Cell;
use std::collections::HashMap;
use std::io;
use std::rc::Rc;

use super::bench_host::{BenchHost, Job};
use super::cancel::Cancel;
use super::run::run;

use super::{BenchmarkPlan, ClockReport, Measurements};
use crate::base::system::Activity;
use crate::library::limiter::Method;
use crate::library::time::{
    Clock, HostModel, MICROSECOND, MILLISECOND, Nanos, Primitive, Rate, Spin, VirtualClock,
};

/// Gives a sleep's oversleep from its primitive, the load and a source of chance.
pub type Oversleep = fn(Primitive, u32, &mut fastrand::Rng) -> Nanos;

/// Every sleep ends 50 to 70 µs late.
pub const FINE: Oversleep = |_, _, rng| rng.i64(50 * MICROSECOND..70 * MICROSECOND);

/// What the host tells its model.
#[derive(Default)]
struct Situation {
    load: Cell<u32>,
    /// The trial whose thread is running, if it is not the run's own.
    thread: Cell<Option<usize>>,
}

struct Model {
    oversleep: Oversleep,
    /// Added to every sleep of more than 1.5 ms.
    long_oversleep: Oversleep,
    situation: Rc<Situation>,
    rng: fastrand::Rng,
    /// The credit that one sleep uses up under load. Zero is a scheduler that keeps no accounts.
    sleep_charge: Nanos,
    /// The CPU time that each thread may use before it has to wait for its core.
    credits: HashMap<Option<usize>, Nanos>,
}

impl Model {
    fn new(oversleep: Oversleep, seed: u64) -> Self {
        let (situation, rng) = (Rc::default(), fastrand::Rng::with_seed(seed));
        Self {
            oversleep,
            long_oversleep: |_, _, _| 0,
            situation,
            rng,
            sleep_charge: 0,
            credits: HashMap::new(),
        }
    }

    /// Takes `used` from the running thread's credit, and returns what is left of it.
    fn charge(&mut self, used: Nanos) -> Option<&mut Nanos> {
        let counts = self.sleep_charge > 0 && self.situation.load.get() > 0;
        let credit = self.credits.entry(self.situation.thread.get()).or_default();
        counts.then(|| {
            *credit = (*credit - used).max(0);
            credit
        })
    }
}

const PRIMITIVES: &[Primitive] =
    &[Primitive::Sleep, Primitive::Deadline, Primitive::Precise, Primitive::Timerfd];

impl HostModel for Model {
    fn wake(&mut self, primitive: Primitive, now: Nanos, deadline: Nanos) -> Nanos {
        let load = self.situation.load.get();
        let mut woke = deadline + (self.oversleep)(primitive, load, &mut self.rng);
        if deadline - now > 1_500 * MICROSECOND {
            woke += (self.long_oversleep)(primitive, load, &mut self.rng);
        }
        let held_up = self.rng.i64(2_500 * MICROSECOND..4 * MILLISECOND);
        match self.charge(self.sleep_charge) {
            // A precise wait asks for a short slice, with which it takes the core as it wakes.
            Some(credit @ 0) if primitive != Primitive::Precise => {
                *credit = held_up;
                woke + held_up
            }
            _ => woke,
        }
    }

    /// Under load, a yield gives the core away, and a long spin is often preempted.
    fn spin_end(&mut self, spin: Spin, now: Nanos, deadline: Nanos) -> Nanos {
        self.charge(deadline - now);
        let loses_core =
            spin == Spin::Yield || (deadline - now > 3 * MILLISECOND && self.rng.bool());
        deadline
            + if self.situation.load.get() > 0 && loses_core {
                self.rng.i64(0..3 * MILLISECOND)
            } else {
                0
            }
    }

    fn offers(&self, primitive: Primitive) -> bool {
        PRIMITIVES.contains(&primitive)
    }

    fn read_cost(&self) -> Nanos {
        25
    }

    fn wake_cost(&self) -> Nanos {
        10 * MICROSECOND
    }
}

struct Modelled {
    clock: VirtualClock<Model>,
    situation: Rc<Situation>,
}

impl BenchHost for Modelled {
    fn clock(&mut self) -> &mut dyn Clock {
        &mut self.clock
    }

    fn reset(&mut self) {}

    fn set_load(&mut self, threads: u32) -> io::Result<()> {
        self.situation.load.set(threads);
        Ok(())
    }

    fn run_job(&mut self, thread: usize, job: Job) -> io::Result<()> {
        self.situation.thread.set(Some(thread));
        job(&mut self.clock);
        self.situation.thread.set(None);
        Ok(())
    }

    fn primitives(&self) -> &'static [Primitive] {
        PRIMITIVES
    }

    fn examine_clocks(&mut self, time: Nanos) -> Vec<ClockReport> {
        self.clock.stall(time);
        Vec::new()
    }

    fn activity(&mut self) -> Activity {
        Activity::default()
    }
}

/// The standard plan for the modelled host, whatever system the tests run on.
pub fn plan(fps: u64) -> BenchmarkPlan {
    let portable =
        Method::ALL.iter().copied().take_while(|&method| method != Method::WinSleep).collect();
    BenchmarkPlan {
        methods: portable,
        loads: vec![0, 4],
        seconds: 42.0,
        ..BenchmarkPlan::standard(Rate::whole(fps))
    }
}

pub fn measure(plan: &BenchmarkPlan, oversleep: Oversleep) -> Measurements {
    measure_until(plan, oversleep, 2.0)
}

/// A run on a host whose long sleeps end later still, by the second of the two.
pub fn measure_seeded(
    plan: &BenchmarkPlan,
    [oversleep, long_oversleep]: [Oversleep; 2],
    seed: u64,
) -> Measurements {
    run_on(plan, Model { long_oversleep, ..Model::new(oversleep, seed) }, 2.0)
}

/// Cancels the run once this much of it is done.
pub fn measure_until(plan: &BenchmarkPlan, oversleep: Oversleep, done: f32) -> Measurements {
    run_on(plan, Model::new(oversleep, 7), done)
}

/// A run on a host whose scheduler, like Linux's, shares a busy core fairly: each sleep uses up
/// `sleep_charge` of a thread's credit, and one that has none left waits some milliseconds for more.
/// When idle, one sleep in 300 is also half a millisecond late for no reason.
pub fn measure_on_fair_cores(plan: &BenchmarkPlan, sleep_charge: Nanos, seed: u64) -> Measurements {
    let oversleep: Oversleep = |primitive, load, rng| {
        FINE(primitive, load, rng)
            + if load == 0 && rng.u32(..300) == 0 { MILLISECOND / 2 } else { 0 }
    };
    run_on(plan, Model { sleep_charge, ..Model::new(oversleep, seed) }, 2.0)
}

fn run_on(plan: &BenchmarkPlan, mut model: Model, done: f32) -> Measurements {
    let (situation, seed) = (Rc::clone(&model.situation), model.rng.u64(..));
    let mut host = Modelled { clock: VirtualClock::new(model), situation };
    let cancel = Cancel::default();
    let mut observer = |progress: super::Progress, _: Option<&Measurements>| {
        if progress.done >= done {
            cancel.set();
        }
    };
    run(plan, &mut host, seed, &cancel, &mut observer).unwrap()
}
