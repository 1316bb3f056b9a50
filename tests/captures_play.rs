//! What is play and what is not, its hitches, what limits its rate, and the one next step.
#![cfg(feature = "cli")]

mod logs;

use fastrand::Rng;
use logs::{analyse, column, ids, on_display, table};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use tickscope::internal::captures::{Intent, Step, Verdict};

/// Frames at this rate, each off by up to a hundredth.
fn smooth(fps: f64, seconds: f64, rng: &mut Rng) -> Vec<f64> {
    (0..(fps * seconds) as usize).map(|_| 1e3 / fps * (0.99 + 0.02 * rng.f64())).collect()
}

fn loading(seconds: f64, rng: &mut Rng) -> Vec<f64> {
    (0..(seconds * 1_400.0) as usize).map(|_| 0.3 + 0.8 * rng.f64()).collect()
}

fn judged(log: &str) -> Value {
    json!(analyse(log, Intent::default()))
}

/// Fifteen seconds of play with one kind of fault, or with none for the last kind.
fn play(kind: usize, fps: f64, rng: &mut Rng) -> Vec<f64> {
    let mut frames = smooth(fps, 15.0, rng);
    let count = frames.len();
    match kind {
        0 => (0..6).for_each(|_| frames[rng.usize(60..count - 60)] = 90.0 + 60.0 * rng.f64()),
        1 => frames[count / 2] = 1_500.0,
        2 => frames.iter_mut().for_each(|frame| *frame *= 0.7 + 0.6 * rng.f64()),
        3 => (count / 2..count).for_each(|at| frames[at] *= 2.3 + 0.1 * (at as f64 / 50.0).sin()),
        4 => frames.iter_mut().skip(40).step_by(count / 30).for_each(|frame| *frame += 14.0),
        _ => {}
    }
    frames
}

proptest! {
    #![proptest_config(Config { cases: 36, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn smooth_play_never_makes_a_poor_log_good(
        kind in 0..5_usize, fps in 40.0..170.0, before in 0.0..150.0, after in 0.0..150.0, seed: u64,
    ) {
        let rng = &mut Rng::with_seed(seed);
        let poor = play(kind, fps, rng);
        let longer = [smooth(fps, before, rng), poor.clone(), smooth(fps, after, rng)].concat();
        for frames in [poor, longer] {
            let said = analyse(&column(&frames), Intent::default()).judgement;
            prop_assert_eq!(said.pacing, Verdict::Poor, "{}", said.verdict);
        }
    }

    #[test]
    fn a_loading_screen_changes_no_verdict(
        kind in 0..7_usize, fps in 40.0..170.0, seconds in 1.5..12.0, place in 0..3_usize, seed: u64,
    ) {
        let rng = &mut Rng::with_seed(seed);
        let frames = play(kind, fps, rng);
        let (before, after) = frames.split_at([0, frames.len() / 3, frames.len()][place]);
        let loaded = [before, &loading(seconds, rng), after].concat();
        let [plain, loaded] = [&frames, &loaded].map(|frames| judged(&column(frames)));
        prop_assert_eq!(&plain["pacing"], &loaded["pacing"], "{}", loaded["verdict"]);
        prop_assert_eq!(&plain["next_step"]["id"], &loaded["next_step"]["id"]);
        prop_assert!(loaded["left_out"].to_string().contains("loading"));
    }
}

#[test]
fn hitches_are_counted_and_placed_and_never_get_a_cap() {
    let rng = &mut Rng::with_seed(1);
    let mut frames = smooth(60.0, 400.0, rng);
    frames[9_000] = 50.0;
    let one = judged(&column(&frames));
    assert_eq!(json!([one["pacing"], one["hitches"]["count"]]), json!(["good", 1]));
    assert!((one["hitches"]["list"][0]["at_s"].as_f64().unwrap() - 150.0).abs() < 0.1);
    frames[9_000] = 16.7;
    for at in [20_000, 20_130, 20_500, 21_111, 21_200, 22_900] {
        frames[at] = 80.0;
    }
    let late = judged(&column(&frames));
    assert!(
        late["headline"].as_str().unwrap().starts_with("Smooth for 5.5"),
        "{}",
        late["headline"]
    );
    assert_eq!(json!([late["pacing"], late["advised_cap_fps"]]), json!(["poor", null]));
    assert!((late["worst_stretch"]["from_s"].as_f64().unwrap() - 333.3).abs() < 0.5);
}

#[test]
fn a_low_cap_between_faster_play_is_the_background_unless_vsync_could_make_it() {
    let rng = &mut Rng::with_seed(2);
    let mut dip = |fps| {
        let parts = [smooth(fps, 10.0, rng), smooth(30.0, 8.0, rng), smooth(fps, 10.0, rng)];
        let found = judged(&column(&parts.concat()));
        json!([found["pacing"], found["left_out"][0]["why"]])
    };
    assert_eq!([dip(144.0), dip(60.0)], [json!(["good", "background"]), json!(["poor", null])]);
}

#[test]
fn a_decline_a_step_a_drift_and_a_speed_up_are_told_apart() {
    let said = |rate: &dyn Fn(f64) -> f64| {
        let mut now = 0.0;
        let frames = std::iter::from_fn(|| {
            let frame = 1e3 / rate(now / 120e3);
            now += frame;
            (now < 120e3).then_some(frame)
        });
        let found = analyse(&column(&frames.collect::<Vec<_>>()), Intent::default()).judgement;
        found.verdict
    };
    assert!(
        said(&|at| 130.0 - 80.0 * at).starts_with("The pacing is poor. The rate declines slowly")
    );
    assert!(said(&|at| if at < 0.5 { 110.0 } else { 55.0 }).contains("falls from 110 to 55 fps"));
    assert!(said(&|at| 80.0 + 25.0 * (at * 20.0).sin()).starts_with("The pacing is poor"));
    let faster = said(&|at| if at < 0.5 { 55.0 } else { 110.0 });
    assert!(faster.starts_with("The pacing is good") && faster.contains("rises from 55 to 110"));
}

/// MangoHud's log of a game that halves its rate after 20 s, with these sensors from then on.
fn halves(load: u32, celsius: u32, mhz: u32) -> String {
    let (rng, mut now) = (&mut Rng::with_seed(3), 0.0);
    let frames = [smooth(103.0, 20.0, rng), smooth(53.0, 20.0, rng)].concat();
    let rows = frames.into_iter().map(|frame| {
        now += frame;
        let (load, celsius, mhz) = if now < 20e3 { (99, 70, 1_900) } else { (load, celsius, mhz) };
        format!("{:.1},{frame:.3},{load},{celsius},{mhz},{:.0}", 1e3 / frame, now * 1e6)
    });
    table("fps,frametime,gpu_load,gpu_temp,gpu_core_clock,elapsed", rows)
}

#[test]
fn throttling_needs_heat_a_fallen_clock_and_a_busy_gpu() {
    let step = |load, celsius, mhz| {
        let found = analyse(&halves(load, celsius, mhz), Intent::default());
        (ids(&found).contains(&"throttling"), found.judgement.next_step.id)
    };
    assert_eq!(step(99, 94, 1_000), (true, Step::Cooling));
    for (load, celsius, mhz) in [(99, 94, 1_850), (99, 60, 1_000), (40, 85, 1_000)] {
        assert_eq!(
            step(load, celsius, mhz),
            (false, Step::LowerSettings),
            "{load} {celsius} {mhz}"
        );
    }
}

/// FrameView's log of these frames, of which those that `is_composed` pass through the compositor.
fn frameview(frames: &[f64], load: u32, is_composed: impl Fn(f64) -> bool) -> String {
    let (refresh, mut now) = (1e3 / 120.0, 0.0);
    let rows = frames.iter().map(|&frame| {
        let slots = ((now + frame) / refresh).ceil() - (now / refresh).ceil();
        now += frame;
        let (mode, shown) = if is_composed(now) {
            ("Composed: Flip", slots * refresh)
        } else {
            ("Hardware", frame)
        };
        format!("game.exe,{mode},0,{frame:.3},{shown:.3},{load},{:.3}", 3.0 * frame)
    });
    table(
        "Application,PresentMode,Dropped,MsBetweenPresents,MsBetweenDisplayChange,GPU0Util(%),MsPCLatency",
        rows,
    )
}

#[test]
fn a_short_overlay_is_left_out_and_proves_the_refresh_but_a_compositor_is_judged() {
    let frames = smooth(83.3, 20.0, &mut Rng::with_seed(4));
    let overlay = judged(&frameview(&frames, 99, |ms| ms < 2e3));
    let keys = ["pacing", "limited_by", "refresh_hz"].map(|key| &overlay[key]);
    assert_eq!(
        json!([keys, overlay["left_out"][0]["why"]]),
        json!([["good", "gpu", 120.0], "overlay"])
    );
    assert!((overlay["latency_ms"]["p50"].as_f64().unwrap() - 36.0).abs() < 0.1);
    let composed = analyse(&frameview(&frames, 99, |_| true), Intent::default());
    assert_eq!(ids(&composed), ["uneven-frames", "composited"]);
    assert_eq!(composed.judgement.next_step.id, Step::DisplayMode);
}

#[test]
fn nothing_is_claimed_that_the_log_does_not_show() {
    let rng = &mut Rng::with_seed(5);
    let (free, capped) = (smooth(83.3, 20.0, rng), smooth(60.0, 20.0, rng));
    let swaying: Vec<f64> =
        free.iter().zip(0..).map(|(it, at)| it + (f64::from(at) / 99.0).sin()).collect();
    for (log, limit) in [
        (column(&swaying), "unknown"),
        (frameview(&swaying, 55, |_| false), "cpu"),
        (frameview(&capped, 55, |_| false), "cap"),
        // Every second refresh of 120 Hz looks just like 60 Hz.
        (on_display(&[1e3 / 60.0; 900], 120.0), "cap"),
    ] {
        let found = judged(&log);
        assert_eq!(json!([found["limited_by"], found["refresh_hz"]]), json!([limit, null]));
    }
}

#[test]
fn only_tools_of_the_logs_own_system_are_offered() {
    let (frames, mut now) = (play(2, 90.0, &mut Rng::with_seed(6)), 0.0);
    let rows = frames.iter().map(|frame| {
        now += frame;
        format!("{:.1},{frame:.3},{:.0}", 1e3 / frame, now * 1e6)
    });
    let linux = judged(&table("fps,frametime,elapsed", rows)).to_string();
    let windows = judged(&frameview(&frames, 99, |_| false)).to_string();
    assert!(linux.contains("tickscope cap") && !linux.contains("RTSS"), "{linux}");
    assert!(windows.contains("RTSS") && !windows.contains("MangoHud"), "{windows}");
}

#[test]
fn capframex_gives_its_latency_and_sensors() {
    let sensor = |name, kind, value| json!({"Name": name, "Type": kind, "Values": vec![value; 20]});
    let times: Vec<f64> = (0..20).map(|at| f64::from(at) / 4.0).collect();
    let log = json!({"Runs": [{
        "CaptureData": {"MsBetweenPresents": vec![12.3; 500], "PcLatency": vec![41.0; 500]},
        "SensorData2": {"MeasureTime": {"Values": times}, "/gpu/0": sensor("GPU Core", "Load", 98)},
    }]});
    let found = judged(&log.to_string());
    assert_eq!(json!([found["limited_by"], found["latency_ms"]["p50"]]), json!(["gpu", 41.0]));
}
