//! `tickscope simulate`, as a person runs it.
#![cfg(feature = "cli")]

use serde_json::{Value, json};

/// The exit code, stdout and stderr.
fn run(args: &str, stdin: &str) -> (i32, String, String) {
    let home = tempfile::tempdir().unwrap();
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("tickscope");
    command.env("TICKSCOPE_CONFIG_DIR", home.path()).arg("simulate").args(args.split(' '));
    let output = command.write_stdin(stdin).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn json_has_the_promised_keys() {
    let (code, stdout, stderr) =
        run("--fps 100 --logic-hz 50 --timestep fixed --seconds 0.04 --json", "");
    assert_eq!((code, stderr.as_str()), (0, ""));
    let report: Value = serde_json::from_str(&stdout).unwrap();
    let expected = json!({
        "host": "ideal", "host_kind": "model", "achieved_fps": 100.0, "speed_ratio": 1.0,
        "intervals_ns": [10_000_000, 10_000_000, 10_000_000, 10_000_000],
        "updates": 2, "renders": 4, "zero_step_frames": 2, "multi_step_frames": 0,
        "animation_error_ms": { "rms": 10.0, "max": 10.0 }, "lag_ms": { "mean": 5.0, "max": 10.0 },
        "input_to_display_ms": { "mean": 35.0 / 3.0, "max": 15.0 }, "placement": "after-present",
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&report[key], value, "{key}");
    }
}

#[test]
fn the_page_says_that_it_is_a_model_and_fits_80_columns() {
    let (code, stdout, _) =
        run("--host windows-default --method sleep --fps 144 --scene camera", "");
    assert_eq!(code, 0);
    for words in ["Simulated, not measured", "windows-default (model)", "Camera on the step"] {
        assert!(stdout.contains(words), "{stdout}");
    }
    assert!(stdout.lines().all(|line| line.chars().count() <= 80), "{stdout}");
}

#[test]
fn absurd_input_is_refused_with_the_limit_named() {
    for (args, limit) in [
        ("--fps 0", "from 0.001 to 10,000"),
        ("--logic-hz NaN", "a rate is a number"),
        ("--fps 10000 --seconds 31536000", "at most 86,400 seconds"),
        ("--seconds -1", "more than 0"),
        ("--seconds NaN", "more than 0"),
        ("--fps 10000 --seconds 1h", "the limit is 20,000,000"),
        ("--logic-hz 10000 --seconds 1d", "the limit is 100,000,000"),
        ("--counter-hz 0", "from 1 to 10,000,000,000 Hz"),
        ("--uptime 11y", "at most 10 years"),
        ("--jitter 2s", "at most 1 s"),
        ("--placement just-in-tim", "did you mean `just-in-time`?"),
        ("--placement just-in-time --fps 1000 --seconds 1h", "the limit is 2,000,000"),
        ("--fault float32", "float32-clock"),
        ("--fault audio-blocks --audio-block 0", "more than 0 and at most 1 s"),
        ("--fault naive-wrap --audio-block 5ms", "only with --fault audio-blocks"),
        ("--fault audio-blocks --method spin", "cannot be used with"),
        ("--hitch-every 1s", "needs two times above 0"),
        ("--vsync --vrr", "cannot be used with"),
        ("--timestep interpolate", "did you mean `interpolated`?"),
        ("--host macosx", "did you mean `macos`?"),
    ] {
        let (code, stdout, stderr) = run(args, "");
        assert_eq!((code, stdout.as_str()), (2, ""), "{args}");
        assert!(stderr.contains(limit), "{args}: {stderr}");
    }
}

#[test]
fn a_preset_brings_its_sleeps_and_its_margin() {
    let preset = |measurements: Value| {
        let settings = json!({ "limiter": { "margin_us": 900 } });
        json!({ "format": "tickscope-preset", "version": 1, "settings": settings, "measurements": measurements }).to_string()
    };
    let late = json!({ "p50": 800, "p99": 800, "max": 800 });
    let sleeps =
        json!({ "sleep": [{ "method": "sleep", "requested_us": 1000, "error_us": late }] });
    let (_, stdout, _) = run("--host - --method hybrid --fps 100 --json", &preset(sleeps));
    let report: Value = serde_json::from_str(&stdout).unwrap();
    assert_eq!(
        [&report["host_kind"], &report["error_us"]["max"], &report["cpu_percent"]],
        [&json!("replay"), &json!(0.0), &json!(1.0)]
    );

    let (code, _, stderr) = run("--host -", &preset(Value::Null));
    assert!(code == 1 && stderr.contains("it holds no measured sleeps"), "{stderr}");
}

#[test]
fn analyze_names_the_fault_that_was_simulated() {
    for (args, fps, finding) in [
        ("--fault sleep-after-work", "60", Some("off-target")),
        ("--hitch 7ms --hitch-every 0.5s", "60", Some("periodic-stutter")),
        ("--fault unbounded-catch-up", "60", Some("fast-forward")),
        ("--fault float32-clock", "60", Some("quantised-clock")),
        ("--fault float32-clock --host windows-hires --work 2ms", "144", Some("quantised-clock")),
        ("--fault audio-blocks", "30", Some("alternating-frames")),
        ("--work 3ms..5ms", "144", Some("uneven-frames")),
        ("--work 3ms..5ms --placement just-in-time", "144", None),
    ] {
        let (_, frames, _) = run(&format!("{args} --fps {fps} --json"), "");
        let mut analyze = assert_cmd::cargo::cargo_bin_cmd!("tickscope");
        let output = analyze.args(["analyze", "-", "--json", "--fps", fps]).write_stdin(frames);
        let report: Value = serde_json::from_slice(&output.output().unwrap().stdout).unwrap();
        let stream = &report["streams"][0];
        let ids: Vec<&str> = stream["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|one| one["id"].as_str())
            .collect();
        assert!(finding.map_or(ids.is_empty(), |id| ids.contains(&id)), "{args}: {ids:?}");
        assert_eq!(stream["pacing"] == "good", finding.is_none(), "{args}");
    }
}
