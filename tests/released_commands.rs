//! The first release's command line keeps working: its subcommands, flags and JSON keys.
#![cfg(feature = "cli")]

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// Frozen. Each line is a command that release 6df0b48 ran, and together they use all its flags.
/// An indented line is the JSON that it printed, with blank values and one entry in each list.
/// `bench` lists only the keys that every machine gets; the two `show` lines have the others.
const COMMANDS: &str = include_str!("fixtures/released-commands.txt");

fn run(folder: &Path, line: &str) -> Vec<u8> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tickscope"));
    command.args(line.split(' ')).current_dir(folder).env("TICKSCOPE_CONFIG_DIR", "config");
    let output = command.output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// The paths in `released` that none of the values in `now` has with the same type.
fn lost(released: &Value, now: &[&Value], path: &str) -> Vec<String> {
    let same_type = |value: &&Value| {
        released.is_null() || std::mem::discriminant(*value) == std::mem::discriminant(released)
    };
    if !now.iter().any(same_type) {
        return vec![path.to_owned()];
    }
    match released {
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(key, field)| {
                let under: Vec<_> = now.iter().filter_map(|value| value.get(key)).collect();
                lost(field, &under, &format!("{path}.{key}"))
            })
            .collect(),
        Value::Array(entries) => {
            let under: Vec<_> = now.iter().filter_map(|value| value.as_array()).flatten().collect();
            entries.iter().flat_map(|entry| lost(entry, &under, &format!("{path}[]"))).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn every_released_command_runs_and_prints_every_key_that_it_did() {
    let folder = tempfile::tempdir().unwrap();
    for kind in ["presets", "captures"] {
        for file in fs::read_dir(Path::new("tests/fixtures").join(kind)).unwrap().flatten() {
            if file.path().is_file() {
                fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
            }
        }
    }
    let hitch_each_second = ("16.667\n".repeat(59) + "50\n").repeat(20);
    fs::write(folder.path().join("game.csv"), format!("frametime_ms\n{hitch_each_second}"))
        .unwrap();
    let (mut command, mut printed) = ("", Vec::new());
    for line in COMMANDS.lines() {
        if line.starts_with(' ') {
            let released = serde_json::from_str(line).unwrap();
            let now = serde_json::from_slice(&printed).unwrap();
            assert_eq!(lost(&released, &[&now], ""), [""; 0], "{command}");
        } else {
            (command, printed) = (line, run(folder.path(), line));
        }
    }
}

/// It needs a display, so `scripts/check-window` runs it and checks its keys.
#[cfg(feature = "gui")]
#[test]
fn window_frames_keeps_its_flags() {
    let line = "window-frames --pace hybrid --fps 30 --margin 1ms --seconds 1 --json --help";
    assert!(!run(Path::new("."), line).is_empty());
}
