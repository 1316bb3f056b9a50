//! Presets whose runs are thin, disturbed or from the first release.

use super::*;
use crate::base::finding::{Finding, Kind};
use crate::machine::measure::{Pacing, Round};
use crate::preset::file::{Preset, Settings};

/// A run of even frames at 60 fps, in four rounds.
fn run(name: &str, frames: u32, cpu_percent: Nanos) -> Preset {
    let (rate, each) = (Rate::whole(60), frames / 4);
    let cpu_ns = Nanos::from(each) * rate.period_ns() * cpu_percent / 100;
    let rounds = vec![Round { frames: each, cpu_ns, ..Round::default() }; 4];
    let intervals = vec![rate.period_ns(); frames as usize];
    let pacing = Pacing::new("adaptive", rate, 0, intervals, rounds, MILLISECOND);
    let run = Measurements { pacing: pacing.into_iter().collect(), ..Measurements::default() };
    Preset { measurements: Some(run), ..Preset::new(name, Settings::default()) }
}

fn compare<const N: usize>(presets: [Preset; N]) -> Comparison {
    let entries = presets.map(Entry::under_own_name);
    let chosen = entries.each_ref().map(|entry| (entry, Selection::default()));
    Comparison::of(&chosen, &Options::default(), 7)
}

#[test]
fn the_cpu_of_a_thin_row_is_part_of_the_answer() {
    for presets in [
        [run("calm", 200, 1), run("hot", 12, 62)],
        [run("calm", 12, 1), run("hot", 12, 62)],
        [run("hot", 12, 62), run("calm", 200, 1)],
    ] {
        let said = compare(presets).verdict;
        assert!(said.contains("It uses 62.0% of a core, and calm uses 1.0%."), "{said}");
    }
}

#[test]
fn a_change_is_tested_against_the_side_that_the_sentence_names() {
    let found = compare([run("thin", 12, 62), run("calm", 200, 1), run("hot", 200, 62)]);
    assert_eq!(found.answers[2].rest, "It uses more CPU: 62.0% of a core instead of 1.0%.");
    let found = compare([run("thin", 12, 62), run("calm", 200, 1), run("alike", 200, 1)]);
    assert_eq!(found.answers[2].rest, "");
}

#[test]
fn a_disturbed_run_gets_a_caution() {
    let mut busy = run("busy", 200, 1);
    let conditions = &mut busy.measurements.as_mut().unwrap().conditions;
    conditions.get_or_insert_default().other_cpu_percent = Some(146.0);
    assert_eq!(
        compare([run("calm", 200, 1), busy]).cautions,
        ["The run in busy was disturbed, so its figures may be worse than usual."]
    );
}

#[test]
fn a_stored_finding_that_the_figures_deny_is_not_repeated() {
    let mut earlier = run("earlier", 200, 1);
    crate::preset::benchmark::rank(&mut earlier);
    earlier.recommendations[0].bar_percent = None;
    let figures = serde_json::json!({});
    earlier.findings = vec![Finding::of(Kind::RateNotHeld, figures, "It lost time.", "")];
    assert_eq!(compare([run("calm", 200, 1), earlier]).sides[1].findings, []);
}
