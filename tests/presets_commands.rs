//! `tickscope export` and `tickscope presets`, as a person runs them.
#![cfg(feature = "cli")]

use std::collections::BTreeSet;
use std::fs;

use assert_cmd::Command;
use tempfile::{TempDir, tempdir};

const PRESET: &str = include_str!("fixtures/presets/every-section.json");

struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join("mine.txt"), PRESET).unwrap();
        Self(folder)
    }

    /// Runs a command line that must exit with `code`, and returns its stdout and stderr.
    #[track_caller]
    fn run(&self, line: &str, code: i32) -> (String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tickscope"));
        command.current_dir(self.0.path()).env("TICKSCOPE_CONFIG_DIR", "config");
        command.args(line.split(' ')).write_stdin(format!("Mine:\n```\n{PRESET}```\n"));
        let output = command.assert().code(code).get_output().clone();
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).unwrap()
    }
}

#[test]
fn an_export_goes_to_stdout_or_a_file_and_its_warnings_to_stderr() {
    let desk = Desk::new();
    let (line, remarks) = desk.run("export mine.txt --to gamescope", 0);
    assert_eq!(line, "gamescope -f -W WIDTH -H HEIGHT -r 60 -- %command%\n");
    assert!(remarks.contains("59.94 became 60") && remarks.contains("launch options"));
    assert_eq!(desk.run("export - --to gamescope -o out", 0).0, "");
    assert_eq!(desk.read("out"), line);
    assert_eq!(desk.run("export desktop-60 --to gamescope -o -", 0).0, line);
}

#[test]
fn the_csv_of_frames_reads_back_as_a_capture_with_the_same_figures() {
    let desk = Desk::new();
    fs::write(desk.0.path().join("run.json"), include_bytes!("fixtures/presets/version-1.json"))
        .unwrap();
    desk.run("export run.json --to csv -o frames.csv", 0);
    let json = |text: String| serde_json::from_str::<serde_json::Value>(&text).unwrap();
    let (run, capture) =
        (json(desk.read("run.json")), json(desk.run("analyze frames.csv --json", 0).0));
    let figures = |rows: &serde_json::Value, name: &str, fps: &str| {
        let of_row = |row: &serde_json::Value| {
            format!("{} {} {:.2}", row[name], row["frames"], row[fps].as_f64().unwrap())
        };
        rows.as_array().unwrap().iter().map(of_row).collect::<BTreeSet<_>>()
    };
    assert_eq!(
        figures(&capture["streams"], "application", "average_fps"),
        figures(&run["measurements"]["pacing"], "method", "achieved_fps")
    );
}

#[test]
fn a_failed_export_says_why_and_harms_no_file() {
    let desk = Desk::new();
    for (line, code, cause) in [
        ("export mine.txt --to mangohub", 2, "did you mean `mangohud`?"),
        ("export desktop60 --to c", 1, "did you mean `desktop-60`?"),
        ("export gone.json --to c -o mine.txt", 1, "cannot read gone.json"),
        ("export desktop-60 --to csv -o mine.txt", 1, "no measured frames"),
        ("export mine.txt --to c -o ./mine.txt", 2, "would overwrite the preset"),
        ("export mine.txt --to c -o no/out.h", 1, "its folder does not exist"),
    ] {
        let (stdout, stderr) = desk.run(line, code);
        assert!(stdout.is_empty() && stderr.contains(cause), "{line}: {stderr}");
    }
    assert_eq!(desk.read("mine.txt"), PRESET);
}

#[test]
fn a_saved_preset_is_listed_and_opens_by_name_until_it_is_deleted() {
    let desk = Desk::new();
    desk.run("presets save mine.txt --as tower", 0);
    assert!(desk.run("presets save desktop-60 --as tower", 1).1.contains("already named"));
    desk.run("presets rename tower desk", 0);
    fs::write(desk.0.path().join("config/presets/torn.json"), "{").unwrap();
    let (list, warning) = desk.run("presets", 0);
    assert!(list.contains("vrr-144") && list.contains("desk  59.94 fps, hybrid"), "{list}");
    assert!(warning.contains("torn.json"));
    assert_eq!(desk.run("export desk --to csv", 0), desk.run("export mine.txt --to csv", 0));
    desk.run("presets save desktop-144 --as desk --replace", 0);
    let lists: serde_json::Value = serde_json::from_str(&desk.run("presets --json", 0).0).unwrap();
    assert_eq!(lists["saved"][0]["settings"]["fps"], 144);
    desk.run("presets delete desk", 0);
    desk.run("export desk --to c", 1);
    assert!(desk.run("presets delete desktop-60", 1).1.contains("shipped"));
}

#[test]
fn eight_programs_that_add_to_one_preset_at_once_all_succeed_and_are_all_kept() {
    let desk = Desk::new();
    fs::write(desk.0.path().join("mine.json"), desk.run("show desktop-60 --json", 0).0).unwrap();
    std::thread::scope(|scope| {
        for game in 0..8 {
            let rows = format!("game{game}.exe,16.6\n").repeat(100);
            let capture = format!("Application,MsBetweenPresents\n{rows}");
            fs::write(desk.0.path().join(format!("{game}.csv")), capture).unwrap();
            let desk = &desk;
            scope.spawn(move || desk.run(&format!("analyze {game}.csv --add-to mine.json"), 0));
        }
    });
    let preset: serde_json::Value = serde_json::from_str(&desk.read("mine.json")).unwrap();
    assert_eq!(preset["captures"].as_array().unwrap().len(), 8);
}

/// Only Linux can be told that there is no display.
#[test]
#[cfg(target_os = "linux")]
fn with_no_display_a_piped_preset_or_capture_is_read_once_and_printed() {
    let capture = format!("Application,MsBetweenPresents\n{}", "piped.exe,16.6\n".repeat(100));
    for (input, expected) in [(PRESET, "Fine indoors."), (&capture, "piped.exe")] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tickscope"));
        let run = command.env_clear().arg("-").write_stdin(input).assert().success();
        assert!(String::from_utf8_lossy(&run.get_output().stdout).contains(expected), "{run}");
    }
}

#[test]
fn what_is_only_good_to_know_about_an_export_is_a_note_and_no_warning() {
    let remarks = Desk::new().run("export desktop-60 --to mangohud", 0).1;
    assert!(remarks.contains("note: Of Tickscope's methods"), "{remarks}");
    assert!(!remarks.contains("warning:"), "{remarks}");
}
