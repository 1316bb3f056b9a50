//! Whole runs on modelled hosts, for the tests of this module and those that build on it.

use std::cell::Cell;
use std::io;
use std::rc::Rc;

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

struct Model {
    oversleep: Oversleep,
    load: Rc<Cell<u32>>,
    rng: fastrand::Rng,
}

const PRIMITIVES: &[Primitive] =
    &[Primitive::Sleep, Primitive::Deadline, Primitive::Precise, Primitive::Timerfd];

impl HostModel for Model {
    fn wake(&mut self, primitive: Primitive, _: Nanos, deadline: Nanos) -> Nanos {
        deadline + (self.oversleep)(primitive, self.load.get(), &mut self.rng)
    }

    /// Under load, a yield gives the core away, and a long spin is often preempted.
    fn spin_end(&mut self, spin: Spin, now: Nanos, deadline: Nanos) -> Nanos {
        let loses_core =
            spin == Spin::Yield || (deadline - now > 3 * MILLISECOND && self.rng.bool());
        deadline
            + if self.load.get() > 0 && loses_core { self.rng.i64(0..3 * MILLISECOND) } else { 0 }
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
    load: Rc<Cell<u32>>,
}

impl Rig for Modelled {
    fn clock(&mut self) -> &mut dyn Clock {
        &mut self.clock
    }

    fn reset(&mut self) {}

    fn set_load(&mut self, threads: u32) -> io::Result<()> {
        self.load.set(threads);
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
pub fn plan(fps: u64) -> Plan {
    let portable =
        Method::ALL.iter().copied().take_while(|&method| method != Method::WinSleep).collect();
    Plan { methods: portable, loads: vec![0, 4], ..Plan::standard(Rate::whole(fps)) }
}

pub fn measure(plan: &Plan, oversleep: Oversleep) -> Measurements {
    measure_until(plan, oversleep, 2.0)
}

/// Cancels the run once this much of it is done.
fn measure_until(plan: &Plan, oversleep: Oversleep, done: f32) -> Measurements {
    let load = Rc::new(Cell::new(0));
    let model = Model { oversleep, load: Rc::clone(&load), rng: fastrand::Rng::with_seed(7) };
    let (mut rig, cancel) = (Modelled { clock: VirtualClock::new(model), load }, Cancel::default());
    let mut observer = |progress: super::Progress, _: Option<&Measurements>| {
        if progress.done >= done {
            cancel.set();
        }
    };
    run(plan, &mut rig, 1, &cancel, &mut observer).unwrap()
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
        let run = measure_until(&plan(60), FINE, 0.18);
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
