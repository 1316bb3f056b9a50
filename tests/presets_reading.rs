//! Presets as people send them, and broken ones.
#![cfg(feature = "cli")]

use tickscope::internal::presets::{Preset, Target, looks_like_preset, parse, shipped, to_json};

const CLEAN: &str = r#"{
  "format": "tickscope-preset",
  "version": 1,
  "name": "Café { // not a comment",
  "settings": {
    "fps": 59.94,
    "limiter": { "method": "hybrid", "margin_us": 300 }
  }
}
"#;

fn read(text: &str) -> Preset {
    let opened = parse(text.as_bytes(), "a.json").unwrap();
    assert_eq!(opened.warnings, [""; 0], "{text}");
    opened.preset
}

fn refusal(text: &str) -> String {
    parse(text.as_bytes(), "a.json").unwrap_err().to_string()
}

fn with_run(run: &str) -> String {
    CLEAN.replace("\"settings\"", &format!("\"measurements\": {run}, \"settings\""))
}

#[test]
fn a_file_as_people_send_it_reads_the_same_as_a_clean_one() {
    let clean = read(CLEAN);
    assert_eq!(clean.settings.fps.to_string(), "59.94");
    assert_eq!(clean.settings.limiter.margin_us, Some(300.0));
    let texts = [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace(",\n", ", // why {\r"),
        format!("// mine {{\n/* \"x\" */{CLEAN}// end"),
        CLEAN.replace("300 }", "300, },"),
        CLEAN.replace("hybrid", " Hybrid "),
        CLEAN.replace("300", "\"300\"").replace(": 1,", ": 1.0,"),
        CLEAN.replace("\"fps\"", "\"display\": null, fps"),
        CLEAN.replace("  ", "\u{a0}\u{a0}"),
        CLEAN.replace("\"tickscope-preset\"", "“tickscope-preset”"),
        format!("It's {{broken}}, see:\n```json\n{CLEAN}```\nThanks! {{"),
        format!("```\n{{\"width\": 800}}\n```\n```c\n{{\nx = 1;\n}}\n```\n~~~\n{CLEAN}~~~"),
        format!("Mine: {CLEAN}-- \nA player's \"signature {{}}"),
        format!("> ```\n> {}```", CLEAN.replace('\n', "\n> ")),
    ];
    let wide = |order: fn(u16) -> [u8; 2]| texts[0].encode_utf16().flat_map(order).collect();
    let encoded: [Vec<u8>; 2] = [wide(u16::to_le_bytes), wide(u16::to_be_bytes)];
    for bytes in texts.iter().map(|text| text.as_bytes().to_vec()).chain(encoded) {
        let shown = String::from_utf8_lossy(&bytes);
        let opened = parse(&bytes, "a.txt").unwrap_or_else(|error| panic!("{error}: {shown}"));
        assert_eq!((&opened.preset, opened.warnings), (&clean, vec![]), "{shown}");
        assert!(looks_like_preset(&bytes), "{shown}");
    }
}

#[test]
fn a_latin_1_file_opens_with_a_warning_and_utf_16_without_its_mark_names_the_encoding() {
    let latin: Vec<u8> = CLEAN.chars().map(|c| c as u8).collect();
    let opened = parse(&latin, "a.json").unwrap();
    assert_eq!(opened.preset.settings, read(CLEAN).settings);
    assert!(matches!(&opened.warnings[..], [only] if only.contains("save the file as UTF-8")));
    let unmarked: Vec<u8> = CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(parse(&unmarked, "a.json").unwrap_err().to_string().contains("its encoding"));
}

#[test]
fn a_pasted_summary_is_named_as_one_and_the_json_file_is_asked_for() {
    let measured = read(include_str!("fixtures/presets/version-1.json"));
    for preset in [measured, read(CLEAN)] {
        for id in ["markdown", "html"] {
            let summary = Target::from_id(id).unwrap().export(&preset).unwrap().text;
            assert!(looks_like_preset(summary.as_bytes()), "{id}");
            let message = refusal(&summary);
            assert!(message.contains("is a summary") && message.contains("JSON file"), "{message}");
        }
    }
}

#[test]
fn any_other_prose_is_refused_with_what_to_ask_for() {
    let text = "tower\n\nCap your game at 141 fps\nTurn vsync on.";
    assert!(!looks_like_preset(text.as_bytes()) && refusal(text).contains("for the JSON file"));
}

#[test]
fn a_preset_cut_anywhere_is_said_to_be_cut_short() {
    for end in (CLEAN.find("\"version").unwrap()..CLEAN.len() - 2)
        .filter(|&end| CLEAN.is_char_boundary(end))
    {
        assert!(refusal(&CLEAN[..end]).contains("cut short"), "{}", refusal(&CLEAN[..end]));
    }
}

#[test]
fn a_capture_does_not_look_like_a_preset() {
    assert!(!looks_like_preset(br#"{"Hash":"1","Info":{"Comment":"see tickscope-preset"}}"#));
    assert!(!looks_like_preset(b"Application,MsBetweenPresents\ngame.exe,16.6\n"));
}

#[test]
fn anything_broken_gets_its_file_line_field_and_cause() {
    for (from, to, message) in [
        ("59.94", "0", "line 6, settings.fps: a rate must be from 0.001 to 10,000 per second"),
        ("59.94", "null", "line 6, settings.fps: this needs a value, but it is null"),
        ("59.94", "NaN", "line 6, settings.fps: `NaN` is not a finite decimal number"),
        (
            "59.94",
            "59,94",
            r#"line 6: expected colon after the string or word in object property, near `"fps": 59,94,`"#,
        ),
        ("59.94,", "59.94", r#"line 6: expected comma, near `"fps": 59.94`"#),
        ("\"hybrid\"", "hybrid", r#"line 7: text needs quotation marks, near `"method": hybrid"#),
        (
            "300",
            "-1",
            "line 7, settings.limiter.margin_us: -1 is out of range: it must be from 0 to 1000000",
        ),
        ("\"hybrid\"", "7", "line 7, settings.limiter.method: expected text in quotation marks"),
        (
            "\"settings\"",
            "\"setings\"",
            "line 5: `settings` is missing; it may be misspelt on this line",
        ),
        ("\"fps\"", "\"fps\": 30, \"fps\"", "line 6, settings.fps: this key is given twice"),
        ("300 }", "300 }, \"work\": \"4\"", "line 7, settings.work: a duration is a number with"),
        (": 1,", ": 0,", "line 3, version: 0 is out of range: it must be from 1"),
        ("  }\n}\n", "", "line 7: the text ends in the middle"),
    ] {
        let found = refusal(&CLEAN.replace(from, to));
        assert!(found.starts_with(&format!("a.json, {message}")), "{found}");
    }
    let fenced = format!("Look:\n\n```json\n{}```", CLEAN.replace("59.94", "true"));
    assert!(refusal(&fenced).starts_with("a.json, line 9, settings.fps: expected a rate"));
    assert_eq!(refusal(" \n"), "a.json is not a Tickscope preset: it is empty");
    assert!(refusal("{\"fps\": 60}").contains("it has no `\"format\": \"tickscope-preset\"`"));
}

#[test]
fn figures_that_would_overflow_are_refused() {
    let row = |intervals: &str| {
        with_run(&format!(
            r#"{{"pacing": [{{"method": "spin", "target_fps": 60, "frames": 1, "achieved_fps": 60,
            "cpu_percent": 1, "on_time_percent": 1, "error_us": {{"p50": 0, "p99": 0, "max": 0}},
            "intervals_ns": [{intervals}]}}]}}"#
        ))
    };
    read(&row("16666667"));
    for intervals in ["-1", "9223372036854775807", "1.5", &"600000000000000,".repeat(200)] {
        assert!(refusal(&row(intervals)).contains("measurements.pacing[0].intervals_ns"));
    }
    assert!(refusal(&with_run("{\"counter_hz\": 0}")).contains("measurements.counter_hz"));
}

#[test]
fn a_newer_version_asks_for_an_upgrade_whatever_it_holds() {
    let newer = CLEAN.replace(": 1,", ": 2,").replace("59.94", "{\"cap\": 60}");
    assert!(refusal(&newer).contains("version 2 preset"));
    assert!(refusal(&newer).contains("upgrade Tickscope"));
}

#[test]
fn a_huge_or_bottomless_file_is_refused() {
    assert!(refusal(&" ".repeat(25_000_001)).contains("larger than 25 MB"));
    assert!(refusal(&with_run(&"[".repeat(100_000))).contains("nested more than 32 deep"));
    assert!(refusal(&"{\"a\":".repeat(100_000)).contains("nested more than 32 deep"));
}

#[test]
fn unknown_keys_and_names_warn_with_the_nearest_and_survive_saving() {
    let text = CLEAN.replace("hybrid", "hybird").replace("margin_us", "margn_us").replace(
        "\"version\"",
        "\"zzz\": {\"big\": 18446744073709551615, \"no\": null}, \"version\"",
    );
    let opened = parse(text.as_bytes(), "a.json").unwrap();
    assert_eq!(
        opened.warnings[..2],
        [
            "a.json, line 3: unknown key `zzz` is kept but not used",
            "a.json, line 7, settings.limiter: unknown key `margn_us` is kept but not used; \
             did you mean `margin_us`?"
        ]
    );
    assert!(opened.warnings[2].contains("unknown method `hybird`; did you mean `hybrid`?"));
    let saved = to_json(&opened.preset);
    for kept in ["\"hybird\"", "\"margn_us\": 300", "18446744073709551615", "\"no\": null"] {
        assert!(saved.contains(kept), "{kept} in {saved}");
    }
}

#[test]
fn every_file_in_the_presets_folder_is_shipped_under_its_name_and_reads_cleanly() {
    let files: Vec<_> = std::fs::read_dir("presets").unwrap().map(|f| f.unwrap().path()).collect();
    assert_eq!(files.len(), shipped().len());
    for file in files {
        let preset = read(&std::fs::read_to_string(&file).unwrap());
        assert_eq!(file.file_stem().unwrap(), preset.name.as_str());
        assert!(shipped().contains(&preset) && preset.measurements.is_none());
    }
}
