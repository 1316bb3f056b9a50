//! The hosts and curves here are made up, in the shapes that people report.

use serde_json::{Value, json};

use super::*;

/// A sleep curve, as requests and median lengths in microseconds.
type Curve<'a> = (&'a str, &'a [(f64, f64)]);

const TICKS: Curve = ("win-sleep", &[(1_000.0, 15_625.0), (16_667.0, 31_250.0)]);
const RAISED: Curve = ("win-sleep-1ms", &[(1_000.0, 1_950.0), (16_667.0, 17_600.0)]);
const LEEWAY: Curve = ("mach-wait", &[(100.0, 117.0), (1_000.0, 1_136.0), (16_667.0, 17_687.0)]);

fn found(family: &str, kernel: &str, timers: &Value, curves: &[Curve]) -> Vec<Finding> {
    let host = json!({"family": family, "kernel": kernel, "timers": timers});
    let points = curves.iter().flat_map(|(method, points)| {
        points.iter().map(move |(asked, took)| {
            let error = json!({"p50": took - asked, "p99": took - asked, "max": took - asked});
            json!({"method": method, "requested_us": asked, "error_us": error})
        })
    });
    let run = json!({"sleep": points.collect::<Vec<_>>()});
    findings(&serde_json::from_value(host).unwrap(), &serde_json::from_value(run).unwrap())
}

fn windows_10(timers: &Value, curves: &[Curve]) -> Vec<Finding> {
    found("windows", "19045", timers, curves)
}

fn mac(timers: &Value, curves: &[Curve]) -> Vec<Finding> {
    found("macos", "24.1.0", timers, curves)
}

fn ids(findings: &[Finding]) -> Vec<&str> {
    findings.iter().map(|finding| finding.id.as_str()).collect()
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "{text:?} lacks {words:?}");
}

#[test]
fn a_host_of_which_nothing_is_known_has_no_findings() {
    for family in ["windows", "macos", "linux", ""] {
        assert_eq!(found(family, "26100", &json!({}), &[]), []);
    }
}

#[test]
fn one_systems_causes_are_not_blamed_on_another() {
    assert_eq!(found("linux", "6.12", &json!({}), &[TICKS, LEEWAY]), []);
}

#[test]
fn the_staircase_of_sleep_is_named_with_the_rate_that_it_allows() {
    let findings = windows_10(&json!({"timer_resolution_ns": 15_625_000}), &[TICKS, RAISED]);
    assert_eq!(ids(&findings), ["sleep-ticks"]);
    let message = &findings[0].message;
    assert_says(message, "Sleep(1) takes 15.6 ms, and a sleep of 16.7 ms takes 31.2 ms.");
    assert_says(message, "about 64 fps. After timeBeginPeriod(1), Sleep(1) takes 1.95 ms.");
}

#[test]
fn a_claimed_resolution_that_this_process_lacks_is_set_beside_the_measured_one() {
    let timers = json!({"timer_resolution_ns": 500_000, "shortest_sleep_ns": 15_400_000});
    let findings = windows_10(&timers, &[]);
    assert_eq!(ids(&findings), ["sleep-ticks", "timer-resolution-per-process"]);
    assert_says(&findings[1].message, "resolution of 500 µs, yet Sleep(1) takes 15.4 ms");
}

#[test]
fn a_fine_sleep_that_nobody_here_asked_for_is_traced_to_its_cause() {
    for (build, global, cause) in [
        ("19045", true, "is set"),
        ("18363", false, "Before Windows 10"),
        ("19045", false, "driver"),
    ] {
        let timers = json!({"timer_resolution_ns": 500_000, "shortest_sleep_ns": 1_500_000,
            "global_timer_requests": global});
        let findings = found("windows", build, &timers, &[RAISED]);
        assert_eq!(ids(&findings), ["timer-resolution-borrowed"]);
        assert_says(&findings[0].message, cause);
    }
}

#[test]
fn a_raised_resolution_that_changes_nothing_is_reported() {
    let ignored = ("win-sleep-1ms", TICKS.1);
    assert_eq!(ids(&windows_10(&json!({}), &[ignored])), ["timer-resolution-ignored"]);
    assert_eq!(windows_10(&json!({}), &[RAISED]), []);
}

#[test]
fn a_missing_timer_is_reported_and_not_advised() {
    let findings = windows_10(&json!({"high_resolution_timer": false}), &[TICKS]);
    assert_eq!(ids(&findings), ["sleep-ticks", "no-high-resolution-timer"]);
    assert!(findings[0].advice.ends_with("code, call timeBeginPeriod(1)."));
    assert_eq!(windows_10(&json!({"high_resolution_timer": true}), &[]), []);
}

#[test]
fn timer_throttling_matters_only_from_windows_11() {
    for (granted, id) in [(true, "timer-throttling"), (false, "timer-throttling-refused")] {
        let timers = json!({"timer_throttling_off": granted});
        assert_eq!(ids(&found("windows", "22631", &timers, &[])), [id]);
        assert_eq!(windows_10(&timers, &[]), []);
    }
}

#[test]
fn power_saving_is_called_what_its_system_calls_it() {
    let saving = windows_10(&json!({"low_power_mode": true, "power_plan": "power saver"}), &[]);
    assert_eq!(ids(&saving), ["low-power-mode", "power-saver-plan"]);
    assert_says(&saving[0].message, "Battery saver");
    assert_says(&mac(&json!({"low_power_mode": true}), &[])[0].message, "Low Power Mode");
    assert_eq!(windows_10(&json!({"low_power_mode": false, "power_plan": "balanced"}), &[]), []);
}

#[test]
fn only_a_coarse_source_of_cpu_time_is_reported() {
    let findings = windows_10(&json!({"cpu_time_step_ns": 15_625_000}), &[]);
    assert_eq!(ids(&findings), ["coarse-cpu-time"]);
    assert_says(&findings[0].message, "steps of 15.6 ms");
    assert_eq!(windows_10(&json!({"cpu_time_source": "QueryThreadCycleTime"}), &[]), []);
}

#[test]
fn a_run_under_wine_is_not_passed_off_as_windows() {
    let timers = json!({"compatibility_layer": "Wine 8.0", "shortest_sleep_ns": 1_100_000});
    let findings = windows_10(&timers, &[]);
    assert_eq!(ids(&findings), ["compatibility-layer"]);
    assert_says(&findings[0].message, "under Wine 8.0.");
    assert_says(&findings[0].message, "none of these figures is a measurement of Windows");
}

#[test]
fn rosetta_leaves_the_causes_of_macos_in_place() {
    let findings = mac(&json!({"compatibility_layer": "Rosetta"}), &[LEEWAY]);
    assert_eq!(ids(&findings), ["compatibility-layer", "timer-leeway"]);
}

#[test]
fn oversleep_that_grows_with_the_sleep_is_leeway() {
    let findings = mac(&json!({}), &[LEEWAY, ("precise", &[(16_667.0, 16_717.0)])]);
    assert_eq!(ids(&findings), ["timer-leeway"]);
    assert_says(
        &findings[0].message,
        "1 ms ends 136 µs late, but one of 16.7 ms ends 1.02 ms late",
    );
    assert_says(&findings[0].advice, "only 50 µs late");
}

#[test]
fn the_critical_timer_is_praised_only_where_it_did_better() {
    let findings = mac(&json!({}), &[LEEWAY, ("precise", LEEWAY.1)]);
    assert!(!findings[0].advice.contains("kqueue"));
}

#[test]
fn oversleep_that_is_flat_or_small_is_not_leeway() {
    for points in [[(1e3, 1_900.0), (16_667.0, 17_667.0)], [(1e3, 1_020.0), (16_667.0, 16_800.0)]] {
        assert_eq!(mac(&json!({}), &[("mach-wait", &points)]), []);
    }
}

#[test]
fn a_background_class_and_a_held_off_nap_are_reported() {
    let findings = mac(&json!({"thread_qos": "utility", "app_nap_off": true}), &[]);
    assert_eq!(ids(&findings), ["background-qos", "app-nap"]);
    assert_eq!(mac(&json!({"thread_qos": "default", "app_nap_off": false}), &[]), []);
}
