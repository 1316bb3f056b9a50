//! The report of a watch for stalls.

use super::{Events, Plot, Report, Section, Series, Shape, Table, Tone, Value};
use crate::base::duration::format_duration;
use crate::base::finding::Severity;
use crate::machine::advice::stalls::{Outcome, WatchSummary};
use crate::machine::watch::{Cause, Stall, Watch};

pub fn report(summary: &WatchSummary) -> Report {
    let mut report = Report::new("Stalls of this machine, measured");
    report.add(answer(summary, ""));
    report.add(Section::new("What the stalls mean").findings(&summary.findings));
    report.add(suspects(&summary.watch));
    report.add(causes(&summary.watch));
    report
}

/// A watch as a preset's report shows it.
pub fn stored(summary: &WatchSummary) -> [Section; 2] {
    let answer = answer(summary, "Stalls of the machine, measured").findings(&summary.findings);
    [answer, Section { is_detail: true, ..causes(&summary.watch) }]
}

/// What a watch that is still running has found.
pub fn so_far(summary: &WatchSummary) -> Report {
    let mut report = Report::default();
    report.add(answer(summary, "So far"));
    report
}

/// One line about a watch that is still running.
pub fn progress(watch: &Watch) -> String {
    let longest = watch.causes.iter().map(|total| total.longest_ms).fold(0.0, f64::max);
    let longest = format_duration(longest * 1e6);
    match watch.stall_count() {
        0 => "no stall so far".to_owned(),
        1 => format!("1 stall so far, of {longest}"),
        count => format!("{count} stalls so far, the longest of {longest}"),
    }
}

/// The sentence and the timeline.
fn answer(summary: &WatchSummary, heading: &str) -> Section {
    let watch = &summary.watch;
    let tone = match summary.findings.first().map(crate::base::finding::Finding::severity) {
        _ if watch.stall_count() == 0 => Tone::Good,
        None | Some(Severity::Note) => Tone::Plain,
        Some(severity) => severity.into(),
    };
    let mut section = Section::new(heading);
    if let Some(since) = &summary.since_earlier {
        let tone = match since.outcome() {
            Outcome::Gone => Tone::Good,
            Outcome::Unknown => Tone::Plain,
            Outcome::Fewer | Outcome::Remain => Tone::Caution,
        };
        section = section.say(tone, [&since.sentence]);
    }
    let nobody = match (watch.stall_count(), watch.suspects.len()) {
        (0, _) => "If a game hitched in that time, look for the cause in the game or on the GPU.",
        (_, 0) => "The evidence names no program.",
        _ => "",
    };
    let method = format!(
        "For {}, Tickscope checked each of {} cores every {}. So a stall can be that much longer \
         than is shown here, and a short one can be missed. The watch used {:.1}% of one core.",
        format_duration(watch.seconds * 1e9),
        watch.cores,
        format_duration(watch.nap_ms * 1e6),
        watch.own_cpu_percent
    );
    section.say(tone, [&summary.sentence]).text(nobody).aside(method).plot(timeline(watch))
}

fn label(watch: &Watch, place: usize) -> String {
    let name = watch.suspects.get(place).and_then(|suspect| suspect.name.clone());
    name.unwrap_or_else(|| format!("suspect {}", place + 1))
}

fn timeline(watch: &Watch) -> Plot {
    // Its row, in order: the suspects, then the causes.
    let row = |stall: &Stall| {
        stall
            .suspect
            .filter(|&place| place < watch.suspects.len().min(8))
            .ok_or(Cause::of(&stall.cause))
    };
    let mut rows = crate::base::stats::sorted(watch.stalls.iter().map(row));
    rows.dedup();
    let series = rows.into_iter().map(|own| {
        let (name, colour) = match own {
            Ok(place) => (label(watch, place), 1),
            Err(Cause::OtherProgram) => ("busy cores".to_owned(), 0),
            Err(cause @ (Cause::Quota | Cause::Paging | Cause::Paused)) => {
                (cause.id().to_owned(), 2)
            }
            Err(cause) => (cause.id().replace('-', " "), 3),
        };
        let stalls = watch.stalls.iter().filter(|stall| row(stall) == own);
        Series::new(&name, colour, stalls.map(|stall| [stall.at_s, stall.length_ms]).collect())
    });
    let caption =
        "Each bar is a stall, in the row of its suspect or its cause. Heights are on a log scale.";
    Plot::new(
        "Timeline of stalls",
        caption,
        Shape::Events(Events { seconds: watch.seconds, series: series.collect() }),
    )
}

fn time(ms: f64) -> Value {
    Value::Time(ms * 1e6)
}

fn suspects(watch: &Watch) -> Section {
    let table = Table::of(watch.suspects.iter().enumerate())
        .column("Program", "", |&(place, _)| label(watch, place))
        .column("Process", "Its id, if it still runs.", |(_, suspect)| {
            suspect.pid.map(|pid| Value::Count(pid.into()))
        })
        .column("Stalls", "The stalls that line up with its bursts.", |(_, suspect)| {
            Value::Count(suspect.stalls)
        })
        .column("Typical", "The median time lost in one burst.", |(_, suspect)| {
            time(suspect.typical_ms)
        })
        .column("Period", "The time from one burst to the next.", |(_, suspect)| {
            suspect.period_s.map(|period| time(period * 1e3))
        })
        .column("Total", "The time lost in all of them.", |(_, suspect)| time(suspect.total_ms));
    Section::new("Suspects").table(table.build())
}

fn causes(watch: &Watch) -> Section {
    let table = Table::of(&watch.causes)
        .column("Cause", "", |total| Cause::of(&total.cause).meaning())
        .column("Stalls", "", |total| Value::Count(total.stalls))
        .column("Longest", "", |total| time(total.longest_ms))
        .column("Total", "The time lost in all of them.", |total| time(total.total_ms));
    let (listed, all) = (watch.stalls.len(), watch.stall_count());
    let cut = (all > listed as u64).then(|| {
        format!("All {all} stalls are counted here. The timeline has the {listed} longest.")
    });
    Section::new("Stalls by cause").table(table.build()).say(Tone::Aside, cut)
}
