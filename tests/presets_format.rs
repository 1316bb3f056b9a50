//! The format is a promise: its schema, its frozen file, and what holds for any file.
#![cfg(feature = "cli")]

use std::fs;
use std::time::Duration;

use assert_cmd::Command;
use fastrand::Rng;
use serde_json::{Value, json};
use tickscope::internal::presets::{Preset, Target, max_items, max_length, parse, range, to_json};

const SAMPLE: &str = "tests/fixtures/presets/every-section.json";

fn sample() -> Preset {
    let opened = parse(&fs::read(SAMPLE).unwrap(), SAMPLE).unwrap();
    assert_eq!(opened.warnings, [""; 0]);
    opened.preset
}

/// The schema of the types, with the reader's limits written in.
fn schema() -> Value {
    let mut schema = schemars::schema_for!(Preset).to_value();
    bound_properties(&mut schema);
    schema["$defs"].as_object_mut().unwrap().values_mut().for_each(bound_properties);
    schema["title"] = "Tickscope preset".into();
    schema["properties"]["format"]["const"] = "tickscope-preset".into();
    schema
}

fn bound_properties(object: &mut Value) {
    let properties = object.get_mut("properties").and_then(Value::as_object_mut);
    for (key, property) in properties.into_iter().flatten() {
        bound(key, property);
    }
}

/// Returns whether the value is a number.
fn bound(key: &str, schema: &mut Value) -> bool {
    match schema["type"].as_str().or(schema["type"][0].as_str()) {
        Some("number" | "integer") => {
            let (least, most) = range(key);
            let least = schema["minimum"].as_f64().map_or(least, |of_type| of_type.max(least));
            let number = |n: f64| if n.abs() < 1e18 { json!(n as i64) } else { json!(n) };
            (schema["minimum"], schema["maximum"]) = (number(least), number(most));
            return true;
        }
        Some("string") => schema["maxLength"] = max_length(key).into(),
        Some("array") => {
            let is_bounded = bound(key, &mut schema["items"]);
            if !is_bounded {
                schema["maxItems"] = max_items(key).into();
            }
        }
        _ => {}
    }
    false
}

#[test]
fn the_published_schema_is_the_one_that_the_types_give() {
    let path = "docs/preset.schema.json";
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        fs::write(path, to_json(&schema())).unwrap();
    }
    let published: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    assert!(published == schema(), "run `UPDATE_SCHEMA=1 cargo test --test presets_format`");
}

/// This file is a real run. It is never regenerated, and every release must pass this test.
#[test]
fn the_frozen_version_1_file_opens_and_loses_nothing() {
    let frozen = include_bytes!("fixtures/presets/version-1.json");
    let opened = parse(frozen, "frozen").unwrap();
    assert_eq!(opened.warnings, [""; 0]);
    let before: Value = serde_json::from_slice(frozen).unwrap();
    let after: Value = serde_json::from_str(&to_json(&opened.preset)).unwrap();
    for at in pointers(&before, "") {
        let was = before.pointer(&at).unwrap();
        assert!(was.is_object() || was.is_array() || after.pointer(&at) == Some(was), "{at}");
    }
    for target in Target::ALL {
        assert!(target.export(&opened.preset).is_ok(), "{}", target.id);
    }
}

#[test]
fn a_list_of_numbers_is_saved_on_one_line() {
    assert!(to_json(&sample()).contains("\n        \"intervals_ns\": [16684350,16682350]\n"));
}

/// The pointer to every value under `value`.
fn pointers(value: &Value, at: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(key, field)| (key.clone(), field)).collect(),
        Value::Array(items) => (0..).map(|index: u32| index.to_string()).zip(items).collect(),
        _ => Vec::new(),
    };
    let under = |(step, child)| {
        let at = format!("{at}/{step}");
        pointers(child, &at).into_iter().chain([at])
    };
    children.into_iter().flat_map(under).collect()
}

/// A value of the same kind at an edge of what is allowed, or past it.
fn mutate(value: &mut Value, rng: &mut Rng) {
    let numbers = json!([
        0,
        0,
        1,
        2,
        -1,
        0.001,
        1e-300,
        100,
        1_000,
        10_000,
        65_536,
        1e6,
        1e9,
        6e11,
        u32::MAX,
        604_800_000_000_000_i64,
        -604_800_000_000_000_i64,
        i64::MAX,
        i64::MIN,
        u64::MAX,
        1e308
    ]);
    let texts = json!(["", " ", "é\u{0}\n\u{2028}🎮`", "hybrid", "sleep", "windows", "1s", "-"]);
    let mut pick = |from: Value| rng.choice(from.as_array().unwrap()).unwrap().clone();
    match value {
        Value::Number(_) => *value = pick(numbers),
        Value::String(_) => *value = pick(texts),
        Value::Bool(truth) => *truth = !*truth,
        Value::Null => *value = json!([]),
        Value::Array(items) if rng.bool() => items.extend(items.clone()),
        Value::Array(items) => items.truncate(rng.usize(..2)),
        Value::Object(fields) if rng.bool() => {
            fields.insert(
                "later".to_owned(),
                json!({ "list": [rng.f64(), [null, {}], rng.u64(..)] }),
            );
        }
        Value::Object(fields) => fields.retain(|_, _| rng.u8(..8) > 0),
    }
}

/// The sample after up to `changes` mutations, of which only those that it survives are kept.
fn mutant(seed: u64, changes: usize) -> Preset {
    let mut rng = Rng::with_seed(seed);
    let mut preset = sample();
    for _ in 0..changes {
        let mut document = serde_json::to_value(&preset).unwrap();
        let pointer = rng.choice(pointers(&document, "")).unwrap();
        mutate(document.pointer_mut(&pointer).unwrap(), &mut rng);
        preset =
            parse(document.to_string().as_bytes(), "mutant").map_or(preset, |read| read.preset);
    }
    preset
}

/// A longer search takes `MUTANTS=1000 cargo test --test presets_format`.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("MUTANTS").map_or(16, |count| count.parse().unwrap())
}

#[test]
fn whatever_opens_is_the_same_after_saving_and_exports_to_finite_figures() {
    for seed in seeds() {
        let preset = mutant(seed, 30);
        assert_ne!(preset, sample());
        assert_eq!(
            parse(to_json(&preset).as_bytes(), "saved").unwrap().preset,
            preset,
            "seed {seed}"
        );
        for export in Target::ALL.iter().filter_map(|target| target.export(&preset).ok()) {
            let mut words = export.text.split(|c: char| !c.is_alphabetic());
            assert!(!words.any(|word| word == "NaN" || word == "inf"), "seed {seed}");
        }
    }
}

#[test]
fn damaged_bytes_open_or_get_one_line_that_names_the_file() {
    let clean = fs::read(SAMPLE).unwrap();
    let mut rng = Rng::with_seed(7);
    for _ in 0..seeds().end * 20 {
        let mut bytes = clean.clone();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..=bytes.len());
            let end =
                if rng.u8(..10) == 0 { bytes.len() } else { bytes.len().min(at + rng.usize(..9)) };
            let insert =
                ["", "{", "]", "\"", "\\u", "/*", "\n```", "é", "\0", "-", "e999", "'", "\r"];
            bytes.splice(at..end, rng.choice(insert).unwrap().bytes());
        }
        if let Err(error) = parse(&bytes, "sent.json") {
            let message = error.to_string();
            assert!(message.starts_with("sent.json") && !message.contains(char::is_control));
        }
    }
}

#[test]
fn no_file_that_opens_makes_a_command_panic_or_hang() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mutant.json");
    let file = path.to_str().unwrap();
    for seed in seeds() {
        fs::write(&path, to_json(&mutant(seed, if seed == 0 { 0 } else { 40 }))).unwrap();
        let method = ["hybrid", "adaptive", "sleep-carry", "sliced"][seed as usize % 4];
        let commands: [&[&str]; 3] = [
            &["show", file],
            &["compare", file, SAMPLE],
            &["simulate", "--host", file, "--method", method, "--seconds", "1"],
        ];
        for args in commands {
            let mut command = Command::new(env!("CARGO_BIN_EXE_tickscope"));
            command.env("TICKSCOPE_CONFIG_DIR", folder.path()).timeout(Duration::from_mins(1));
            let output = command.args(args).output().unwrap();
            let allowed = if seed == 0 { 0..=0 } else { 0..=2 };
            let ended_well = output.status.code().is_some_and(|code| allowed.contains(&code));
            assert!(
                ended_well,
                "seed {seed}, {args:?}: {}",
                String::from_utf8_lossy(&output.stderr)
            );
        }
    }
}
