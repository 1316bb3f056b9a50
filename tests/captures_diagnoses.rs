//! Each diagnosis names its own cause, and none accuses frames that lack it.
#![cfg(feature = "cli")]

use std::fmt::Write;

use assert_cmd::Command;
use fastrand::Rng;
use tickscope::internal::captures::{Analysis, Input, Progress, Selection, Series, read};

const SIXTY: f64 = 1e3 / 60.0;

fn analyse(text: &str) -> Analysis {
    analyse_part(text, Selection::default())
}

fn analyse_part(text: &str, selection: Selection) -> Analysis {
    let progress = Progress::default();
    let capture = read(Input::new("log", text.as_bytes(), &progress).unwrap()).unwrap();
    Analysis::of(&capture, selection).unwrap()
}

/// The findings that name a cause. Those that only describe the frames have tests of their own.
fn ids_of(analysis: Analysis) -> Vec<String> {
    let describing = [
        "hitches",
        "low-rate",
        "uneven-frames",
        "alternating-frames",
        "slowdown",
        "quantised-clock",
    ];
    let ids = analysis.judgement.findings.into_iter().map(|finding| finding.id);
    ids.filter(|id| !describing.contains(&id.as_str())).collect()
}

fn column(count: usize, mut frame: impl FnMut(usize) -> f64) -> String {
    (0..count).fold("frametime_ms\n".to_owned(), |mut text, at| {
        writeln!(text, "{:.4}", frame(at)).unwrap();
        text
    })
}

/// The findings in 1,500 frames.
fn ids(frame: impl FnMut(usize) -> f64) -> Vec<String> {
    ids_of(analyse(&column(1_500, frame)))
}

/// About normal, with this standard deviation.
fn noise(rng: &mut Rng, deviation: f64) -> f64 {
    (rng.f64() + rng.f64() + rng.f64() - 1.5) * 2.0 * deviation
}

#[test]
fn whole_milliseconds_are_named_where_no_usual_cap_has_them() {
    let rng = &mut Rng::with_seed(1);
    for pattern in [&[16.0][..], &[17.0], &[33.0], &[4.0], &[16.0, 17.0, 17.0], &[8.0, 8.0, 9.0]] {
        let found = ids(|at| pattern[at % pattern.len()] + noise(rng, 0.05));
        assert_eq!(found, ["whole-ms-limiter"], "{pattern:?}");
    }
    for steady in [2.0, 5.0, 10.0, 20.0, 25.0, 40.0, 50.0] {
        assert_eq!(ids(|_| steady + noise(rng, 0.02)), [""; 0], "{steady}");
    }
}

#[test]
fn what_only_resembles_a_millisecond_limiter_is_not_accused() {
    let rng = &mut Rng::with_seed(2);
    let late_sleep = ids(|_| 1e3 / 144.0 + 0.058 + noise(rng, 0.01));
    let two_scenes = ids(|at| if at < 700 { 10.0 } else { 9.0 });
    let no_cap = ids(|_| if rng.f64() < 0.25 { 12.0 } else { 11.0 });
    let rounded_log = ids(|_| (12.0 + noise(rng, 2.0)).round());
    assert_eq!([late_sleep, two_scenes, no_cap, rounded_log].concat(), [""; 0]);
}

#[test]
fn ticks_of_the_default_windows_timer_are_named_and_nothing_else() {
    let rng = &mut Rng::with_seed(3);
    for doubled in [1, 15, usize::MAX] {
        let found =
            ids(|at| if (at + 1) % doubled == 0 { 31.25 } else { 15.625 } + noise(rng, 0.15));
        assert_eq!(found, ["coarse-timer"], "{doubled}");
    }
}

#[test]
fn hitches_of_one_tick_among_ticks_are_not_blamed_on_another_program() {
    assert_eq!(
        ids(|at| [
            15.625, 15.625, 15.625, 15.625, 25.0, SIXTY, SIXTY, SIXTY, SIXTY, SIXTY, SIXTY, 15.625
        ][at % 12]),
        [""; 0]
    );
}

#[test]
fn a_recurring_hitch_is_given_its_period_even_among_stray_ones() {
    let rng = &mut Rng::with_seed(4);
    for (every, stray) in [(60, 0.0), (120, 0.003), (300, 0.0)] {
        let text = column(1_800, |at| {
            if at % every == 30 || rng.f64() < stray { 50.0 } else { SIXTY + noise(rng, 0.3) }
        });
        let findings = analyse(&text).judgement.findings;
        let period = ((every - 1) as f64 * SIXTY + 50.0) / 1e3;
        assert!((findings.last().unwrap().period_s.unwrap() / period - 1.0).abs() < 0.01);
    }
}

#[test]
fn the_usual_frame_beside_a_recurring_hitch_is_that_of_the_whole_log() {
    let text = column(1_800, |at| match at {
        _ if at % 120 == 60 => 50.0,
        ..120 => 17.5,
        _ => 16.0,
    });
    let findings = analyse(&text).judgement.findings;
    let periodic = findings.iter().find(|found| found.id == "periodic-stutter").unwrap();
    assert!(periodic.message.contains("among frames of 16 ms"), "{}", periodic.message);
}

#[test]
fn hitches_are_catch_up_only_when_short_frames_repay_them() {
    let rng = &mut Rng::with_seed(5);
    let mut debt = 0.0;
    let repaid = ids(|_| {
        let frame = if debt == 0.0 && rng.f64() < 0.05 { 40.0 } else { (SIXTY - debt).max(2.0) };
        debt = Some(debt + frame - SIXTY).filter(|debt| *debt > 1e-6).unwrap_or(0.0);
        frame
    });
    assert_eq!(repaid, ["catch-up"]);
    assert_eq!(ids(|at| [2.0 * SIXTY - 5.0, 5.0][at % 2]), ["catch-up"]);
    assert_eq!(ids(|_| SIXTY * (1.0 + noise(rng, 0.3))), [""; 0]);
    // These average exactly 40 fps, against which every ordinary frame looks short.
    assert_eq!(ids(|at| if at % 10 == 0 { 100.0 } else { SIXTY }), ["periodic-stutter"]);
}

#[test]
fn frames_of_one_refresh_or_two_are_vsync_halving() {
    let rng = &mut Rng::with_seed(6);
    let found = ids(|_| if rng.f64() < 0.4 { 2.0 * SIXTY } else { SIXTY } + noise(rng, 0.2));
    assert_eq!(found, ["vsync-halving"]);
    assert_eq!(ids(|at| if at < 900 { SIXTY } else { 2.0 * SIXTY }), [""; 0]);
}

#[test]
fn a_cap_just_off_the_displays_rate_is_a_beat() {
    let on_sixty_hz = |fps: f64| {
        let refresh = |frame: u32| (f64::from(frame) * 60.0 / fps + 0.01).floor();
        let mut text = "Application,Dropped,MsBetweenPresents,MsBetweenDisplayChange\n".to_owned();
        for frame in 1..1_200 {
            let shown = (refresh(frame) - refresh(frame - 1)) * SIXTY;
            writeln!(text, "game,{},{},{shown}", u8::from(shown == 0.0), 1e3 / fps).unwrap();
        }
        analyse(&text).judgement.findings
    };
    assert!(on_sixty_hz(60.5)[0].message.contains("dropped every 2 s"));
    assert!(on_sixty_hz(59.0)[0].message.contains("shown twice every 1 s"));
    assert_eq!([on_sixty_hz(60.0), on_sixty_hz(144.0)].concat(), []);
}

#[test]
fn bursts_of_generated_frames_are_not_blamed_on_the_limiter() {
    let log = |column: &str, value: &str| {
        let rows = format!("game,{value},0.2,8.33\ngame,{value},16.46,8.33\n").repeat(300);
        ids_of(analyse(&format!(
            "Application,{column},MsBetweenPresents,MsBetweenDisplayChange\n{rows}"
        )))
    };
    assert_eq!(log("Frame Gen Multiplier", "2"), ["generated-frames"]);
    assert_eq!(log("FrameType", "AMD_AFMF"), ["generated-frames"]);
    assert_eq!(log("FrameType", "Application"), [""; 0]);
}

#[test]
fn frame_generation_outside_the_range_hides_nothing() {
    let rows = ["game,Application,17\n".repeat(600), "game,AMD_AFMF,8.3\n".repeat(600)].concat();
    let log = format!("Application,FrameType,MsBetweenPresents\n{rows}");
    let found = |range: &str| {
        ids_of(analyse_part(
            &log,
            Selection { range: range.parse().unwrap(), ..Selection::default() },
        ))
    };
    assert_eq!([found("..9s"), found("9s..")], [["whole-ms-limiter"], ["generated-frames"]]);
}

#[test]
fn stutter_that_only_the_screen_shows_is_told_and_not_explained() {
    let rows = "game,16.667,8.333\ngame,16.667,25\n".repeat(300);
    let log = format!("Application,MsBetweenPresents,MsBetweenDisplayChange\n{rows}");
    let displayed = Selection { series: Series::Displayed, ..Selection::default() };
    for verdict in
        [analyse(&log).judgement.verdict, analyse_part(&log, displayed).judgement.verdict]
    {
        assert!(verdict.contains("unevenly on the screen"), "{verdict}");
    }
}

#[test]
fn clean_capped_runs_are_given_no_cause() {
    let rng = &mut Rng::with_seed(7);
    for fps in [
        30.0, 40.0, 58.0, 59.0, 59.94, 60.0, 72.0, 90.0, 96.0, 117.0, 120.0, 128.0, 141.0, 144.0,
        165.0, 240.0,
    ] {
        for deviation in [0.0, 0.05, 0.4] {
            let mut late = 0.0;
            let found = ids(|_| {
                let before = std::mem::replace(&mut late, noise(rng, deviation));
                1e3 / fps + late - before
            });
            assert_eq!(found, [""; 0], "{fps} fps, {deviation} ms");
        }
    }
}

#[test]
fn uncapped_runs_with_random_hitches_are_given_no_cause() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let mean = 3.0 + 30.0 * rng.f64();
        let (spread, hitches) = (0.03 + 0.25 * rng.f64(), 0.04 * rng.f64().powi(2));
        let mut scene = 0.0;
        let found = ids(|_| {
            scene = 0.99 * scene + noise(rng, 0.01);
            let hitch = if rng.f64() < hitches { 2.0 + 4.0 * rng.f64() } else { 1.0 };
            mean * (scene + noise(rng, spread)).exp() * hitch
        });
        assert_eq!(found, [""; 0], "seed {seed}");
    }
}

#[test]
fn simulated_causes_are_named_and_simulated_good_limiters_are_not() {
    for (options, expected) in [
        ("--method ms-rounded --fps 60", "whole-ms-limiter"),
        ("--method ms-rounded --fps 144", "whole-ms-limiter"),
        ("--method ms-truncated --fps 240", "whole-ms-limiter"),
        ("--method ms-pattern --fps 144 --work 4ms", "whole-ms-limiter"),
        ("--method sleep --fps 144 --host windows-default", "coarse-timer"),
        ("--method sleep-deadline --fps 60 --host windows-default", "coarse-timer"),
        ("--method sleep-deadline --fps 60 --host windows-default --jitter 0.5ms", "coarse-timer"),
        ("--method sleep-deadline --fps 60 --jitter 4ms", "catch-up"),
        ("--method spin --fps 1000 --display-hz 60 --vsync --work 12ms..20ms", "vsync-halving"),
        ("--method ms-rounded --fps 100", ""),
        ("--method sleep-deadline --fps 60 --jitter 1ms", ""),
        ("--method spin --fps 59.94 --hitch 80ms", ""),
        ("--method sleep --fps 60 --host macos", ""),
        ("--method adaptive --fps 144 --host windows-hires --jitter 0.2ms", ""),
        ("--method spin --fps 1000 --work 5ms..11ms", ""),
    ] {
        let mut simulate = Command::new(env!("CARGO_BIN_EXE_tickscope"));
        let output =
            simulate.args(["simulate", "--json"]).args(options.split(' ')).output().unwrap();
        let analysis = analyse(str::from_utf8(&output.stdout).unwrap());
        assert_eq!(ids_of(analysis).join(" "), expected, "{options}");
    }
}
