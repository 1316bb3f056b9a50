//! Over generated runs, every sentence and every export must agree with the figures.

use super::{Group, Target};
use crate::base::display::Display;
use crate::base::finding::Kind;
use crate::library::time::{MICROSECOND as US, MILLISECOND as MS, Rate};
use crate::machine::advice::Recommendation;
use crate::machine::measure::testing::{FINE, Oversleep, measure_seeded, plan};
use crate::machine::measure::{BenchmarkPlan, Host, Pacing};
use crate::machine::ranking::Goal;
use crate::preset::benchmark::{self, RunChoices};
use crate::preset::file::{Preset, Settings};
use crate::report::preset::{Reader, report};
use crate::report::{Block, Report, Value, draw};

const HOSTS: [Oversleep; 5] = [
    FINE,
    |_, _, rng| rng.i64(0..600 * US),
    |_, _, rng| rng.i64(0..15 * MS),
    |_, load, rng| if load > 0 && rng.u32(..8) == 0 { rng.i64(0..6 * MS) } else { 60 * US },
    |_, _, rng| if rng.u32(..900) == 0 { rng.i64(20 * MS..400 * MS) } else { 60 * US },
];

fn generated(seed: u64) -> Preset {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut rate = |rates: &[&str]| rng.choice(rates).unwrap().parse::<Rate>().ok();
    let (fps, hz) = (
        rate(&["", "30", "50", "59.94", "60", "144", "165"]),
        rate(&["", "59.94", "60", "144", "165", "360"]),
    );
    let display = Display { hz, vrr: hz.is_some() && rng.bool() };
    let mut settings = Settings {
        fixed_rate: rng.u8(..4) == 0,
        goal: rng.choice(Goal::ALL).map(|goal| goal.id().to_owned()),
        work: rng.choice(["", "", "2ms", "1-3ms", "12ms"]).unwrap().parse().ok(),
        ..Settings::default()
    };
    settings.set_display(display);
    benchmark::aim(&mut settings, fps);
    let mut methods = plan(60).methods;
    rng.shuffle(&mut methods);
    methods.truncate(rng.usize(1..7));
    let choices = RunChoices { seconds: Some(rng.f64() * 8.0 + 2.0), ..RunChoices::default() };
    let loads = rng.choice([vec![0], vec![4], vec![0, 4], vec![0, 4]]).unwrap();
    let plan = BenchmarkPlan { methods, loads, ..benchmark::plan(&settings, &choices) };
    let mut run = measure_seeded(&plan, [rng.choice(HOSTS).unwrap(), |_, _, _| 0], seed);
    let conditions = run.conditions.as_mut().unwrap();
    conditions.steal_percent = Some(rng.f64() * 2.4);
    conditions.other_cpu_percent = Some(rng.f64() * 30.0);
    let host = Host { family: "linux".to_owned(), ..Host::default() };
    benchmark::preset(&settings, (host, run), None)
}

fn rows<'a>(preset: &'a Preset, method: &'a str) -> impl Iterator<Item = &'a Pacing> {
    preset.measurements.iter().flat_map(|run| &run.pacing).filter(move |row| row.method == method)
}

/// A sentence's share, frames, condition, rate and CPU are all those of one row.
fn quotes_one_row(sentence: &str, row: &Pacing) -> bool {
    [
        format!("{:.1}% of {} frames", row.on_time_percent, row.frames),
        if row.load_threads == 0 { "idle machine" } else { "cores busy" }.to_owned(),
        format!("{:.2} fps and used {:.2}% of a core", row.achieved_fps, row.cpu_percent),
    ]
    .iter()
    .all(|part| sentence.contains(part))
}

fn check_sentences(preset: &Preset, advice: &Recommendation, text: &str) {
    assert!(rows(preset, &advice.method).any(|row| quotes_one_row(&advice.reason, row)));
    let hybrid = advice.hybrid.as_ref().filter(|_| rows(preset, "hybrid").next().is_some());
    if let Some(hybrid) = hybrid {
        assert!(rows(preset, "hybrid").any(|row| quotes_one_row(&hybrid.reason, row)));
    }
    assert_eq!(advice.reason.starts_with("No method met"), advice.nearest_only);
    if advice.reason.contains("meets the goal") && advice.busy_limit_fps.is_none() {
        // Stalls of the machine, which are not held against it, are at most one frame in fifty.
        let least = |row: &Pacing| {
            advice.bar_percent.unwrap() - 100.0 * row.frames.div_ceil(50) as f64 / row.frames as f64
        };
        assert!(rows(preset, &advice.method).all(|row| row.on_time_percent >= least(row)));
    }
    let conditions = preset.measurements.as_ref().unwrap().conditions.as_ref().unwrap();
    let is_disturbed = conditions.steal_percent >= Some(2.0)
        || conditions.other_cpu_percent >= Some(25.0)
        || conditions.paused_ms.is_some();
    assert!(advice.provisional || !is_disturbed);
    assert_eq!(text.contains("the run was disturbed"), is_disturbed);
    assert_eq!(text.contains("Settled:"), !advice.provisional);
    for finding in preset.findings.iter().filter(|finding| finding.is(Kind::RateNotHeld)) {
        let is_slow = ["lost time", "too late", "does not fit", "ends late"]
            .iter()
            .any(|words| finding.message.contains(words));
        let achieved = finding.figures.get("achieved_fps").and_then(serde_json::Value::as_f64);
        assert!(!is_slow || achieved.unwrap() < advice.target_fps.as_f64());
    }
}

fn check_cap(preset: &Preset, advice: &Recommendation, text: &str) {
    let cap = advice.cap();
    assert_eq!(preset.settings.fps, cap);
    let speed = cap.as_f64() / advice.target_fps.as_f64();
    assert!(!preset.settings.fixed_rate || (speed - 1.0).abs() <= 0.005);
    let shown = (cap.as_f64() * 1e3).round() / 1e3;
    assert!(text.contains(&format!("Cap your game at {shown} fps")));
    assert!(text.contains(&format!("fps_limit={shown}")));
    let timestep = advice.timestep.as_ref().unwrap();
    assert!(["interpolated", "per-frame", "fixed", "display-locked"].contains(&&*timestep.mode));
    assert!(!timestep.reason.contains(" fps") || timestep.reason.contains(&format!("{cap} fps")));
    for target in Target::ALL.iter().filter(|target| target.group != Group::Report) {
        let export = target.export(preset).unwrap().text;
        // gamescope takes only whole rates.
        let names =
            [format!("{cap} fps"), format!("-r {shown:.0} "), format!("-r {} ", shown.floor())];
        assert!(names.iter().any(|name| export.contains(name)), "{}:\n{export}", target.id);
    }
}

fn check_intervals(report: &Report) {
    let blocks = report.sections.iter().flat_map(|section| &section.blocks);
    let tables = blocks.filter_map(|block| match block {
        Block::Table(table) => Some(table),
        _ => None,
    });
    for row in tables.flat_map(|table| &table.rows) {
        let mut values = row.cells.iter().map(|cell| &cell.value);
        let Some(Value::Share(share)) = values.find(|value| matches!(value, Value::Share(_)))
        else {
            continue;
        };
        let Some(&Value::Count(frames)) = values.find(|value| matches!(value, Value::Count(_)))
        else {
            panic!("a share without its frames");
        };
        assert!(share.low <= share.value + 1e-9 && share.value <= share.high + 1e-9);
        // It is never surer than as many independent frames could make it, and never absurdly wide.
        assert!(share.high - share.low >= 100.0 / (frames + 4) as f64, "{share:?} of {frames}");
        assert!(frames < 24 || share.value < 95.0 || share.low > 40.0, "{share:?} of {frames}");
    }
}

#[test]
fn sentences_and_exports_agree_with_the_figures() {
    for seed in 0..120 {
        let preset = generated(seed);
        let report = report(&preset, Reader::default());
        let plain = |text: String| anstream::adapter::strip_str(&text).to_string();
        let text = plain(draw::terminal(&report, 10_000));
        let brief = plain(draw::terminal_brief(&report, 80, "More."));
        // The last seed that is printed is the one that failed.
        println!("seed {seed}");
        let advice = preset.recommendation().unwrap();
        check_sentences(&preset, advice, &text);
        check_cap(&preset, advice, &text);
        check_intervals(&report);
        assert!(brief.lines().count() <= 40, "{brief}");
    }
}
