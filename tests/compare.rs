//! Comparing presets and captures, and the `analyze` and `compare` commands.
#![cfg(feature = "cli")]

use std::fs;

use assert_cmd::Command;
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};
use tickscope::internal::captures::{
    Change, Comparison, Entry, Figure, Host, Measurements, Options, Pacing, Preset, Quantity,
    Round, Selection, Settings, Smoothness, to_json,
};

/// A run of `adaptive` and `sleep` at 60 fps, whose frames are up to `spread_us` off.
fn run(seed: u64, spread_us: i64, cores: u32, tolerance_us: i64) -> Preset {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut row = |method, load, spread: i64| {
        let frames = (0..400).map(|_| 16_666_667 + rng.i64(-spread..=spread) * 1_000).collect();
        let round =
            |_| Round { frames: 50, cpu_ns: rng.i64(8_000_000..9_000_000), ..Round::default() };
        let frames: Vec<i64> = frames;
        let rounds = (0..8).map(round).collect();
        Pacing::new(method, "60".parse().unwrap(), load, frames, rounds, tolerance_us * 1_000)
            .unwrap()
    };
    let pacing =
        vec![row("adaptive", 0, spread_us), row("sleep", 0, 400), row("adaptive", cores, 900)];
    Preset {
        host: Some(Host { cpu: "Some CPU".into(), cores: Some(cores), ..Host::default() }),
        measurements: Some(Measurements { pacing, ..Measurements::default() }),
        ..Preset::new("run", Settings::default())
    }
}

fn compare(presets: Vec<Preset>, options: &Options) -> Comparison {
    let entries: Vec<Entry> =
        presets.into_iter().map(|preset| Entry::of_preset("run", preset)).collect();
    let chosen: Vec<_> = entries.iter().map(|entry| (entry, Selection::default())).collect();
    Comparison::of(&chosen, options, 10)
}

fn change(comparison: &Comparison, quantity: Quantity, side: usize) -> Option<Change> {
    let figure = comparison.figures.iter().find(|figure| figure.quantity == quantity)?;
    Some(figure.values[side]?.change)
}

#[test]
fn runs_of_one_machine_seldom_differ_beyond_the_noise() {
    let differ = |seed: &u64| {
        let pair = compare(
            vec![run(*seed, 300, 2, 250), run(seed + 100, 300, 2, 250)],
            &Options::default(),
        );
        pair.smoothness[1] != Smoothness::Same
            || pair.figures.iter().any(Figure::differs)
            || !pair.verdict.contains("0 of 3")
    };
    assert!((0..40).filter(differ).count() <= 2);
}

#[test]
fn a_real_difference_is_named_with_the_host_and_settings_that_differ() {
    let mut theirs = run(2, 2_000, 16, 250);
    theirs.settings.limiter.margin_us = Some(300.0);
    let comparison =
        compare(vec![run(1, 100, 2, 250), theirs, run(3, 100, 2, 250)], &Options::default());
    let changes = [
        Quantity::OnTimePercent,
        Quantity::MedianErrorUs,
        Quantity::CpuPercent,
        Quantity::MaxErrorUs,
    ]
    .map(|quantity| change(&comparison, quantity, 1).unwrap());
    assert_eq!(changes, [Change::Lower, Change::Higher, Change::WithinNoise, Change::Untested]);
    assert_eq!(change(&comparison, Quantity::OnTimePercent, 2), Some(Change::WithinNoise));
    let facts = comparison.host.iter().chain(&comparison.settings).filter(|fact| fact.differs);
    assert_eq!(
        facts.map(|fact| &fact.label).collect::<Vec<_>>(),
        ["Logical cores", "limiter.margin_us"]
    );
    let rows: Vec<_> = comparison.methods.iter().map(|row| (row.loaded, row.differs())).collect();
    assert_eq!(rows, [(false, true), (false, false), (true, false)]);
    let [ours, theirs] = [0, 1].map(|side| comparison.sides[side].histogram.clone().unwrap());
    assert_eq!((ours.start, ours.bin_width), (theirs.start, theirs.bin_width));
}

#[test]
fn shares_on_time_are_counted_at_one_tolerance() {
    let (strict, mut lax) = (run(1, 500, 2, 100), run(1, 500, 2, 1_000));
    let comparison = compare(vec![strict.clone(), lax.clone()], &Options::default());
    let shares = &comparison.figures[1].values;
    assert!((shares[0].unwrap().value - shares[1].unwrap().value).abs() < 1e-9);
    assert!((15.0..25.0).contains(&shares[1].unwrap().value));
    // Without its frames, a share at another tolerance is not known.
    lax.measurements.as_mut().unwrap().pacing[0].intervals_ns.clear();
    let stripped = compare(vec![strict, lax], &Options::default());
    assert_eq!(change(&stripped, Quantity::OnTimePercent, 1), None);
    assert_eq!(change(&stripped, Quantity::MedianErrorUs, 1), Some(Change::Untested));
}

#[test]
fn the_chosen_row_stands_for_a_preset_or_its_absence_is_explained() {
    let shows = |options: Options| {
        let presets = vec![run(1, 100, 4, 250), Preset::new("bare", Settings::default())];
        compare(presets, &options).sides.into_iter().map(|side| side.shows).collect::<Vec<_>>()
    };
    assert_eq!(
        shows(Options::default()),
        ["adaptive at 60 fps, idle", "settings only: nothing was measured"]
    );
    assert_eq!(
        shows(Options { loaded: true, ..Options::default() })[0],
        "adaptive at 60 fps, 4 busy threads"
    );
    let missing = Options { method: Some("sleep".into()), loaded: true, ..Options::default() };
    assert_eq!(shows(missing)[0], "`sleep` was not measured at 60 fps under load");
}

/// A folder with `mine.json`, and `game.csv`: a loading screen of 2 s, then frames of 17 ms.
fn folder() -> TempDir {
    let folder = tempdir().unwrap();
    let rows =
        "game.exe,0,500,500\n".repeat(4) + &"game.exe,0,17,20\ndwm.exe,0,10,10\n".repeat(400);
    let header = "Application,Dropped,MsBetweenPresents,MsBetweenDisplayChange";
    fs::write(folder.path().join("game.csv"), format!("{header}\ngame.exe,1,1,0\n{rows}")).unwrap();
    fs::write(folder.path().join("mine.json"), to_json(&run(1, 100, 2, 250))).unwrap();
    folder
}

/// The exit code, and what was printed.
fn tickscope(folder: &TempDir, line: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tickscope"));
    command.current_dir(folder).env("TICKSCOPE_CONFIG_DIR", folder.path()).args(line.split(' '));
    let output = command.output().unwrap();
    let text = if output.status.success() { output.stdout } else { output.stderr };
    (output.status.code().unwrap(), String::from_utf8(text).unwrap())
}

fn json_of(folder: &TempDir, line: &str) -> Value {
    serde_json::from_str(&tickscope(folder, &format!("{line} --json")).1).unwrap()
}

#[test]
fn analyze_follows_the_chosen_stream_series_and_range() {
    let folder = folder();
    let first = |options: &str| {
        let stream = &json_of(&folder, &format!("analyze game.csv{options}"))["streams"][0];
        json!([stream["application"], stream["frames"], stream["max_ms"], stream["dropped"]])
    };
    assert_eq!(first(""), json!(["game.exe", 405, 500.0, 1]));
    assert_eq!(first(" --range 2s.."), json!(["game.exe", 400, 17.0, 0]));
    assert_eq!(first(" --range 2..3 --displayed"), json!(["game.exe", 50, 20.0, 0]));
    assert_eq!(first(" --stream dwm"), json!(["dwm.exe", 400, 10.0, 0]));
}

#[test]
fn a_summary_goes_into_a_preset_once_and_changes_nothing_else() {
    let folder = folder();
    for _ in 0..2 {
        assert_eq!(tickscope(&folder, "analyze game.csv --range 2s.. --add-to mine.json").0, 0);
    }
    let text = fs::read_to_string(folder.path().join("mine.json")).unwrap();
    let opened = tickscope::internal::presets::parse(text.as_bytes(), "mine.json").unwrap();
    assert!(opened.warnings.is_empty(), "{:?}", opened.warnings);
    let mut preset = opened.preset;
    let summary = preset.captures.pop().unwrap();
    assert_eq!((summary.frames, summary.findings[0].id.as_str()), (400, "whole-ms-limiter"));
    assert_eq!(preset.game.take().unwrap().name, "game.exe");
    assert_eq!(to_json(&preset), to_json(&run(1, 100, 2, 250)));
}

#[test]
fn a_preset_inside_other_text_is_not_overwritten() {
    let folder = folder();
    let text = format!("My notes\n```json\n{}```\n", to_json(&run(1, 100, 2, 250)));
    fs::write(folder.path().join("report.md"), &text).unwrap();
    let (code, message) = tickscope(&folder, "analyze game.csv --add-to report.md");
    assert!(code == 1 && message.contains("would lose"), "{message}");
    assert_eq!(fs::read_to_string(folder.path().join("report.md")).unwrap(), text);
}

#[test]
fn a_game_is_set_beside_a_machine_idle_and_loaded() {
    let folder = folder();
    let beside = &json_of(&folder, "analyze game.csv --beside mine.json")["beside"];
    assert_eq!(beside["measured"][1]["label"], "adaptive, 2 busy threads");
    assert_eq!(beside["game"]["p99_error_us"], 16_000.0);
    assert!(beside["verdict"].as_str().unwrap().contains("the game's limiter or its workload"));
}

#[test]
fn compare_takes_captures_beside_presets() {
    let comparison = json_of(&folder(), "compare mine.json game.csv --range 2s..");
    assert_eq!(comparison["sides"][1]["findings"][0]["id"], "whole-ms-limiter");
    assert_eq!(comparison["figures"][0]["quantity"], "average_fps");
    assert_eq!(comparison["figures"][0]["values"][1]["change"], "lower");
}

#[test]
fn pages_fit_a_terminal_and_disarm_a_files_text() {
    let folder = folder();
    let name = format!("\x1b[2J{}", "long".repeat(40));
    fs::write(
        folder.path().join("odd.csv"),
        format!("Application,MsBetweenPresents\n{name},5\nb,6\n"),
    )
    .unwrap();
    for line in [
        "analyze odd.csv",
        "analyze game.csv --beside mine.json",
        "compare odd.csv game.csv mine.json mine.json",
    ] {
        let (code, page) = tickscope(&folder, line);
        assert!(code == 0 && page.lines().count() > 9 && !page.contains('\x1b'), "{page}");
        assert!(page.lines().all(|line| line.chars().count() <= 80), "{page}");
    }
}

#[test]
fn wrong_usage_exits_with_2_and_other_failures_with_1() {
    let folder = folder();
    for (line, code, message) in [
        ("analyze game.csv --stream 9", 2, "1 (game.exe)"),
        ("analyze game.csv --range 5s..2s", 2, "must end after"),
        ("analyze game.csv --range 1h..", 1, "the stream lasts 8.8 s"),
        ("analyze mine.json", 1, "is a preset"),
        ("analyze nothing.csv", 1, "cannot read nothing.csv"),
        ("compare mine.json", 2, "2 values required"),
        ("compare mine.json mine.json --method slep", 2, "did you mean `sleep`"),
        ("compare mine.json nothing.csv", 1, "nothing.csv"),
    ] {
        let (exit, text) = tickscope(&folder, line);
        assert!(exit == code && text.contains(message), "{line}: {exit} {text}");
    }
}

#[test]
fn the_two_spellings_of_a_rate_are_one_rate() {
    let at = |rate: &str| {
        let mut preset = run(1, 100, 2, 250);
        preset.settings.fps = rate.parse().unwrap();
        for row in &mut preset.measurements.as_mut().unwrap().pacing {
            row.target_fps = preset.settings.fps;
        }
        preset
    };
    for asked in [None, Some("59.94"), Some("60000/1001")] {
        let options =
            Options { fps: asked.map(|rate| rate.parse().unwrap()), ..Options::default() };
        let both = compare(vec![at("59.94"), at("60000/1001")], &options);
        assert_eq!(both.smoothness, [Smoothness::Baseline, Smoothness::Same]);
        assert_eq!((both.methods.len(), both.cautions.len()), (3, 0));
    }
    let apart = compare(vec![at("59.94"), at("60")], &Options::default());
    assert_eq!((apart.methods.len(), apart.cautions.len()), (0, 1));
}

#[test]
fn the_cpu_of_two_presets_is_part_of_the_answer() {
    let mut spinning = run(1, 100, 2, 250);
    let row = &mut spinning.measurements.as_mut().unwrap().pacing[0];
    let rounds = vec![Round { frames: 50, cpu_ns: 516_666_667, ..Round::default() }; 8];
    *row = Pacing::new("adaptive", row.target_fps, 0, row.intervals_ns.clone(), rounds, 250_000)
        .unwrap();
    let verdict = compare(vec![run(1, 100, 2, 250), spinning], &Options::default()).verdict;
    assert!(verdict.contains("It uses more CPU: 62.0% of a core instead of 1.0%."), "{verdict}");
}
