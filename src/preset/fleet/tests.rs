//! Fleets of modelled machines whose best default is known.

use super::*;
use crate::library::limiter::Method;
use crate::library::time::{MICROSECOND as US, MILLISECOND as MS, Primitive, Rate};
use crate::machine::measure::testing::{FINE, Oversleep, measure_seeded, plan};
use crate::machine::measure::{BenchmarkPlan, Host};
use crate::preset::benchmark;
use crate::preset::file::{Preset, Settings, to_json};

/// A plain sleep is uneven here, and a margin hides that.
const JITTERY: Oversleep = |_, _, rng| rng.i64(0..700 * US);
/// With the cores busy, no sleep can be trusted here.
const HOPELESS: Oversleep = |_, load, rng| rng.i64(0..if load > 0 { 8 * MS } else { 60 * US });
const ONLY_TIMERFD: Oversleep =
    |sleep, _, rng| rng.i64(0..if sleep == Primitive::Timerfd { 20 * US } else { 15 * MS });

fn on(family: &str, fps: &str, host: Oversleep, seed: u64) -> Preset {
    let fps: Rate = fps.parse().unwrap();
    let mut methods = vec![Method::Sleep, Method::SleepDeadline, Method::Hybrid];
    methods.extend((family == "linux").then_some(Method::Timerfd));
    let plan = BenchmarkPlan { rates: vec![fps], methods, seconds: 16.0, ..plan(60) };
    let run = measure_seeded(&plan, [host, |_, _, _| 0], seed);
    let host = Host { family: family.to_owned(), ..Host::default() };
    benchmark::preset(&Settings { fps, ..Settings::default() }, (host, run), None)
}

/// Machines that are called `0.json`, `1.json` and so on.
fn fleet(kinds: &[(usize, &str, &str, Oversleep)]) -> Vec<Source> {
    let each = kinds.iter().flat_map(|kind| std::iter::repeat_n(kind, kind.0)).zip(0..);
    each.map(|(&(_, family, fps, host), seed)| {
        Source::of(&format!("{seed}.json"), on(family, fps, host, seed))
    })
    .collect()
}

/// Fifteen machines on which `hybrid` is the best default. It fails on the last.
pub fn fifteen() -> Vec<Source> {
    fleet(&[
        (6, "linux", "59.94", FINE),
        (8, "windows", "60000/1001", JITTERY),
        (1, "linux", "59.94", HOPELESS),
    ])
}

fn summary(sources: &[Source]) -> Summary {
    Summary::of(sources, Question::default())
}

fn counts(summary: &Summary, method: Method) -> (usize, usize) {
    let tally = summary.methods.iter().find(|tally| tally.method == method).unwrap();
    (tally.good_on, tally.measured_on)
}

#[test]
fn the_best_default_and_its_exception_are_found() {
    let summary = summary(&fifteen());
    assert_eq!(
        (summary.machines, summary.default_method, summary.rule),
        (15, Some("hybrid"), None)
    );
    assert_eq!(
        [Method::Hybrid, Method::SleepDeadline, Method::Timerfd]
            .map(|method| counts(&summary, method)),
        [(14, 15), (6, 15), (6, 7)]
    );
    let [exception] = &summary.exceptions[..] else { panic!("{:?}", summary.exceptions) };
    assert!(
        exception.file == "14.json"
            && exception.reason.contains("No method that it measured is good"),
        "{exception:?}"
    );
    let windows = summary.groups.iter().find(|group| group.name == "Windows").unwrap();
    assert_eq!((windows.machines, windows.default_good_on), (8, 8));
}

#[test]
fn where_all_is_well_the_simplest_is_the_default() {
    let summary = summary(&fleet(&[(4, "linux", "60", FINE)]));
    assert_eq!((summary.default_method, summary.exceptions.len()), (Some("sleep-deadline"), 0));
}

#[test]
fn where_one_default_cannot_serve_each_system_gets_its_own() {
    let summary = summary(&fleet(&[(5, "linux", "60", ONLY_TIMERFD), (4, "windows", "60", FINE)]));
    assert_eq!((summary.default_method, summary.rule), (Some("timerfd"), Some(Trait::System)));
    let rule = summary.groups.iter().filter(|group| group.by == Trait::System);
    let rule: Vec<_> = rule.map(|group| (group.name, group.best.method)).collect();
    assert_eq!(rule, [("Linux", Method::Timerfd), ("Windows", Method::SleepDeadline)]);
    assert!(
        summary.exceptions.len() == 4 && summary.exceptions[0].reason.contains("does not have")
    );
}

#[test]
fn replay_fills_a_cell_but_never_counts_as_measured() {
    let sources =
        fleet(&[(3, "linux", "60", FINE), (1, "linux", "30", FINE), (1, "linux", "30", HOPELESS)]);
    let at_60 = summary(&sources);
    assert_eq!(
        (at_60.machines, counts(&at_60, Method::SleepDeadline), at_60.exceptions.len()),
        (5, (3, 3), 0)
    );
    let modelled = |at: usize| {
        at_60.reporters[at]
            .cell(Method::SleepDeadline)
            .map(|cell| (cell.is_modelled, cell.is_good()))
    };
    assert_eq!(
        [2, 3, 4].map(modelled),
        [Some((false, true)), Some((true, true)), Some((true, false))]
    );
    let at_75 =
        Summary::of(&sources, Question { fps: Some(Rate::whole(75)), ..Question::default() });
    assert_eq!((at_75.default_method, at_75.modelled_methods[0].good_on), (None, 4));
}

#[test]
fn files_that_cannot_count_are_set_aside_each_with_its_reason() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    let changed = |seed, change: fn(&mut Preset)| {
        let mut preset = on("linux", "60", FINE, seed);
        change(&mut preset);
        to_json(&preset)
    };
    std::fs::create_dir(folder.path().join("inner")).unwrap();
    write("a.json", &changed(0, |_| {}));
    write("broken.json", &changed(1, |_| {})[..900]);
    write("copy.json", &changed(0, |preset| preset.name = "Renamed".into()));
    write(
        "disturbed.json",
        &changed(2, |preset| {
            preset.measurements.as_mut().unwrap().conditions.as_mut().unwrap().steal_percent =
                Some(2.0);
        }),
    );
    write(
        "inner/blamed.json",
        &changed(3, |preset| {
            preset.findings =
                serde_json::from_str(r#"[{"id": "steal-time", "message": "0.6%"}]"#).unwrap();
        }),
    );
    write(
        "partial.json",
        &changed(4, |preset| preset.measurements.as_mut().unwrap().partial = true),
    );
    write("settings.json", &changed(5, |preset| preset.measurements = None));
    write(".hidden", "");
    let summary = summary(&gather(&[folder.path().to_owned()]).unwrap());
    assert_eq!((summary.machines, summary.findings.len()), (2, 0));
    let expected = [
        ("broken.json", "cut short"),
        ("copy.json", "copy of the run in a.json"),
        ("disturbed.json", "hypervisor"),
        ("partial.json", "interrupted"),
        ("settings.json", "settings only"),
    ];
    assert_eq!(summary.skipped.len(), expected.len());
    for (skipped, (file, words)) in summary.skipped.iter().zip(expected) {
        assert!(skipped.file == file && skipped.reason.contains(words), "{skipped:?}");
        assert!(!skipped.reason.contains(folder.path().to_str().unwrap()));
    }
}

#[test]
fn neither_a_whole_core_nor_one_thin_row_displaces_a_simpler_default() {
    let default = |rows: &[(Method, f64, usize, Verdict)]| {
        let cells = rows.iter().flat_map(|&(method, cpu_percent, good_on, otherwise)| {
            (0..10).map(move |at| Cell {
                method,
                rate: Rate::whole(60),
                verdict: if at < good_on { Verdict::Good } else { otherwise },
                goal_percent: 90.0,
                on_time_percent: 0.0,
                achieved_fps: 60.0,
                frames: 30,
                is_busy: false,
                is_idle_only: true,
                cpu_percent,
                is_modelled: false,
            })
        });
        choice::ranked(&cells.collect::<Vec<_>>())[0].method
    };
    let beside = |other, cpu, good_on, otherwise| {
        default(&[(Method::SleepDeadline, 0.3, good_on, otherwise), (other, cpu, 10, otherwise)])
    };
    assert_eq!(beside(Method::Spin, 99.0, 5, Verdict::Uneven), Method::SleepDeadline);
    assert_eq!(beside(Method::Spin, 99.0, 4, Verdict::Uneven), Method::Spin);
    assert_eq!(beside(Method::Sliced, 2.0, 9, Verdict::Uneven), Method::Sliced);
    assert_eq!(beside(Method::Sliced, 2.0, 8, Verdict::Unsure), Method::SleepDeadline);
    assert_eq!(beside(Method::Sliced, 2.0, 7, Verdict::Unsure), Method::Sliced);
    // On twenty machines, one method is unsure on two, and the simpler one also fails on one.
    let rows = [
        (Method::SleepDeadline, 0.3, 8, Verdict::Unsure),
        (Method::SleepDeadline, 0.3, 9, Verdict::OffRate),
        (Method::Adaptive, 0.6, 8, Verdict::Unsure),
        (Method::Adaptive, 0.6, 10, Verdict::Unsure),
    ];
    assert_eq!(default(&rows), Method::Adaptive);
}

#[test]
fn a_machine_that_was_never_busy_is_not_passed_off_as_one_that_was() {
    let mut preset = on("linux", "60", HOPELESS, 1);
    preset.measurements.as_mut().unwrap().pacing.retain(|row| row.load_threads == 0);
    let summary =
        summary(&[Source::of("idle", preset), Source::of("both", on("linux", "60", FINE, 2))]);
    let idle_only =
        summary.reporters.iter().map(|one| one.cell(Method::Hybrid).unwrap().is_idle_only);
    assert_eq!(idle_only.collect::<Vec<_>>(), [true, false]);
}
