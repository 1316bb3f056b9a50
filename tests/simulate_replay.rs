//! Replaying a preset's sleeps.
#![cfg(feature = "cli")]

use serde_json::{Value, json};
use tickscope::Method;
use tickscope::internal::motion::{
    Clock, METHODS, Machine, Measurements, Mode, Outcome, Primitive, SECOND, Scenario, Setup,
};

const REQUESTS_US: [i64; 9] = [50, 100, 250, 500, 1_000, 2_000, 8_000, 16_667, 33_333];

fn replay(points: &Value, load: Option<u32>) -> Result<Machine, String> {
    let measured: Measurements = serde_json::from_value(json!({ "sleep": points })).unwrap();
    Machine::replay("theirs", Some(&measured), load).map_err(|refusal| refusal.to_string())
}

fn simulate(machine: &Machine, method: Method, fps: &str) -> Result<Outcome, String> {
    let setup = Setup { method, ..Setup::new(fps.parse().unwrap(), &[Mode::Delta]) };
    Scenario::new(setup, machine.clone(), 5 * SECOND)
        .simulate()
        .map_err(|refusal| refusal.to_string())
}

fn point(requested_us: f64, errors_ns: &[i64]) -> Value {
    let unread = json!({ "p50": 0, "p99": 0, "max": 0 });
    json!({ "method": "sleep", "requested_us": requested_us, "error_us": unread, "errors_ns": errors_ns })
}

/// A sweep of back-to-back sleeps on a model.
fn sweep(machine: &Machine) -> Value {
    let mut clock = machine.clock(1);
    let points = REQUESTS_US.map(|request| {
        let errors = [(); 12].map(|()| {
            let deadline = clock.now() + request * 1_000;
            clock.sleep_until(Primitive::Sleep, deadline);
            clock.now() - deadline
        });
        point(request as f64, &errors)
    });
    json!(points)
}

#[test]
fn a_sweep_of_a_model_predicts_that_model_at_rates_that_were_not_swept() {
    for model in Machine::models() {
        let replayed = replay(&sweep(&model), None).unwrap();
        for fps in ["50", "85", "144", "240"] {
            let [real, predicted] = [&model, &replayed]
                .map(|machine| simulate(machine, Method::Sleep, fps).unwrap().figures.achieved_fps);
            assert!(
                (predicted / real - 1.0).abs() < 0.005,
                "{} at {fps}: {predicted} for {real}",
                model.name()
            );
        }
    }
}

#[test]
fn percentiles_alone_are_enough() {
    let points = json!([{ "method": "sleep", "requested_us": 1000, "error_us": { "p50": 500, "p99": 700, "max": 900 } }]);
    let errors = simulate(&replay(&points, None).unwrap(), Method::Sleep, "500").unwrap().error_us;
    assert!((errors.p50 - 500.0).abs() < 5.0 && (errors.p99 - 700.0).abs() < 45.0, "{errors:?}");
    assert!(errors.max <= 900.0);
}

#[test]
fn one_stall_among_few_sleeps_comes_back_as_rarely_as_it_was_seen_among_all() {
    let few = [50_000, 50_000, 50_000, 5_000_000];
    let points = json!([point(100.0, &[50_000; 196]), point(1_000.0, &few)]);
    let intervals = simulate(&replay(&points, None).unwrap(), Method::Sleep, "1000")
        .unwrap()
        .frames
        .intervals()
        .to_vec();
    let stalls = intervals.iter().filter(|&&interval| interval == 6_000_000).count();
    let one_in = intervals.len() / stalls;
    assert!((130..300).contains(&one_in), "{one_in}");
}

#[test]
fn sleeps_that_drifted_slowly_are_not_replayed_as_noise() {
    let drifting: Vec<i64> = (0..100).map(|turn| 50_000 + 1_000 * turn).collect();
    let machine = replay(&json!([point(1_000.0, &drifting)]), None).unwrap();
    assert!(simulate(&machine, Method::SleepCarry, "100").unwrap().error_us.p50 < 1.5);
}

#[test]
fn the_quietest_load_is_replayed_unless_another_is_named() {
    let mut busy = point(1_000.0, &[900_000]);
    busy["load_threads"] = json!(4);
    let points = json!([busy, point(1_000.0, &[100_000])]);
    let median = |load| {
        simulate(&replay(&points, load).unwrap(), Method::Sleep, "100").unwrap().error_us.p50
    };
    assert_eq!([median(None), median(Some(4))].map(f64::round).map(|us| us as i64), [100, 900]);
    assert!(replay(&points, Some(2)).unwrap_err().ends_with("one of these: 0, 4"));
}

#[test]
fn a_run_that_paced_only_under_load_is_replayed_under_that_load() {
    let preset: Value =
        serde_json::from_str(include_str!("fixtures/presets/version-1.json")).unwrap();
    let mut measured: Measurements =
        serde_json::from_value(preset["measurements"].clone()).unwrap();
    let load = measured.sleep.iter().map(|point| point.load_threads).max().unwrap();
    assert!(load > 0);
    let replay = |measured: &Measurements, load| Machine::replay("theirs", Some(measured), load);
    assert_eq!(replay(&measured, None), replay(&measured, Some(0)));
    measured.pacing.retain(|row| row.load_threads == load);
    let machine = replay(&measured, None).unwrap();
    assert_eq!(Ok(&machine), replay(&measured, Some(load)).as_ref());
    measured.sleep.retain(|point| point.load_threads == load);
    assert_eq!(replay(&measured, None).as_ref(), Ok(&machine));
    for method in [Method::Sleep, Method::Hybrid, Method::Adaptive] {
        assert!(simulate(&machine, method, "60").unwrap().figures.achieved_fps > 55.0, "{method}");
    }
}

#[test]
fn what_was_not_measured_is_refused_by_name() {
    assert!(
        replay(&json!([]), None)
            .unwrap_err()
            .starts_with("cannot replay theirs: it holds no measured sleeps")
    );
    let machine = replay(&json!([point(1_000.0, &[1])]), None).unwrap();
    assert_eq!(
        simulate(&machine, Method::Timerfd, "60").unwrap_err(),
        "`timerfd` cannot run on theirs: it holds no sleeps measured with `timerfd`"
    );
    assert!(simulate(&machine, Method::Spin, "60").is_ok());
}

#[test]
fn no_figures_in_a_file_panic_or_hang_a_replay() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut ran = 0;
    for _ in 0..60 {
        let points: Vec<Value> = ["sleep", "sleep-deadline", "precise"]
            .into_iter()
            .cycle()
            .take(12)
            .map(|method| {
                let mut figure = || rng.choice([-1e308, -1.0, 0.0, 1e-9, 50.0, 1e3, 1e308]).unwrap();
                let (request, spread) = (figure(), json!({ "p50": figure(), "p99": figure(), "max": figure() }));
                let errors = [(); 2].map(|()| rng.choice([i64::MIN, -1_000_000, 0, 900_000, i64::MAX]));
                json!({ "method": method, "requested_us": request, "error_us": spread, "errors_ns": errors[..rng.usize(..=2)] })
            })
            .collect();
        let Ok(machine) = replay(&json!(points), None) else { continue };
        for outcome in METHODS.iter().filter_map(|&method| simulate(&machine, method, "10").ok()) {
            assert!(outcome.figures.achieved_fps.is_finite());
            ran += 1;
        }
    }
    assert!(ran > 500, "{ran}");
}
