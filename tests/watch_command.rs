//! `tickscope watch` on the real machine. Nothing here depends on how many stalls that has.
#![cfg(feature = "cli")]

use std::fs;

use assert_cmd::Command;
use serde_json::{Value, json};

fn tickscope(arguments: &[&str]) -> assert_cmd::assert::Assert {
    Command::new(env!("CARGO_BIN_EXE_tickscope")).args(arguments).assert()
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn preset(watch: &Value) -> String {
    json!({"format": "tickscope-preset", "version": 1, "settings": {"fps": 60}, "watches": [watch]})
        .to_string()
}

#[test]
fn its_json_has_the_promised_keys() {
    let run = tickscope(&["watch", "--seconds", "0.2", "--json"]).success();
    let watch: Value = serde_json::from_slice(&run.get_output().stdout).unwrap();
    assert!(watch["seconds"].as_f64().unwrap() >= 0.2 && watch["own_cpu_percent"].is_number());
    assert!(["stalls", "suspects", "findings"].iter().all(|list| watch[list].is_array()));
}

#[test]
fn a_length_that_no_watch_can_have_is_wrong_usage() {
    for seconds in ["0", "-1", "NaN", "inf", "1e30", "soon"] {
        tickscope(&["watch", "--seconds", seconds]).code(2);
    }
}

#[test]
fn a_file_that_is_no_preset_is_refused_before_the_watch_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("notes.json");
    let refused = || tickscope(&["watch", "--add-to", path.to_str().unwrap()]).code(1);
    assert!(!text(&refused().get_output().stderr).contains("watching") && !path.exists());
    fs::write(&path, "my notes").unwrap();
    refused();
    assert_eq!(fs::read_to_string(&path).unwrap(), "my notes");
}

#[test]
fn a_second_watch_joins_the_first_and_is_compared_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.json");
    let stall = json!({"at_s": 1, "length_ms": 900_000, "cause": "one-core", "suspect": 0});
    let earlier =
        json!({"seconds": 3_600, "stalls": [stall], "suspects": [{"stalls": 1}], "later": 7});
    fs::write(&path, preset(&earlier)).unwrap();
    let run =
        tickscope(&["watch", "--seconds", "0.1", "--add-to", path.to_str().unwrap()]).success();
    assert!(
        text(&run.get_output().stdout).contains("too short to tell whether the stalls are gone")
    );
    let stored: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    assert_eq!(stored["watches"][0]["later"], 7);
    assert_eq!(stored["watches"][1]["since_earlier"]["outcome"], "unknown");
}

#[test]
fn a_stored_watch_with_odd_names_and_figures_is_shown_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("theirs.json");
    let name = "<b>\u{1b}[2J|`名前名前名前名前名前\n";
    for seconds in [0.0, -5.0, 1e15] {
        let stalls = [(-9.0, 0.0, 0), (1e15, 6e8, 77)].map(|(at_s, length_ms, suspect)| {
            json!({"at_s": at_s, "length_ms": length_ms, "cause": "from-later", "suspect": suspect})
        });
        let watch = json!({"seconds": seconds, "sentence": name, "stalls": stalls, "suspects": [{"name": name}]});
        fs::write(&path, preset(&watch)).unwrap();
        let file = path.to_str().unwrap();
        let shown = tickscope(&["show", file, "--full"]).success();
        let shown = text(&shown.get_output().stdout);
        assert!(shown.contains("Timeline of stalls") && !shown.contains('\u{1b}'), "{shown}");
        let page = tickscope(&["export", file, "--to", "html"]).success();
        let page = text(&page.get_output().stdout);
        assert!(page.contains("名前") && !page.contains("<b>\u{fffd}"));
        tickscope(&["watch", "--seconds", "0.1", "--add-to", file]).success();
    }
}
