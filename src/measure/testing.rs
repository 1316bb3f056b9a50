//! Whole runs on modelled hosts, for the tests of this module and those that build on it.

use std::cell::Cell;
use std::collections::HashMap;
use std::io;
use std::rc::Rc;

use super::entrant::{Entrant, Turn};
use super::rig::Rig;
use super::run::{Cancel, run};
use super::{ClockReport, Measurements, Plan};
use crate::limiter::Method;
use crate::os::Activity;
use crate::time::{
    Clock, HostModel, MICROSECOND, MILLISECOND, Nanos, Primitive, Rate, Spin, VirtualClock,
};

/// Gives a sleep's oversleep from its primitive, the load and a source of chance.
pub type Oversleep = fn(Primitive, u32, &mut fastrand::Rng) -> Nanos;

/// Every sleep ends 50 to 70 µs late.
pub const FINE: Oversleep = |_, _, rng| rng.i64(50 * MICROSECOND..70 * MICROSECOND);

/// What the rig tells its model.
#[derive(Default)]
struct Situation {
    load: Cell<u32>,
    /// The entrant whose thread is running, if it is not the run's own.
    seat: Cell<Option<usize>>,
}

struct Model {
    oversleep: Oversleep,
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
        Self { oversleep, situation, rng, sleep_charge: 0, credits: HashMap::new() }
    }

    /// Takes `used` from the running thread's credit, and returns what is left of it.
    fn charge(&mut self, used: Nanos) -> Option<&mut Nanos> {
        let counts = self.sleep_charge > 0 && self.situation.load.get() > 0;
        let credit = self.credits.entry(self.situation.seat.get()).or_default();
        counts.then(|| {
            *credit = (*credit - used).max(0);
            credit
        })
    }
}

const PRIMITIVES: &[Primitive] =
    &[Primitive::Sleep, Primitive::Deadline, Primitive::Precise, Primitive::Timerfd];

impl HostModel for Model {
    fn wake(&mut self, primitive: Primitive, _: Nanos, deadline: Nanos) -> Nanos {
        let woke = deadline + (self.oversleep)(primitive, self.situation.load.get(), &mut self.rng);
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

impl Rig for Modelled {
    fn clock(&mut self) -> &mut dyn Clock {
        &mut self.clock
    }

    fn reset(&mut self) {}

    fn set_load(&mut self, threads: u32) -> io::Result<()> {
        self.situation.load.set(threads);
        Ok(())
    }

    fn play(&mut self, entrant: Entrant, turn: Turn) -> io::Result<Entrant> {
        self.situation.seat.set(Some(entrant.seat));
        let entrant = entrant.take(&turn, &mut self.clock);
        self.situation.seat.set(None);
        entrant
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
pub fn plan(fps: u64) -> Plan {
    let portable =
        Method::ALL.iter().copied().take_while(|&method| method != Method::WinSleep).collect();
    Plan { methods: portable, loads: vec![0, 4], ..Plan::standard(Rate::whole(fps)) }
}

pub fn measure(plan: &Plan, oversleep: Oversleep) -> Measurements {
    measure_until(plan, Model::new(oversleep, 7), 2.0)
}

/// A run on a host whose scheduler, like Linux's, shares a busy core fairly: each sleep uses up
/// `sleep_charge` of a thread's credit, and one that has none left waits some milliseconds for more.
/// When idle, one sleep in 300 is also half a millisecond late for no reason.
pub fn measure_on_fair_cores(plan: &Plan, sleep_charge: Nanos, seed: u64) -> Measurements {
    let oversleep: Oversleep = |primitive, load, rng| {
        FINE(primitive, load, rng)
            + if load == 0 && rng.u32(..300) == 0 { MILLISECOND / 2 } else { 0 }
    };
    measure_until(plan, Model { sleep_charge, ..Model::new(oversleep, seed) }, 2.0)
}

/// Cancels the run once this much of it is done.
fn measure_until(plan: &Plan, mut model: Model, done: f32) -> Measurements {
    let (situation, seed) = (Rc::clone(&model.situation), model.rng.u64(..));
    let mut rig = Modelled { clock: VirtualClock::new(model), situation };
    let cancel = Cancel::default();
    let mut observer = |progress: super::Progress, _: Option<&Measurements>| {
        if progress.done >= done {
            cancel.set();
        }
    };
    run(plan, &mut rig, seed, &cancel, &mut observer).unwrap()
}

mod tests {
    use super::*;

    #[test]
    fn a_run_keeps_to_its_time_and_measures_every_method() {
        for (fps, seconds, work) in
            [(60, 42.0, "0"), (60, 1.5, "0"), (60, 5.0, "0"), (30, 10.0, "50ms"), (1_000, 1.0, "0")]
        {
            let plan = Plan { seconds, work: work.parse().unwrap(), ..plan(fps) };
            let run = measure(&plan, FINE);
            let took = run.conditions.as_ref().unwrap().seconds;
            assert!((took / seconds - 1.0).abs() < 0.1, "{took} s for {seconds} s at {fps} fps");
            assert_eq!(run.pacing.len(), 2 * plan.methods.len());
            assert_eq!(run.curve("sleep", 0).len(), 10);
        }
    }

    #[test]
    fn a_run_of_many_rates_keeps_to_its_time() {
        for seconds in [12.0, 15.0, 42.0, 100.0] {
            let plan = Plan { rates: (55..67).map(Rate::whole).collect(), seconds, ..plan(60) };
            let took =
                measure_on_fair_cores(&plan, 30 * MICROSECOND, 1).conditions.unwrap().seconds;
            assert!((took / seconds - 1.0).abs() < 0.1, "{took} s for {seconds} s");
        }
    }

    #[test]
    fn the_known_rates_come_out_and_losers_give_up_their_time() {
        let run = measure(&plan(60), FINE);
        let idle = |method| run.row(method, Rate::whole(60), 0).unwrap();
        for (method, fps) in [("ms-rounded", 58.8235), ("ms-truncated", 62.5), ("ms-pattern", 60.0)]
        {
            assert!((idle(method).achieved_fps - fps).abs() < 1e-3, "{method}");
        }
        assert!(idle("ms-rounded").dropped_early && !idle("sleep-deadline").dropped_early);
        assert!(idle("sleep-deadline").frames > 5 * idle("ms-rounded").frames);
        assert_eq!(
            (idle("hybrid").margin_us, idle("hybrid").spin.as_deref()),
            (Some(90.0), Some("pause"))
        );
    }

    #[test]
    fn a_method_is_not_held_up_for_what_the_others_used() {
        let share = |methods: Vec<Method>| {
            let shares = (0..5).map(|seed| {
                let plan = Plan { methods: methods.clone(), ..plan(60) };
                let run = measure_on_fair_cores(&plan, 30 * MICROSECOND, seed);
                run.row("timerfd", Rate::whole(60), 4).unwrap().on_time_percent
            });
            shares.sum::<f64>() / 5.0
        };
        let (alone, among_all) = (share(vec![Method::Timerfd]), share(plan(60).methods));
        assert!(alone < 99.0 && (alone - among_all).abs() < 0.6, "{alone} and {among_all}");
    }

    #[test]
    fn learning_takes_no_frames_from_the_others() {
        let run = measure(&plan(60), FINE);
        let firsts: Vec<_> = run.pacing.iter().map(|row| row.rounds[0].frames).collect();
        assert!(firsts.iter().all(|&frames| frames >= 4), "{firsts:?}");
    }

    #[test]
    fn work_is_not_counted_as_the_cost_of_waiting() {
        let run = measure(&Plan { work: "2ms..6ms".parse().unwrap(), ..plan(100) }, FINE);
        let row = run.row("sleep-deadline", Rate::whole(100), 0).unwrap();
        assert!((row.cpu_percent - 0.1).abs() < 0.005, "{}", row.cpu_percent);
        let presenting = row.presenting.as_ref().unwrap();
        assert!((presenting.wait_after_latency_ms - 4.0).abs() < 0.3);
        assert!(presenting.wait_after_error_us.p50 > 900.0 && row.error_us.p50 < 20.0);
    }

    #[test]
    fn a_ceiling_follows_from_the_oversleep() {
        let run = measure(&plan(60), |_, _, _| 1_500 * MICROSECOND);
        let ceiling = |method| run.highest_rates.iter().find(|row| row.method == method).unwrap();
        assert_eq!(ceiling("sleep-deadline").predicted_fps, Some(Rate::whole(500)));
        assert_eq!(ceiling("sleep-deadline").confirmed_fps, Some(Rate::whole(500)));
        assert_eq!(ceiling("spin").confirmed_fps, Some(Rate::whole(10_000)));
        assert_eq!(ceiling("sleep").predicted_fps, None);
    }

    #[test]
    fn a_cancelled_run_keeps_what_it_measured() {
        let run = measure_until(&plan(60), Model::new(FINE, 7), 0.18);
        assert!(run.partial && !run.sleep.is_empty());
        assert!((1..28).contains(&run.pacing.len()));
        assert!(run.conditions.unwrap().seconds < 10.0);
    }

    #[test]
    fn a_method_of_another_system_is_reported_and_not_replaced() {
        let run = measure(
            &Plan { methods: vec![Method::MachWait, Method::Spin], seconds: 2.0, ..plan(60) },
            FINE,
        );
        assert_eq!(run.unavailable[0].reason, "it exists only on macOS");
        assert!(run.pacing.iter().all(|row| row.method == "spin"));
    }
}
