//! The adaptive wait on modelled hosts that are nothing like one another.

use super::adaptive::Adaptive;
use super::pace::Wait;
use super::{Method, Tuning};
use crate::library::time::{
    Clock, HostModel, Ideal, MICROSECOND as US, MILLISECOND as MS, Nanos, Rate, SECOND,
    VirtualClock,
};

type Host = Box<dyn FnMut(Nanos, Nanos) -> Nanos>;

/// Wakes on the next tick, plus up to 20 µs.
fn tick(length: Nanos) -> Host {
    let mut rng = fastrand::Rng::with_seed(1);
    Box::new(move |_, deadline| (deadline / length + 1) * length + rng.i64(0..20 * US))
}

/// Rounds each duration up to half a millisecond.
fn rounding() -> Host {
    Box::new(|now, deadline| now + ((deadline - now) / (MS / 2) + 1) * (MS / 2))
}

/// Ends late by half to all of a leeway: an eighth of the duration, and at most 1 ms.
fn leeway() -> Host {
    let mut rng = fastrand::Rng::with_seed(2);
    Box::new(move |now, deadline| {
        let leeway = ((deadline - now) / 8).min(MS);
        deadline + 5 * US + rng.i64(leeway / 2..=leeway)
    })
}

fn fine() -> Host {
    let mut rng = fastrand::Rng::with_seed(3);
    Box::new(move |_, deadline| deadline + rng.i64(10 * US..30 * US))
}

fn during(span: std::ops::Range<Nanos>, mut inside: Host, mut outside: Host) -> Host {
    Box::new(
        move |now, deadline| {
            if span.contains(&now) { inside(now, deadline) } else { outside(now, deadline) }
        },
    )
}

struct Frame {
    late: Nanos,
    spun: Nanos,
    limited: bool,
}

struct Run {
    frames: Vec<Frame>,
    period: Nanos,
}

/// Every run also checks that no wait ends early.
fn run(host: impl HostModel, fps: i64, budget: f64, count: usize) -> Run {
    let (mut clock, mut wait, period) =
        (VirtualClock::new(host), Adaptive::default(), SECOND / fps);
    let tuning = Tuning { cpu_budget: budget, ..Tuning::default() };
    let mut deadline = 0;
    let frames = (0..count).map(|_| {
        let (start, spun) = (clock.now(), clock.usage().spun);
        deadline = if start - deadline < period { deadline + period } else { start + period };
        wait.until(&mut clock, deadline, period, &tuning);
        assert!(clock.now() >= deadline);
        Frame {
            late: clock.now() - deadline,
            spun: clock.usage().spun - spun,
            limited: wait.budget_limited(),
        }
    });
    Run { frames: frames.collect(), period }
}

impl Run {
    /// The percentages of frames on time and of time spun, over 200 frames.
    fn after(&self, start: usize) -> (f64, f64) {
        let frames = &self.frames[start..start + 200];
        let on_time = frames.iter().filter(|frame| frame.late <= 10 * US).count() as f64 / 2.0;
        (
            on_time,
            frames.iter().map(|frame| frame.spun).sum::<Nanos>() as f64 / self.period as f64 / 2.0,
        )
    }
}

#[test]
fn it_settles_within_thirty_frames_on_each_host() {
    for fps in [60, 144] {
        for (name, host, most_spin) in [
            ("fine", fine(), 0.3),
            ("tick", tick(MS), 10.0),
            ("rounding", rounding(), 7.0),
            ("leeway", leeway(), 1.0),
        ] {
            let run = run(host, fps, 0.1, 230);
            let (on_time, spin) = run.after(30);
            assert!(
                on_time >= 97.0 && spin <= most_spin,
                "{name} at {fps}: {on_time}% on time, {spin}% spun"
            );
            assert!(!run.frames[229].limited, "{name} at {fps}");
        }
    }
}

#[test]
fn it_stays_on_time_for_a_minute_on_a_host_that_rounds() {
    // At 144 fps, the rare late sleeps fade from its memory before they come again.
    for (fps, most_late) in [(60, 0.005), (144, 0.05), (240, 0.005)] {
        let frames = run(rounding(), fps, 0.1, 60 * fps as usize).frames;
        let late = frames.iter().filter(|frame| frame.late > 10 * US).count();
        assert!(late as f64 <= most_late * frames.len() as f64, "{late} are late at {fps} fps");
    }
}

#[test]
fn on_a_coarse_tick_it_keeps_its_budget_and_says_so() {
    let run = run(tick(15_625 * US), 60, 0.1, 230);
    // Savings may add 16 frames' budget to these 200.
    assert!(run.after(30).1 <= 10.8);
    assert!(run.frames[30..].iter().all(|frame| frame.limited));
}

#[test]
fn a_whole_core_buys_accuracy_even_on_a_coarse_tick() {
    let (on_time, spin) = run(tick(15_625 * US), 30, 1.0, 230).after(30);
    assert!(on_time >= 97.0 && spin < 40.0, "{on_time}% on time, {spin}% spun");
}

#[test]
fn with_no_budget_it_does_not_spin() {
    assert!(run(tick(MS), 60, 0.0, 230).after(0).1 < 0.01);
}

#[test]
fn it_follows_a_host_that_changes_both_ways() {
    let run = run(during(10 * SECOND..20 * SECOND, tick(MS), fine()), 60, 0.1, 1_500);
    let (worse, better) = (run.after(630), run.after(1_230));
    assert!(worse.0 >= 97.0, "{worse:?}");
    assert!(better.0 >= 97.0 && better.1 < 0.3, "{better:?}");
}

#[test]
fn it_recovers_from_a_burst_of_late_wake_ups() {
    for late in [300 * US, MS, 5 * MS, 40 * MS] {
        let burst = Box::new(move |_, deadline| deadline + late);
        let run = run(during(5 * SECOND..5_200 * MS, burst, fine()), 60, 0.1, 600);
        let (on_time, spin) = run.after(342);
        assert!(on_time >= 97.0 && spin < 0.3, "after {late} ns: {on_time}% on time, {spin}% spun");
    }
}

#[test]
fn it_stops_spinning_once_a_coarse_host_turns_fine() {
    for (fps, budget) in [(60, 0.1), (240, 0.1), (1_000, 0.1), (60, 1.0), (240, 1.0)] {
        let run = run(during(0..SECOND, tick(15_625 * US), fine()), fps, budget, 2_000);
        let (on_time, spin) = run.after(1_800);
        assert!(
            on_time >= 97.0 && spin < 3.0,
            "{fps} fps, {budget}: {on_time}% on time, {spin}% spun"
        );
    }
}

#[test]
fn the_long_delays_of_a_busy_machine_are_not_chased() {
    let mut rng = fastrand::Rng::with_seed(5);
    let busy = move |_: Nanos, deadline: Nanos| {
        deadline + if rng.u8(..20) == 0 { rng.i64(MS..4 * MS) } else { 8 * US }
    };
    assert!(run(busy, 144, 0.1, 1_000).after(800).1 < 0.5);
}

#[test]
fn where_wake_ups_are_prompt_it_still_buys_accuracy_that_costs_little() {
    let mut rng = fastrand::Rng::with_seed(6);
    let prompt = move |_: Nanos, deadline: Nanos| {
        deadline + if rng.u8(..14) == 0 { 35 * US } else { 6 * US }
    };
    let (on_time, spin) = run(prompt, 60, 0.1, 500).after(300);
    assert!(on_time >= 99.0 && spin < 0.3, "{on_time}% on time, {spin}% spun");
}

#[test]
fn slow_wake_ups_are_not_taken_for_a_coarse_timer() {
    let mut rng = fastrand::Rng::with_seed(7);
    // Its rare late wake-ups would be worth a long spin at the price for a timer with steps.
    let slow = move |_: Nanos, deadline: Nanos| {
        deadline + rng.i64(50 * US..70 * US) + if rng.u8(..25) == 0 { 120 * US } else { 0 }
    };
    let (on_time, spin) = run(slow, 240, 0.1, 800).after(600);
    assert!(on_time >= 92.0 && spin < 0.5, "{on_time}% on time, {spin}% spun");
}

#[test]
fn sleeps_that_end_early_do_not_make_it_early_or_hang() {
    let halved = run(|now: Nanos, deadline: Nanos| now + (deadline - now) / 2, 60, 0.1, 50);
    let instant = run(|now: Nanos, _: Nanos| now, 60, 0.1, 50);
    assert!(halved.frames.iter().chain(&instant.frames).all(|frame| frame.late == 0));
}

#[test]
#[ignore = "two billion frames: run it with --release"]
fn a_whole_year_at_the_ntsc_rate_ends_on_the_nanosecond() {
    const CYCLES: i64 = 366 * 86_400 / 1_001;
    let mut clock = VirtualClock::new(Ideal);
    let mut pace = Method::Spin.start(Rate::new(60_000, 1_001).unwrap(), &mut clock).unwrap();
    (0..CYCLES * 60_000).for_each(|_| pace.wait(&mut clock, &Tuning::default()));
    assert_eq!(clock.now(), CYCLES * 1_001 * SECOND);
}

#[test]
fn the_ntsc_rate_does_not_drift() {
    // The schedule's state repeats every 60,000 frames, so one exact cycle proves any length.
    let mut clock = VirtualClock::new(Ideal);
    let mut pace = Method::Adaptive.start(Rate::new(60_000, 1_001).unwrap(), &mut clock).unwrap();
    (0..120_000).for_each(|_| pace.wait(&mut clock, &Tuning::default()));
    assert_eq!(clock.now(), 2_002 * SECOND);
}
