//! `tickscope bench` and `show` as a user calls them. No test depends on how fast the machine is.
#![cfg(feature = "cli")]

use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

fn command(folder: &Path, args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tickscope"));
    command.args(args.split(' ')).current_dir(folder).env("TICKSCOPE_CONFIG_DIR", folder);
    command
}

fn run(folder: &Path, args: &str) -> Output {
    command(folder, args).output().unwrap()
}

#[test]
fn wrong_usage_exits_with_2_and_names_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    for (args, cause) in [
        ("bench --fps 0", "from 0.001 to 10,000"),
        ("bench --fps -60", "from 0.001 to 10,000"),
        ("bench --fps 60,10001", "from 0.001 to 10,000"),
        ("bench --fps NaN", "such as 60"),
        ("bench --methods spin,adaptve", "did you mean `adaptive`"),
        ("bench --seconds NaN", "at most 3600"),
        ("bench --seconds 0.1", "need at least"),
        ("bench --work 4", "with a unit"),
        ("bench --tolerance 0", "from 1us"),
        ("bench --goal smoth", "did you mean `smooth`"),
        ("bench --load 99999", "at most 1024"),
    ] {
        let output = run(folder.path(), args);
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{args}: {stderr}");
        assert!(stderr.contains(cause) && output.stdout.is_empty(), "{args}: {stderr}");
    }
}

#[test]
fn a_bad_file_exits_with_1_before_any_measuring() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("broken.json"), "{\"format\": ").unwrap();
    for (args, file) in
        [("bench -o missing/out.json", "out.json"), ("bench --preset broken.json", "broken.json")]
    {
        let output = run(folder.path(), args);
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{args}");
        assert!(stderr.contains(file) && !stderr.contains("measuring"), "{stderr}");
    }
}

#[test]
fn a_real_runs_figures_follow_from_its_intervals_and_it_shows_in_80_columns() {
    let folder = tempfile::tempdir().unwrap();
    let output = run(
        folder.path(),
        "bench --fps 240 --methods ms-rounded,adaptive --load 0 --seconds 1 -o run.json --json",
    );
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let preset: Value = serde_json::from_slice(&output.stdout).unwrap();
    let rows = preset["measurements"]["pacing"].as_array().unwrap();
    assert_eq!(rows.len(), 2);
    for row in rows {
        let intervals: Vec<i64> = serde_json::from_value(row["intervals_ns"].clone()).unwrap();
        let mut errors: Vec<i64> =
            intervals.iter().map(|interval| (interval - 4_166_667).abs()).collect();
        errors.sort_unstable();
        let count = intervals.len() as f64;
        for (stored, worked_out) in [
            (&row["frames"], count),
            (&row["achieved_fps"], count * 1e9 / intervals.iter().sum::<i64>() as f64),
            (
                &row["on_time_percent"],
                errors.iter().filter(|&&error| error <= 250_000).count() as f64 * 100.0 / count,
            ),
            (&row["error_us"]["p50"], errors[errors.len().div_ceil(2) - 1] as f64 / 1e3),
            (&row["error_us"]["max"], errors[errors.len() - 1] as f64 / 1e3),
        ] {
            assert!(
                (stored.as_f64().unwrap() - worked_out).abs() < 1e-6,
                "{stored} against {worked_out}"
            );
        }
    }
    assert_eq!(run(folder.path(), "show run.json --json").stdout, output.stdout);
    let report = String::from_utf8(run(folder.path(), "show run.json").stdout).unwrap();
    assert!(report.contains("Cap your game at 240 fps") && !report.contains('\x1b'));
    assert!(report.lines().all(|line| line.chars().count() <= 80), "{report}");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = tempfile::tempdir().unwrap();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command(folder.path(), "completions bash")
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_run_of_every_method_takes_the_windows_display_and_becomes_the_last_benchmark() {
    let folder = tempfile::tempdir().unwrap();
    let kept = folder.path().join("last-benchmark.json");
    let earlier =
        r#"{"format": "tickscope-preset", "version": 1, "notes": "Mine", "settings": {}}"#;
    std::fs::write(&kept, earlier).unwrap();
    let window = r#"{"benchmark": {"display_hz": 360, "vrr": true}}"#;
    std::fs::write(folder.path().join("window.json"), window).unwrap();
    assert!(run(folder.path(), "bench --methods sleep --seconds 0.6").status.success());
    assert_eq!(std::fs::read_to_string(&kept).unwrap(), earlier);
    let output = run(folder.path(), "bench --seconds 1");
    assert!(String::from_utf8_lossy(&output.stderr).contains("up to 360 Hz, variable"));
    let now: Value = serde_json::from_slice(&std::fs::read(&kept).unwrap()).unwrap();
    assert_eq!((&now["notes"], &now["settings"]["fps"]), (&"Mine".into(), &324.into()));
}
