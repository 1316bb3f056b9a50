//! What each target writes, and what it warns of.
#![cfg(feature = "cli")]

use serde_json::{Value, json};
use tickscope::internal::presets::{Preset, Target, parse, shipped, to_json};

fn measured() -> Preset {
    parse(include_bytes!("fixtures/presets/every-section.json"), "fixture").unwrap().preset
}

fn with(settings: &Value) -> Preset {
    let document = json!({ "format": "tickscope-preset", "version": 1, "settings": settings });
    parse(document.to_string().as_bytes(), "settings").unwrap().preset
}

fn text(preset: &Preset, id: &str) -> String {
    Target::from_id(id).unwrap().export(preset).unwrap().text
}

fn warnings(preset: &Preset, id: &str) -> String {
    Target::from_id(id).unwrap().export(preset).unwrap().warnings.join("\n")
}

/// The lines that a program would act on.
fn effective(text: &str) -> Vec<&str> {
    let is_comment = |line: &str| ["# ", "; ", "//"].iter().any(|mark| line.starts_with(mark));
    text.lines().filter(|line| line.len() > 1 && !is_comment(line)).collect()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

#[test]
fn config_files_hold_exactly_the_settings() {
    let files: [(&str, &[&str]); 5] = [
        ("mangohud", &["fps_limit=59.94", "fps_limit_method=late", "vsync=3"]),
        ("dxvk", &["dxgi.maxFrameRate = 60", "d3d9.maxFrameRate = 60"]),
        ("gamescope", &["gamescope -f -W WIDTH -H HEIGHT -r 60 -- %command%"]),
        ("rtss", &["[Framerate]", "Limit=5994", "LimitDenominator=100"]),
        (
            "godot",
            &[
                "[application]",
                "run/max_fps=60",
                "[display]",
                "window/vsync/vsync_mode=1",
                "[physics]",
                "common/physics_ticks_per_second=50",
                "common/physics_interpolation=true",
                "common/physics_jitter_fix=0.0",
            ],
        ),
    ];
    for (id, lines) in files {
        assert_eq!(effective(&text(&measured(), id)), lines);
    }
}

#[test]
fn engines_and_code_get_the_cap_and_the_logic_rate() {
    let parts: [(&str, &[&str]); 7] = [
        ("unity", &["targetFrameRate = 60;", "vSyncCount = 1;", "fixedDeltaTime = 1f / 50f;"]),
        (
            "unreal",
            &[
                "t.MaxFPS=59.94\n",
                "r.VSync=1",
                "FrameRateLimit=59.94\nbUseVSync=True",
                "AsyncFixedTimeStepSize=0.020000000",
            ],
        ),
        ("bevy", &["from_framerate(59.94)", "from_hz(50.0)"]),
        ("sdl3", &["SDL_HINT_MAIN_CALLBACK_RATE, \"59.94\""]),
        (
            "rust",
            &["\"59.94\".parse()", "= Method::Hybrid;", "else { 320000 }", "new(\"50\".parse()"],
        ),
        ("rust-spin-sleep", &["= (2997, 50);", "= (50, 1);", "else { 320000 }", "SpinLoopHint"]),
        ("c", &["FPS_NUM 2997LL", "FPS_DEN 50LL", "#else\n#define TICKSCOPE_MARGIN_NS 320000LL"]),
    ];
    for (id, parts) in parts {
        assert_has(&text(&measured(), id), parts);
    }
}

#[test]
fn unity_caps_with_vsync_where_the_cap_divides_a_fixed_displays_rate() {
    for (fps, hz, vrr, count) in [
        (60, 60, false, 1),
        (40, 120, false, 3),
        (60, 144, false, 0),
        (24, 120, false, 0),
        (72, 144, true, 0),
    ] {
        let preset = with(&json!({ "fps": fps, "display": { "hz": hz, "vrr": vrr } }));
        assert_has(&text(&preset, "unity"), &[&format!("vSyncCount = {count};")]);
    }
}

#[test]
fn the_players_line_sets_what_the_mangohud_export_does() {
    for placement in [None, Some("after-present"), Some("just-in-time")] {
        let mut preset = measured();
        preset.settings.placement = placement.map(str::to_owned);
        let options = effective(&text(&preset, "mangohud")).join(",");
        assert_eq!(options.contains("=early"), placement != Some("after-present"));
        let line = format!("MANGOHUD_CONFIG=read_cfg,{options} mangohud %command%");
        assert_has(&text(&preset, "html"), &[&line]);
    }
}

#[test]
fn each_code_export_waits_where_the_preset_says() {
    let before = with(&json!({ "placement": "Before present" }));
    for (id, after, early) in [
        ("rust", "= Placement::AfterPresent;", "= Placement::BeforePresent;"),
        ("rust-spin-sleep", "= Placement::AfterPresent;", "= Placement::BeforePresent;"),
        ("c", "PLACEMENT TICKSCOPE_AFTER_PRESENT", "PLACEMENT TICKSCOPE_BEFORE_PRESENT"),
        ("c-library", "PLACEMENT \"after-present\"", "PLACEMENT \"before-present\""),
        ("python", "PLACEMENT = \"after-present\"", "PLACEMENT = \"before-present\""),
    ] {
        // This preset is from the first release, which stored the place in its advice.
        assert_has(&text(&measured(), id), &[after]);
        assert_has(&text(&before, id), &[early]);
    }
}

#[test]
fn the_exports_that_call_the_library_keep_any_method() {
    let adaptive = with(&json!({ "limiter": { "method": "adaptive" } }));
    assert_has(&text(&adaptive, "rust"), &["let method = Method::Adaptive;"]);
    assert_has(&text(&adaptive, "c-library"), &["#define METHOD \"adaptive\""]);
    assert_eq!(warnings(&adaptive, "c-library"), "");
    let native = with(&json!({ "limiter": { "method": "waitable-timer" } }));
    assert_has(&text(&native, "c-library"), &["#ifdef _WIN32\n#define METHOD \"waitable-timer\""]);
}

#[test]
fn each_code_export_takes_one_step_a_frame_for_an_emulator() {
    let timestep = json!({ "mode": "per-frame", "logic_hz": 50 });
    let preset = with(&json!({ "fps": 50, "timestep": timestep }));
    for (id, steps) in [
        ("rust", "(steps, seconds) = (1, 0.02);"),
        ("rust-spin-sleep", "(steps, seconds) = (1, 0.02);"),
        ("c", "step < 1; step++)\n            update(game, 0.02);"),
        ("c-library", "steps = 1;\n        double seconds = 0.02;"),
        ("python", "steps, seconds = 1, 0.02"),
    ] {
        assert_has(&text(&preset, id), &[steps]);
        assert!(!warnings(&preset, id).contains("step"), "{id}");
    }
    let too_fast = with(&json!({ "fps": 60, "timestep": timestep }));
    assert_has(&warnings(&too_fast, "rust"), &["120% of its speed"]);
}

#[test]
fn a_margin_is_called_measured_only_where_it_was() {
    assert_has(
        &text(&measured(), "c"),
        &["320 µs was measured on Linux", "(__APPLE__)\n#define TICKSCOPE_MARGIN_NS 1250000LL"],
    );
    let by_hand = with(&json!({ "limiter": { "method": "hybrid", "margin_us": 400 } }));
    assert_has(&text(&by_hand, "c"), &["The preset sets 400 µs."]);
    assert_has(
        &text(&with(&json!({})), "c"),
        &["starting points", "Warning: This code cannot use"],
    );
}

#[test]
fn what_a_target_cannot_express_is_a_warning() {
    for id in ["dxvk", "gamescope", "godot"] {
        assert_has(&warnings(&measured(), id), &["59.94 became 60"]);
        let notes = Target::from_id(id).unwrap().export(&measured()).unwrap().notes;
        assert_has(&notes.concat(), &["spin margin of 320 µs"]);
    }
    assert_has(&warnings(&measured(), "mangohud"), &["read 59.94 as 59"]);
    assert_eq!(warnings(&with(&json!({})), "mangohud"), "");
    assert_has(&warnings(&measured(), "gamescope"), &["in place of WIDTH and HEIGHT"]);
    assert_has(&warnings(&measured(), "dxvk"), &["outside limiter"]);
    let threaded = with(&json!({ "timestep": { "mode": "threaded" } }));
    assert_has(&warnings(&threaded, "godot"), &["cannot set the timestep `threaded`"]);
}

#[test]
fn a_whole_cap_is_never_zero_and_never_above_a_variable_displays() {
    assert_has(&text(&with(&json!({ "fps": 0.2 })), "dxvk"), &["maxFrameRate = 1\n"]);
    let vrr =
        with(&json!({ "fps": 138.9, "display": { "vrr": true, "width": 2560, "height": 1440 } }));
    assert_eq!(
        text(&vrr, "gamescope"),
        "gamescope -f -W 2560 -H 1440 -r 138 --adaptive-sync -- %command%\n"
    );
    let ntsc = with(&json!({ "fps": "60000/1001" }));
    assert_has(&text(&ntsc, "rtss"), &["Limit=60000\r\nLimitDenominator=1001\r\n"]);
    assert_has(&text(&ntsc, "mangohud"), &["fps_limit=59.940060\n"]);
}

#[test]
fn a_target_quotes_its_nearest_measured_row_or_says_there_is_none() {
    let evidence = |id| Target::from_id(id).unwrap().export(&measured()).unwrap().evidence.unwrap();
    assert_has(
        &evidence("mangohud"),
        &["`sleep-carry`", "57.63 fps, median error 71 µs", "partial"],
    );
    for (id, method) in [("godot", "sleep-deadline"), ("sdl3", "sliced")] {
        assert_has(&evidence(id), &[method, "not measured at 59.94 fps"]);
    }
    assert_has(&evidence("bevy"), &["`sleep-carry`", "take the last oversleep off"]);
    assert_has(&evidence("dxvk"), &["`hybrid`", "a sixth of the wait"]);
    assert_has(&evidence("sdl3"), &["SDL3 starts its schedule again"]);
    assert_has(&evidence("unity"), &["there are no figures"]);
}

#[test]
fn the_csv_holds_every_frame_under_its_round() {
    assert_eq!(
        text(&measured(), "csv"),
        "method,target_fps,load_threads,round,frame,interval_ns\n\
         sleep-carry,59.94,0,1,1,16754350\n\
         sleep-carry,59.94,0,1,2,16614350\n\
         sleep-carry,59.94,0,2,3,18683350\n\
         hybrid,59.94,0,1,1,16684350\n\
         hybrid,59.94,0,1,2,16682350\n"
    );
}

#[test]
fn both_reports_show_all_the_advice_and_what_was_measured() {
    for id in ["markdown", "html"] {
        assert_has(
            &text(&measured(), id),
            &[
                "did not test the GPU",
                "Partial run",
                "Provisional",
                "Fine indoors.",
                "pick",
                "sliced",
                "It covers the oversleep.",
                "It is the display",
                "The rates differ.",
                "It lags less.",
                "Lower the slack.",
                "game.exe",
                "Nine long frames.",
                "Example CPU",
                "mach-wait",
            ],
        );
    }
    assert_has(
        &text(&measured(), "markdown"),
        &["| 57.63 | 66.7 (3–99) | 0.20 | 3 | 71 | 2000\\* | 2000 | – |"],
    );
    assert_eq!(text(&measured(), "html").matches("<svg").count(), 4);
}

#[test]
fn a_preset_of_settings_exports_to_all_but_the_csv_and_claims_no_measurement() {
    for (preset, target) in shipped().iter().flat_map(|p| Target::ALL.iter().map(move |t| (p, t))) {
        match target.export(preset) {
            Ok(export) => assert!(
                !export.text.contains("Measured") && !export.text.contains("was measured"),
                "{}",
                export.text
            ),
            Err(_) => assert_eq!(target.id, "csv"),
        }
    }
}

const MARKUP: &str = "=1+1;=2 */ \"\r\nfps_limit=1\n# [x](http://a.example) <script>`<b>` | @me GH-1 :x: \x1b[2J\u{202e} ??/ \\";

fn replace_text(value: &mut Value) {
    match value {
        Value::String(text) => MARKUP.clone_into(text),
        Value::Array(items) => items.iter_mut().for_each(replace_text),
        Value::Object(fields) => {
            let free = |key: &str| !["format", "work", "wait"].contains(&key);
            fields
                .iter_mut()
                .filter(|(key, _)| free(key))
                .for_each(|(_, field)| replace_text(field));
        }
        _ => {}
    }
}

#[test]
fn text_from_a_preset_stays_text_in_every_target() {
    let mut document = serde_json::to_value(measured()).unwrap();
    replace_text(&mut document);
    let preset = parse(document.to_string().as_bytes(), "markup").unwrap().preset;
    assert!(!to_json(&preset).contains(['\x1b', '\u{202e}']));
    for target in Target::ALL {
        let text = target.export(&preset).unwrap().text;
        let banned: &[&str] = match target.id {
            "markdown" | "reply" => {
                &["<script", "<b", "[x]", "@me", "GH-1", ":x:", "http://", "\n# ", "> # ", " | @"]
            }
            "html" => &["<script", "<b>", "src=", "href="],
            "csv" => &["\n=", "\n\"=", ";="],
            _ => &["*/", "??/", " \\", "\nfps_limit=1"],
        };
        for part in banned.iter().chain(&["\x1b", "\u{202e}"]) {
            assert!(!text.contains(part), "{part:?} in {}:\n{text}", target.id);
        }
        if !["markdown", "reply", "html", "csv"].contains(&target.id) {
            assert!(!effective(&text).concat().contains("script"), "{text}");
        }
    }
}
