//! The report of a preset: the answer, what is wrong with the machine, and then the evidence.

mod answer;
mod pacing;
mod timers;

use super::{Anchor, Report, Section, Table, Tone, Value, game};
use crate::base::finding::Severity;
use crate::base::text::one_line;
use crate::game::result::GameResult;
use crate::game::verdict::CaptureSummary;
use crate::library::time::Rate;
use crate::machine::advice::describe;
use crate::machine::measure::{Host, Measurements};
use crate::preset::file::Preset;
use crate::report::Block;

/// Who reads the report, and which part of it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Reader<'a> {
    /// The reader's own machine, for a preset that was not measured just now.
    pub here: Option<&'a Host>,
    /// The one rate to report on. With none, the answer is for the main rate and the detail for all.
    pub rate: Option<Rate>,
}

pub fn report(preset: &Preset, reader: Reader) -> Report {
    preset
        .game
        .as_ref()
        .map_or_else(|| of_machine(preset, reader), |it| of_game(preset, it, reader))
}

/// A bug report about a game. Any benchmark in it is only evidence, and its cap is not offered.
fn of_game(preset: &Preset, result: &GameResult, reader: Reader) -> Report {
    let (name, game) = (preset.name.trim(), result.name.trim());
    let title = if name.contains(game) { name.to_owned() } else { format!("{game}: {name}") };
    let mut report = Report::new(one_line(title.trim_end_matches([':', ' '])));
    report.add(Section::default().with(quoted_notes(preset)));
    report.add(game::answer(result));
    report.add(game::next_step(result));
    report.add(game::hitches(result));
    report.add(game::trials(result));
    report.add(game::system(result, true));
    report.add(game::more_hitches(result));
    report.add(game::system(result, false));
    report.add(game::cures(result));
    for capture in &preset.captures {
        report.add(Section { is_detail: true, ..of_capture(capture) }.at(Anchor::Developers));
    }
    if let Some(run) = &preset.measurements {
        report.add(Section { is_detail: true, ..findings(preset) });
        for advice in &preset.recommendations {
            report.add(
                Section { is_detail: true, ..answer::for_developer(preset, advice) }
                    .at(Anchor::Developers),
            );
        }
        evidence(&mut report, preset, run, reader.rate);
    }
    for section in preset.watches.last().into_iter().flat_map(super::watch::stored) {
        report.add(Section { is_detail: true, ..section });
    }
    report.add(Section::detail("Machine").facts(preset.host.iter().flat_map(describe::host)));
    report
}

fn of_capture(capture: &CaptureSummary) -> Section {
    let section = Section::new(format!("Capture of {}", capture.application));
    section.text(capture.figures()).findings(&capture.findings)
}

fn quoted_notes(preset: &Preset) -> Option<Block> {
    let notes: Vec<String> = preset.notes.trim().lines().map(one_line).collect();
    (!notes.is_empty()).then_some(Block::Quote(notes))
}

fn of_machine(preset: &Preset, reader: Reader) -> Report {
    let name = one_line(preset.name.trim());
    let mut report = Report::new(if name.is_empty() { "Unnamed preset".to_owned() } else { name });
    report.add(lead(preset, reader.here));
    let asked = preset.recommendations.iter().find(|advice| Some(advice.target_fps) == reader.rate);
    let main = asked.or(preset.recommendation());
    if let Some(advice) = main {
        report.add(answer::for_player(preset, advice));
        report.add(answer::for_developer(preset, advice));
    }
    report.add(findings(preset));
    preset.captures.iter().for_each(|capture| report.add(of_capture(capture)));
    let watch = preset.watches.last().into_iter().flat_map(super::watch::stored);
    watch.for_each(|section| report.add(section));
    if let Some(run) = &preset.measurements {
        let others = preset.recommendations.iter().filter(|&advice| Some(advice) != main);
        if others.clone().next().is_some() {
            report.add(answer::every_rate(preset));
        } else if let Some(rate) = run.rates().first() {
            report.add(pacing::overview(preset, *rate));
        }
        for advice in others.filter(|_| reader.rate.is_none()) {
            let section = answer::for_developer(preset, advice);
            let heading = format!("At {} fps: use `{}`", advice.target_fps, advice.method);
            report.add(Section { is_detail: true, heading, ..section });
        }
        evidence(&mut report, preset, run, reader.rate);
    }
    let is_detail = preset.measurements.is_some();
    report.add(Section { is_detail, ..Section::new("Settings").facts(preset.settings.rows()) });
    report.add(Section::detail("Machine").facts(preset.host.iter().flat_map(describe::host)));
    report
}

/// The results of a run that is still going, and so has no answer yet.
pub fn so_far(preset: &Preset) -> Report {
    let mut report = Report::default();
    if let Some(run) = &preset.measurements {
        let unranked = Preset { recommendations: Vec::new(), ..preset.clone() };
        for rate in run.rates() {
            for table in pacing::tables(&unranked, rate) {
                report.add(table);
            }
        }
        report.add(timers::sleep_plots(run));
    }
    report.sections.iter_mut().for_each(|section| section.is_detail = false);
    report
}

/// Where the preset came from, and what its author wrote.
fn lead(preset: &Preset, here: Option<&Host>) -> Section {
    let run = preset.measurements.as_ref();
    let whose = preset.host.as_ref().zip(here).map(|(host, here)| describe::whose(host, here));
    let unmeasured = "This preset has settings but no measurements. To measure them, give it to `tickscope \
         bench --preset`.";
    let stopped = run.filter(|run| run.partial).map(|run| {
        if run.pacing.is_empty() {
            "Partial run: it was stopped before any method was tried, so it has no answer."
        } else {
            "Partial run: it was stopped before its end, so its figures come from fewer frames."
        }
    });
    Section::default()
        .say(Tone::Plain, whose.map(|whose| format!("{whose}.")))
        .say(Tone::Plain, run.is_none().then_some(unmeasured))
        .say(Tone::Caution, stopped)
        .with(quoted_notes(preset))
}

fn findings(preset: &Preset) -> Section {
    let is_whole = preset.measurements.as_ref().is_some_and(Measurements::is_whole);
    let has_fault = preset.findings.iter().any(|finding| finding.severity() > Severity::Note);
    let heading = if has_fault { "What is wrong" } else { "About this machine" };
    let clear = (is_whole && !has_fault)
        .then_some("The run found nothing wrong with this machine's timers.");
    Section::new(heading).say(Tone::Plain, clear).findings(&preset.findings)
}

fn evidence(report: &mut Report, preset: &Preset, run: &Measurements, only: Option<Rate>) {
    for rate in run.rates().into_iter().filter(|&rate| only.is_none_or(|only| only == rate)) {
        report.add(answer::without_library(preset, rate));
        let sections = pacing::tables(preset, rate)
            .into_iter()
            .chain([pacing::placements(preset, rate), pacing::plots(preset, rate)]);
        sections.for_each(|section| report.add(section));
    }
    let highest = Table::of(&run.highest_rates)
        .column("Method", "", |held| Value::code(&held.method))
        .column(
            "Modelled fps",
            "The highest of the common frame rates that it should hold, calculated from how late \
             this machine's sleeps end.",
            |held| held.predicted_fps,
        )
        .column(
            "Measured fps",
            "The highest rate that it held in a short real test, up to the modelled one.",
            |held| held.confirmed_fps,
        );
    report.add(
        Section::detail(
            "The highest rate that each method holds to within 1%, on the idle machine",
        )
        .table(highest.build()),
    );
    report.add(timers::sleep_plots(run));
    report.add(timers::sleeps(run));
    report.add(timers::clocks(run));
    let windows = run
        .window
        .iter()
        .map(|frames| (frames.mode.clone(), super::window_frames::describe(frames, Some(run))));
    report.add(Section::detail("A real window's frames, GPU included").facts(windows));
    let skipped = run
        .unavailable
        .iter()
        .map(|skip| format!("`{}` could not run: {}.", skip.method, skip.reason));
    report.add(Section::detail("The run").facts(describe::run(run)).say(Tone::Plain, skipped));
}
