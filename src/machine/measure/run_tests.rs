//! Whole runs on modelled hosts.

use super::testing::{FINE, measure, measure_on_fair_cores, measure_until, plan};
use super::{BenchmarkPlan, Judge, NextPass};
use crate::library::limiter::Method;
use crate::library::time::{MICROSECOND, Rate};

#[test]
fn a_run_keeps_to_its_time_and_measures_every_method() {
    for (fps, seconds, work) in [
        (60, 42.0, "0"),
        (60, 1.5, "0"),
        (60, 5.0, "0"),
        (30, 10.0, "50ms"),
        (144, 8.0, "3-5ms"),
        (1_000, 1.0, "0"),
    ] {
        let judge = Judge::new(|_, _| NextPass { pick: Some(Method::Spin), ..<_>::default() });
        let plan = BenchmarkPlan { seconds, judge, work: work.parse().unwrap(), ..plan(fps) };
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
        let plan =
            BenchmarkPlan { rates: (55..67).map(Rate::whole).collect(), seconds, ..plan(60) };
        let took = measure_on_fair_cores(&plan, 30 * MICROSECOND, 1).conditions.unwrap().seconds;
        assert!((took / seconds - 1.0).abs() < 0.1, "{took} s for {seconds} s");
    }
}

#[test]
fn the_known_rates_come_out() {
    let run = measure(&plan(60), FINE);
    let idle = |method| run.row(method, Rate::whole(60), 0).unwrap();
    for (method, fps) in [("ms-rounded", 58.8235), ("ms-truncated", 62.5), ("ms-pattern", 60.0)] {
        assert!((idle(method).achieved_fps - fps).abs() < 1e-3, "{method}");
    }
    assert_eq!(
        (idle("hybrid").margin_us, idle("hybrid").spin.as_deref()),
        (Some(90.0), Some("pause"))
    );
}

#[test]
fn a_method_is_not_held_up_for_what_the_others_used() {
    let share = |methods: Vec<Method>| {
        let shares = (0..5).map(|seed| {
            let plan = BenchmarkPlan { methods: methods.clone(), ..plan(60) };
            let run = measure_on_fair_cores(&plan, 30 * MICROSECOND, seed);
            run.row("timerfd", Rate::whole(60), 4).unwrap().on_time_percent
        });
        shares.sum::<f64>() / 5.0
    };
    let (alone, among_all) = (share(vec![Method::Timerfd]), share(plan(60).methods));
    assert!(alone < 99.0 && among_all > alone - 0.6, "{alone} and {among_all}");
}

#[test]
fn learning_takes_no_frames_from_the_others() {
    let run = measure(&plan(60), FINE);
    let firsts: Vec<_> = run.pacing.iter().map(|row| row.rounds[0].frames).collect();
    assert!(firsts.iter().all(|&frames| frames >= 4), "{firsts:?}");
}

#[test]
fn work_is_not_counted_as_the_cost_of_waiting() {
    let run = measure(&BenchmarkPlan { work: "2ms..6ms".parse().unwrap(), ..plan(100) }, FINE);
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
        &BenchmarkPlan { methods: vec![Method::MachWait, Method::Spin], seconds: 2.0, ..plan(60) },
        FINE,
    );
    assert_eq!(run.unavailable[0].reason, "it exists only on macOS");
    assert!(run.pacing.iter().all(|row| row.method == "spin"));
}
