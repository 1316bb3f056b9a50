//! Every method, run exactly on the virtual clock.

use super::{LatePolicy, Method, Tuning};
use crate::library::time::{
    Clock, HostModel, Ideal, MICROSECOND, MILLISECOND, Nanos, Rate, SECOND, VirtualClock,
};

const MS: Nanos = MILLISECOND;

/// The intervals of frames that each do the given work.
fn intervals<H: HostModel>(
    clock: &mut VirtualClock<H>,
    method: Method,
    fps: &str,
    tuning: Tuning,
    work: &[Nanos],
) -> Vec<Nanos> {
    let mut pace = method.start(fps.parse().unwrap(), clock).unwrap();
    let frame = |&work: &Nanos| {
        let start = clock.now();
        clock.work(work);
        pace.wait(clock, &tuning);
        clock.now() - start
    };
    work.iter().map(frame).collect()
}

fn on<H: HostModel>(host: H, method: Method, fps: &str, work: &[Nanos]) -> Vec<Nanos> {
    intervals(&mut VirtualClock::new(host), method, fps, Tuning::default(), work)
}

fn late_by(oversleep: Nanos) -> impl HostModel {
    move |_: Nanos, deadline: Nanos| deadline + oversleep
}

#[test]
fn whole_milliseconds_change_the_rate() {
    assert_eq!(on(Ideal, Method::MsRounded, "60", &[0; 3]), [17 * MS; 3]);
    assert_eq!(on(Ideal, Method::MsRounded, "240", &[0; 3]), [4 * MS; 3]);
    assert_eq!(on(Ideal, Method::MsTruncated, "60", &[0; 3]), [16 * MS; 3]);
    assert_eq!(on(Ideal, Method::MsTruncated, "5000", &[0; 3]), [MS; 3]);
}

#[test]
fn the_pattern_is_exact_across_the_wrap() {
    let mut clock = VirtualClock::new(Ideal).with_uptime(((1 << 32) - 40) * MS);
    let got = intervals(&mut clock, Method::MsPattern, "60", Tuning::default(), &[0; 6]);
    assert_eq!(got, [16, 17, 17, 16, 17, 17].map(|ms| ms * MS));
}

#[test]
fn a_counter_rounds_the_period_to_its_ticks() {
    let mut clock = VirtualClock::new(Ideal).with_counter_hz(100_000);
    assert_eq!(
        intervals(&mut clock, Method::Counter, "60", Tuning::default(), &[0; 3]),
        [16_670_000; 3]
    );
}

#[test]
fn oversleep_adds_up_only_without_a_carry_or_a_deadline() {
    let run = |method| on(late_by(MS), method, "100", &[2 * MS; 3]);
    assert_eq!(run(Method::Sleep), [11 * MS; 3]);
    assert_eq!(run(Method::SleepCarry), [11 * MS, 10 * MS, 10 * MS]);
    assert_eq!(run(Method::SleepDeadline), [11 * MS, 10 * MS, 10 * MS]);
}

#[test]
fn a_spin_hides_an_oversleep_inside_its_margin() {
    for method in [Method::SpinSleep, Method::Hybrid, Method::Sliced] {
        assert_eq!(
            on(late_by(100 * MICROSECOND), method, "100", &[MS; 3]),
            [10 * MS; 3],
            "{method}"
        );
    }
    assert_eq!(
        on(late_by(200 * MICROSECOND), Method::SpinSleep, "100", &[0])[0],
        10 * MS + 75 * MICROSECOND
    );
}

#[test]
fn sliced_wakes_once_a_millisecond() {
    let mut clock = VirtualClock::new(Ideal);
    intervals(&mut clock, Method::Sliced, "100", Tuning::default(), &[0]);
    assert_eq!(clock.usage().wakeups, 10);
}

#[test]
fn each_policy_treats_a_late_frame_its_own_way() {
    let run = |late| {
        let tuning = Tuning { late, ..Tuning::default() };
        intervals(&mut VirtualClock::new(Ideal), Method::Spin, "100", tuning, &[13 * MS, 0, 0])
    };
    assert_eq!(run(LatePolicy::Repay), [13 * MS, 7 * MS, 10 * MS]);
    assert_eq!(run(LatePolicy::Restart), [13 * MS, 10 * MS, 10 * MS]);
    assert_eq!(run(LatePolicy::Skip), [20 * MS, 10 * MS, 10 * MS]);
}

#[test]
fn no_method_bursts_after_a_stall() {
    for &method in Method::ALL {
        let got = on(Ideal, method, "100", &[0, 503 * MS, 0, 0]);
        assert_eq!(got, [10 * MS, 503 * MS, 10 * MS, 10 * MS], "{method}");
    }
}

#[test]
fn a_suspend_inside_a_sleep_brings_no_burst() {
    let mut suspend = Some(60 * SECOND + 3 * MS);
    let host = move |_: Nanos, deadline: Nanos| deadline + suspend.take().unwrap_or(0);
    assert_eq!(on(host, Method::SleepDeadline, "100", &[0; 3])[1..], [10 * MS; 2]);
}

#[test]
fn a_new_rate_applies_to_the_frame_under_way() {
    for &method in Method::ALL {
        let mut clock = VirtualClock::new(Ideal);
        let mut pace = method.start(Rate::whole(100), &mut clock).unwrap();
        pace.wait(&mut clock, &Tuning::default());
        pace.set_rate(Rate::whole(250));
        pace.wait(&mut clock, &Tuning::default());
        assert_eq!(clock.now(), 14 * MS, "{method}");
    }
}

#[test]
fn a_rate_that_changes_a_little_on_every_frame_is_still_held() {
    let rates = ["144", "144.001"].map(|rate| rate.parse::<Rate>().unwrap());
    for &method in Method::ALL {
        let fps = |rates: [Rate; 2]| {
            let mut clock = VirtualClock::new(late_by(240 * MICROSECOND));
            let mut pace = method.start(rates[0], &mut clock).unwrap();
            for frame in 0..1_440 {
                pace.set_rate(rates[frame % 2]);
                pace.wait(&mut clock, &Tuning::default());
            }
            1_440e9 / clock.now() as f64
        };
        let expected = match method {
            Method::MsRounded => 1e3 / 7.0,
            Method::MsTruncated => 1e3 / 6.0,
            Method::Sleep => 1e6 / (1e6 / 144.0 + 240.0),
            _ => 144.0,
        };
        assert!((fps(rates) - expected).abs() < 0.02, "{method}: {} fps", fps(rates));
    }
}

#[test]
fn every_id_names_its_method() {
    for &method in Method::ALL {
        assert_eq!(method.id().parse(), Ok(method));
    }
    assert!("vsync".parse::<Method>().is_err());
}
