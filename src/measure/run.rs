//! A whole run: its phases, and how they share the time.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::rig::Rig;
use super::round::{Loop, Samples};
use super::sleeps::{IDLE_SWEEP_US, LOADED_SWEEP_US, sweep};
use super::{
    Conditions, Extra, Measurements, Overhead, Plan, Skipped, ceiling, hybrid, tournament,
};
use crate::limiter::{Method, Pace, Tuning};
use crate::os::Activity;
use crate::time::{Clock, MILLISECOND, Nanos, Rate, SECOND};

/// Asks a run to stop. What it has measured is kept.
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Progress {
    pub phase: String,
    /// From 0 to 1.
    pub done: f32,
    pub seconds_left: f64,
}

/// Told of progress between rounds, never during one, and of the results so far when they grow.
pub type Observer<'a> = dyn FnMut(Progress, Option<&Measurements>) + 'a;

/// What the phases of a run share.
pub struct Session<'a> {
    pub plan: &'a Plan,
    pub rig: &'a mut dyn Rig,
    pub cancel: &'a Cancel,
    pub rng: fastrand::Rng,
    pub measurements: Measurements,
    observer: &'a mut Observer<'a>,
    start: Nanos,
}

impl Session<'_> {
    pub fn now(&mut self) -> Nanos {
        self.rig.clock().now()
    }

    fn progress(&mut self, phase: &str) -> Progress {
        let done = ((self.now() - self.start) as f64 / self.plan.duration() as f64).min(1.0);
        Progress {
            phase: phase.to_owned(),
            done: done as f32,
            seconds_left: (1.0 - done) * self.plan.seconds,
        }
    }

    pub fn report_progress(&mut self, phase: &str) {
        let progress = self.progress(phase);
        (self.observer)(progress, None);
    }

    pub fn report(&mut self, phase: &str) {
        let progress = self.progress(phase);
        (self.observer)(progress, Some(&self.measurements));
    }
}

/// Carries out a plan that has passed its check. `seed` decides the order of the turns.
pub fn run<'a>(
    plan: &'a Plan,
    rig: &'a mut dyn Rig,
    seed: u64,
    cancel: &'a Cancel,
    observer: &'a mut Observer<'a>,
) -> io::Result<Measurements> {
    let (start, before) = (rig.clock().now(), rig.activity());
    let measurements = Measurements {
        tickscope_version: Some(env!("CARGO_PKG_VERSION").to_owned()),
        work: Some(plan.work).filter(|work| !work.is_none()),
        best_wait: Some(rig.clock().best_wait().id().to_owned()),
        counter_hz: Some(rig.clock().counter_hz()),
        ..Measurements::default()
    };
    let mut session = Session {
        plan,
        rig,
        cancel,
        rng: fastrand::Rng::with_seed(seed),
        measurements,
        observer,
        start,
    };
    let outcome = phases(&mut session);
    session.rig.set_load(0)?;
    session.rig.reset();
    outcome?;
    session.measurements.partial = cancel.is_set();
    session.measurements.conditions =
        Some(conditions(before, session.rig.activity(), session.now() - start));
    Ok(session.measurements)
}

fn phases(session: &mut Session) -> io::Result<()> {
    let plan = session.plan;
    let end = session.start + plan.duration();
    // Shares of the time that pacing can spare. Past a few minutes, only pacing gains from more.
    let spare = (plan.duration() - plan.least_pacing()).min(240 * SECOND);
    let percent = |share: f64| (spare as f64 * share / 100.0) as Nanos;

    session.report_progress("Clocks");
    let methods = usable_methods(session);
    session.measurements.clocks = session.rig.examine_clocks(percent(0.4).min(400 * MILLISECOND));
    session.measurements.overhead = overhead(session);
    session.report("Sleep accuracy");
    session.measurements.sleep = sweep(session, IDLE_SWEEP_US, 0, percent(10.0));

    let mut tuning = plan.tuning;
    let ceilings_end = session.now() + percent(4.0);
    session.report("Highest rates");
    session.measurements.highest_rates = ceiling::find(session, &methods, tuning, ceilings_end);

    if let Some(&load) =
        plan.loads.iter().filter(|&&load| load > 0 && !session.cancel.is_set()).max()
    {
        session.rig.set_load(load)?;
        let loaded = sweep(session, LOADED_SWEEP_US, load, percent(2.0));
        session.measurements.sleep.extend(loaded);
        tuning.spin = hybrid::best_spin(session.rig.clock(), percent(0.3));
    }
    tournament::play(session, &methods, tuning, end)
}

fn usable_methods(session: &mut Session) -> Vec<Method> {
    let mut usable = Vec::new();
    for &method in &session.plan.methods {
        match method.open(session.rig.clock()) {
            Ok(()) => usable.push(method),
            Err(reason) => session.measurements.unavailable.push(Skipped {
                method: method.id().to_owned(),
                reason: reason.to_string(),
                extra: Extra::new(),
            }),
        }
    }
    session.rig.reset();
    usable
}

/// Times the measuring loop around a limiter that never waits.
fn overhead(session: &mut Session) -> Option<Overhead> {
    struct Never;
    impl Pace for Never {
        fn wait(&mut self, _: &mut dyn Clock, _: &Tuning) {}
        fn set_rate(&mut self, _: Rate) {}
    }

    let (end, mut samples) = (session.now() + MILLISECOND, Samples::default());
    let (clock, tuning, rng) = (session.rig.clock(), &session.plan.tuning, &mut session.rng);
    Loop {
        clock,
        pace: &mut Never,
        tuning,
        period: 500,
        work: super::Work::default(),
        rng,
        cancel: session.cancel,
        unhurried: false,
    }
    .run(1, end, &mut samples);
    let frames = Some(samples.intervals.len() as f64).filter(|&frames| frames > 0.0)?;
    Some(Overhead {
        per_frame_ns: samples.intervals.iter().sum::<Nanos>() as f64 / frames,
        extra: Extra::new(),
    })
}

fn conditions(before: Activity, after: Activity, elapsed: Nanos) -> Conditions {
    let grown = |total: fn(&Activity) -> Option<Nanos>| {
        Some((total(&after)? - total(&before)?).max(0) as f64)
    };
    let percent = |time: f64| time * 100.0 / elapsed.max(1) as f64;
    let others =
        grown(|a| a.system_cpu).zip(grown(|a| a.own_cpu)).map(|(all, own)| (all - own).max(0.0));
    Conditions {
        seconds: elapsed as f64 / 1e9,
        other_cpu_percent: others.map(percent),
        steal_percent: grown(|a| a.stolen).map(percent),
        throttled_ms: grown(|a| a.throttled).map(|time| time / 1e6),
        // The two clocks behind this are read a moment apart.
        suspended_ms: grown(|a| a.suspended).map(|time| (time / 1e6).floor()),
        extra: Extra::new(),
    }
}
