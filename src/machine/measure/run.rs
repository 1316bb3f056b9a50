//! A whole run: its phases, and how they share the time.

use std::io;

use super::bench_host::BenchHost;
use super::cancel::Cancel;
use super::round::{Loop, Samples};
use super::session::{Observer, Session};
use super::sleeps::{IDLE_SWEEP_US, LOADED_SWEEP_US, sweep};
use super::{BenchmarkPlan, Conditions, Measurements, Overhead, Skipped, ceiling, hybrid, passes};
use crate::base::Extra;
use crate::base::system::Activity;
use crate::library::limiter::{Method, Pace, Tuning};
use crate::library::time::{Clock, MILLISECOND, Nanos, Rate, SECOND};

/// The phases before the pacing take shares of the run. One that stops once it is decided is
/// usually about this long.
const USUAL_RUN: Nanos = 25 * SECOND;

/// Past this, only the pacing gains from more time.
const LONGEST_SURVEYED_RUN: Nanos = 240 * SECOND;

/// Carries out a plan that has passed its check. `seed` decides the order of the turns.
pub fn run<'a>(
    plan: &'a BenchmarkPlan,
    host: &'a mut dyn BenchHost,
    seed: u64,
    cancel: &'a Cancel,
    observer: &'a mut Observer<'a>,
) -> io::Result<Measurements> {
    let (start, before) = (host.clock().now(), host.activity());
    let measurements = Measurements {
        tickscope_version: Some(env!("CARGO_PKG_VERSION").to_owned()),
        work: Some(plan.work).filter(|work| !work.is_none()),
        best_wait: Some(host.clock().best_wait().id().to_owned()),
        counter_hz: Some(host.clock().counter_hz()),
        ..Measurements::default()
    };
    let mut session = Session {
        plan,
        host,
        cancel,
        rng: fastrand::Rng::with_seed(seed),
        measurements,
        observer,
        start,
        paused: None,
    };
    let outcome = phases(&mut session);
    session.host.set_load(0)?;
    session.host.reset();
    outcome?;
    session.measurements.partial = cancel.is_set();
    let conditions = conditions(before, session.host.activity(), session.now() - start);
    let paused_ms = session.paused.map(|pause| pause as f64 / 1e6);
    session.measurements.conditions = Some(Conditions { paused_ms, ..conditions });
    Ok(session.measurements)
}

fn phases(session: &mut Session) -> io::Result<()> {
    let plan = session.plan;
    let end = session.start + plan.duration();
    let most = if plan.stops_when_decided { USUAL_RUN } else { LONGEST_SURVEYED_RUN };
    let spare = (plan.duration() - plan.least_pacing()).min(most);
    let percent = |share: f64| (spare as f64 * share / 100.0) as Nanos;

    session.report_progress("Clocks");
    let methods = usable_methods(session);
    session.measurements.clocks = session.host.examine_clocks(percent(0.4).min(400 * MILLISECOND));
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
        session.host.set_load(load)?;
        let loaded = sweep(session, LOADED_SWEEP_US, load, percent(2.0));
        session.measurements.sleep.extend(loaded);
        tuning.spin = hybrid::best_spin(session.host.clock(), percent(0.3));
    }
    passes::play(session, &methods, tuning, end)
}

fn usable_methods(session: &mut Session) -> Vec<Method> {
    let mut usable = Vec::new();
    for &method in &session.plan.methods {
        match method.open(session.host.clock()) {
            Ok(()) => usable.push(method),
            Err(reason) => session.measurements.unavailable.push(Skipped {
                method: method.id().to_owned(),
                reason: reason.to_string(),
                extra: Extra::new(),
            }),
        }
    }
    session.host.reset();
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
    let (clock, tuning, rng) = (session.host.clock(), &session.plan.tuning, &mut session.rng);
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
    .run(1, 1, end, &mut samples);
    let frames = Some(samples.frames.intervals().len() as f64).filter(|&frames| frames > 0.0)?;
    Some(Overhead {
        per_frame_ns: samples.frames.intervals().iter().sum::<Nanos>() as f64 / frames,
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
        ..Conditions::default()
    }
}
