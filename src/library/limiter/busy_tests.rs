//! The adaptive wait beside its peers, on a modelled machine whose cores are all busy.

use super::{Method, Tuning};
use crate::library::time::{
    Clock, HostModel, MICROSECOND as US, MILLISECOND as MS, Nanos, Primitive, Rate, SECOND,
    Scheduler, VirtualClock,
};

const FRAMES: usize = 6_000;

struct Run {
    /// How far each interval was from the period.
    errors: Vec<Nanos>,
    /// How long after its deadline each wait returned.
    lateness: Vec<Nanos>,
    cpu: Nanos,
}

fn run(host: impl HostModel, method: Method, fps: u64) -> Run {
    let (mut clock, rate) = (VirtualClock::new(host), Rate::whole(fps));
    let mut pace = method.start(rate, &mut clock).unwrap();
    let frames = (0..FRAMES).map(|_| {
        let (start, due) = (clock.now(), pace.due(&mut clock));
        pace.wait(&mut clock, &Tuning::default());
        ((clock.now() - start - rate.period_ns()).abs(), clock.now() - due)
    });
    let (errors, lateness) = frames.unzip();
    Run { errors, lateness, cpu: clock.cpu_time() }
}

fn percent_within(values: &[Nanos], limit: Nanos) -> f64 {
    values.iter().filter(|&&value| value <= limit).count() as f64 * 100.0 / values.len() as f64
}

#[test]
fn the_scheduler_holds_up_a_long_sleep_and_a_long_spin() {
    let share =
        |method| percent_within(&run(Scheduler::new(4 * MS, true), method, 60).errors, 250 * US);
    assert!((88.0..94.0).contains(&share(Method::SleepDeadline)));
    assert!(share(Method::Spin) < 70.0 && share(Method::Sliced) > 98.0);
}

#[test]
fn it_is_level_with_millisecond_sleeps_for_less_cpu_and_ahead_of_a_plain_sleep() {
    for fps in [60, 144, 240] {
        let [ours, sliced, plain] = [Method::Adaptive, Method::Sliced, Method::SleepDeadline]
            .map(|method| run(Scheduler::new(4 * MS, true), method, fps));
        for limit in [10 * US, 250 * US] {
            let [ours, sliced, plain] =
                [&ours, &sliced, &plain].map(|run| percent_within(&run.errors, limit));
            assert!(ours >= sliced - 1.0 && ours > plain, "{fps} fps: {ours} {sliced} {plain}");
        }
        let most = if fps == 60 { sliced.cpu / 2 } else { sliced.cpu };
        assert!(ours.cpu < most, "{fps} fps: {} against {}", ours.cpu, sliced.cpu);
    }
}

#[test]
fn with_no_short_slice_its_early_wake_ups_span_the_tick_whatever_its_length() {
    for (tick, least) in [(MS, 98.5), (4 * MS, 98.5), (10 * MS, 96.5)] {
        let run = run(Scheduler::new(tick, false), Method::Adaptive, 60);
        let share = percent_within(&run.lateness, 250 * US);
        assert!(share >= least, "a tick of {tick} ns: {share}%");
    }
}

#[test]
fn an_overloaded_machine_is_not_taken_for_one_with_coarse_timers() {
    let mut rng = fastrand::Rng::with_seed(1);
    let overloaded = move |_: Nanos, deadline: Nanos| {
        deadline + if rng.u8(..10) < 3 { rng.i64(MS..8 * MS) } else { 20 * US }
    };
    let spun = run(overloaded, Method::Adaptive, 60).cpu / FRAMES as Nanos;
    assert!(spun < 100 * US, "{spun} ns a frame");
}

#[test]
fn a_setting_is_never_put_back_after_the_deadline() {
    let run = run(Scheduler::new(4 * MS, false), Method::Adaptive, 144);
    assert!(percent_within(&run.lateness, 10 * US) > 95.0);
}

#[test]
fn the_early_wake_ups_end_when_the_load_does() {
    let mut busy = Scheduler::new(4 * MS, false);
    let host = move |now: Nanos, deadline: Nanos| {
        let held = busy.wake(Primitive::Precise, now, deadline);
        if now < 20 * SECOND { held } else { deadline + 6 * US }
    };
    let mut clock = VirtualClock::new(host);
    let mut pace = Method::Adaptive.start(Rate::whole(60), &mut clock).unwrap();
    let [_, busy, _, idle] = [900, 300, 300, 300].map(|frames| {
        let before = clock.usage().wakeups;
        (0..frames).for_each(|_| pace.wait(&mut clock, &Tuning::default()));
        clock.usage().wakeups - before
    });
    assert!(busy >= 900 && idle < 330, "{busy} and {idle} wake-ups in 300 frames");
}
