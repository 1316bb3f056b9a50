//! Whether a change helped, at many rates, lengths and levels of noise.
#![cfg(feature = "cli")]

mod logs;

use logs::{capture, column, games, on_display};
use tickscope::internal::captures::{Comparison, Contents, Entry, Options, Selection, Smoothness};

const RATES: [f64; 5] = [30.0, 60.0, 90.0, 141.0, 240.0];

fn compare(before: &str, after: &str) -> Comparison {
    let entries = [("before.csv", before), ("after.csv", after)].map(|(name, log)| Entry {
        name: name.to_owned(),
        contents: Contents::Capture(Box::new(capture(log))),
        warnings: Vec::new(),
    });
    Comparison::of(
        &entries.each_ref().map(|one| (one, Selection::default())),
        &Options::default(),
        7,
    )
}

#[track_caller]
fn assert_smoother(name: &str, rough: &str, smooth: &str) {
    let answers = [compare(rough, smooth), compare(smooth, rough)];
    let words = answers.each_ref().map(|answer| answer.smoothness[1]);
    assert_eq!(
        words,
        [Smoothness::Smoother, Smoothness::Rougher],
        "{name}: {}",
        answers[0].verdict
    );
}

#[test]
fn a_lower_steady_rate_is_smoother_than_a_faster_one_that_stutters_or_swings() {
    for mut game in games(&RATES) {
        let period = game.period;
        let steady = column(&game.scheduled(|_| 0.0));
        let stutters = game.frames(|_, rng| period * if rng.f64() < 0.06 { 3.0 } else { 0.5 });
        let swings = game.frames(|_, rng| period * (0.4 + 0.6 * rng.f64()));
        for rough in [stutters, swings] {
            assert_smoother(&game.name, &column(&rough), &steady);
        }
    }
}

#[test]
fn a_cap_that_fits_the_display_is_smoother_although_both_present_evenly() {
    let log = |fps: f64| on_display(&games(&[fps])[2].scheduled(|_| 0.0), 144.0);
    assert_smoother("48 for 60", &log(60.0), &log(48.0));
}

#[test]
fn two_logs_of_one_game_are_the_same() {
    for mut game in games(&RATES) {
        let period = game.period;
        for swing in [0.0, 0.4] {
            let mut log = || column(&game.frames(|_, rng| period * (1.0 + swing * rng.f64())));
            let answer = compare(&log(), &log());
            assert_eq!(answer.smoothness[1], Smoothness::Same, "{}: {}", game.name, answer.verdict);
        }
    }
}

#[test]
fn hitches_in_place_of_jitter_are_mixed_and_too_few_frames_are_unknown() {
    let jitter = column(&[14.7, 18.3].repeat(600));
    let hitches = column(&[vec![16.6; 149], vec![90.5]].concat().repeat(8));
    assert_eq!(compare(&jitter, &hitches).smoothness, [Smoothness::Baseline, Smoothness::Mixed]);
    assert_eq!(compare(&jitter, &column(&[16.6; 20])).smoothness[1], Smoothness::Unknown);
}

#[test]
fn a_change_in_latency_or_in_work_is_stated() {
    let log = |work: f64, latency: f64| {
        let rows = (0..600).map(|_| format!("game.exe,16.667,{work},{latency}"));
        logs::table("Application,MsBetweenPresents,MsCPUBusy,MsPCLatency", rows)
    };
    let said = compare(&log(3.0, 39.0), &log(8.5, 87.0)).verdict;
    assert!(
        said.contains("rose from 3 ms to 8.5 ms") && said.contains("from 39 ms to 87 ms"),
        "{said}"
    );
    assert!(!compare(&log(3.0, 39.0), &log(3.1, 40.0)).verdict.contains("rose"));
}

#[test]
fn the_check_exits_with_3_on_new_hitches_and_1_where_it_cannot_judge() {
    let folder = tempfile::tempdir().unwrap();
    let steady = vec![16.667; 900];
    let mut stalled = steady.clone();
    for at in [100, 333, 710] {
        stalled[at] = 57.0;
    }
    for (name, frames) in [("steady", &steady[..]), ("stalled", &stalled), ("short", &steady[..9])]
    {
        std::fs::write(folder.path().join(name), column(frames)).unwrap();
    }
    let run = |base, new| {
        let mut compare = assert_cmd::Command::new(env!("CARGO_BIN_EXE_tickscope"));
        let output =
            compare.current_dir(&folder).args(["compare", base, new, "--check"]).output().unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8(output.stdout).unwrap().contains("New hitches"),
        )
    };
    assert_eq!(run("steady", "stalled"), (3, true));
    assert_eq!([run("stalled", "steady"), run("stalled", "stalled")], [(0, false); 2]);
    assert_eq!([run("steady", "short"), run("short", "steady")], [(1, false); 2]);
}

#[test]
fn hitches_are_all_counted_when_there_are_more_than_json_lists() {
    let log = |every: usize| {
        // A hitch in the first frames would be left out as start-up.
        let row =
            |at: usize| if at >= 1_000 && at % every == 12 { "40,39" } else { "10,9" }.to_owned();
        logs::table("MsBetweenPresents,MsGPUBusy", (0..121_000).map(row))
    };
    let (rough, smooth) = (log(15), log(2_000));
    let verdict = compare(&rough, &smooth).verdict;
    assert!(verdict.contains("hitches fell from 8000 to 60"), "{verdict}");
    let json = serde_json::json!(logs::analyse(&rough, Selection::default().intent));
    assert_eq!(
        (&json["hitches"]["count"], &json["slow_frames"]["gpu"]),
        (&8_000.into(), &8_000.into())
    );
    assert_eq!(json["hitches"]["list"].as_array().unwrap().len(), 5_000);
}

#[test]
fn the_totals_hold_when_there_are_too_many_hitches_to_give_each_a_cause() {
    let rough = format!(
        "frametime_ms\n{}{}",
        "10\n".repeat(100),
        "10\n10\n10\n40\n10\n10\n10\n10\n".repeat(200_500)
    );
    let hitches = logs::analyse(&rough, Selection::default().intent).judgement.hitches;
    assert_eq!((hitches.count, hitches.lost_ms), (200_500, 200_500.0 * 30.0));
    assert_eq!(hitches.counted(hitches.list.len()), "at least 200000");
}
