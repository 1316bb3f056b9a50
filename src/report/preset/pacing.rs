//! The measured methods, ranked.

use crate::advice::{self, Rank};
use crate::benchmark;
use crate::limiter::Method;
use crate::measure::{Measurements, Pacing, Standing, condition_name, standings};
use crate::preset::Preset;
use crate::report::plot::FAMILIES;
use crate::report::table::TableBuilder;
use crate::report::{
    Axis, Cell, Chart, Histograms, Plot, Section, Series, Shape, Table, Tone, Value, method_colour,
};
use crate::stats::Histogram;
use crate::time::{MILLISECOND, Nanos, Rate, format_duration};

/// The methods in the short table.
const LEADING: usize = 5;

const ON_TIME: &str = "The share of frames whose length is within the tolerance of the period.";
const CPU: &str = "The share of one core that waiting used.";

type Ranked<'a> = (Standing<'a>, Rank);

fn ranked<'a>(preset: &Preset, run: &'a Measurements, rate: Rate) -> (Vec<Ranked<'a>>, Nanos) {
    let tolerance = benchmark::ranked_tolerance(preset);
    let advice = preset.recommendations.iter().find(|advice| advice.target_fps == rate);
    let ranks = standings(run, rate, tolerance).into_iter().map(|one| {
        let rank = advice::rank(&one, advice);
        (one, rank)
    });
    (ranks.collect(), tolerance)
}

/// A table that starts with each method's name and rank.
fn by_method<'a, 'b>(
    methods: impl Iterator<Item = &'a Ranked<'b>>,
) -> TableBuilder<&'a Ranked<'b>> {
    Table::of(methods)
        .keyed(|(result, rank)| {
            (result.method.to_owned(), matches!(rank, Rank::Pick | Rank::Nearest))
        })
        .column("Method", "How the loop waits.", |(result, _)| {
            let known = result.method.parse().map(Method::summary);
            Cell::new(Value::code(result.method), Tone::Plain, known.unwrap_or_default())
        })
        .column("Rank", "How it compares with the pick, over all conditions.", |(_, rank)| {
            Cell::new(rank.word(), Tone::Plain, rank.meaning())
        })
}

pub fn overview(preset: &Preset, run: &Measurements, rate: Rate) -> Section {
    let (ranked, tolerance) = ranked(preset, run, rate);
    let mut table = by_method(ranked.iter().take(LEADING));
    for load in run.loads(rate) {
        let name = if load == 0 { "On time, idle" } else { "On time, busy" };
        table = table.column(name, ON_TIME, |(result, _)| {
            result.under(load).map(|condition| Value::percent(condition.on_time.value))
        });
    }
    let table = table.column("CPU", CPU, |(result, _)| Value::Quantity(result.cpu.value, 2, "%"));
    let within = format_duration(tolerance as f64);
    Section::new(format!("The leading methods, measured (on time is within {within})"))
        .table(table.build())
}

/// A table for each condition.
pub fn tables(preset: &Preset, run: &Measurements, rate: Rate) -> Vec<Section> {
    let (ranked, tolerance) = ranked(preset, run, rate);
    let section = |load: u32| {
        let of_row = |value: fn(&Pacing) -> Value| {
            move |(result, _): &&Ranked| result.under(load).map(|condition| value(condition.row))
        };
        let table = by_method(ranked.iter().filter(|(result, _)| result.under(load).is_some()))
            .column(
                "fps",
                "Frames over total time.",
                of_row(|row| Value::Number(row.achieved_fps, 2)),
            )
            .column("On time %", ON_TIME, |(result, _)| {
                result.under(load).map(|condition| Value::Share(condition.on_time))
            })
            .column("CPU %", CPU, of_row(|row| Value::Number(row.cpu_percent, 2)))
            .column(
                "Frames",
                "The frames that the row rests on.",
                of_row(|row| Value::Count(row.frames)),
            )
            .column(
                "p50 µs",
                "Half of the frames were nearer to the period than this.",
                of_row(|row| Value::Number(row.error_us.p50, 0)),
            )
            .column(
                "p99 µs",
                "99 frames in 100 were nearer to the period than this.",
                of_row(|row| Value::p99(&row.error_us)),
            )
            .column(
                "Worst µs",
                "The furthest that a frame was from the period.",
                of_row(|row| Value::Number(row.error_us.max, 0)),
            )
            .column(
                "Wakes",
                "How often the thread woke in a frame.",
                of_row(|row| row.wakeups_per_frame.map(|wakeups| Value::Number(wakeups, 1)).into()),
            );
        Section::detail(format!("Every method at {rate} fps, {}, measured", condition_name(load)))
            .table(table.build())
            .aside(format!(
                "On time is within {}, with its 95% interval of confidence in brackets. p50, p99 and \
                 the worst are distances from the period. No frame is left out.",
                format_duration(tolerance as f64)
            ))
    };
    run.loads(rate).into_iter().map(section).collect()
}

pub fn plots(preset: &Preset, run: &Measurements, rate: Rate) -> Section {
    let (ranked, tolerance) = ranked(preset, run, rate);
    let (mut costs, mut frames) = (Vec::new(), Vec::new());
    for load in run.loads(rate) {
        let rows = ranked.iter().take(40).filter_map(|(result, _)| Some(result.under(load)?.row));
        let (rows, when): (Vec<&Pacing>, _) =
            (rows.collect(), format!("{rate} fps, {}", condition_name(load)));
        let pick = ranked.iter().find(|(_, rank)| matches!(rank, Rank::Pick | Rank::Nearest));
        costs.push(cost(&rows, pick.map(|(result, _)| result.method), &when));
        frames.push(frame_times(&rows, rate, tolerance, &when));
    }
    costs.into_iter().chain(frames).fold(Section::detail(""), Section::plot)
}

fn cost(rows: &[&Pacing], pick: Option<&str>, when: &str) -> Plot {
    let point = |row: &&Pacing| {
        Series::new(
            &row.method,
            method_colour(&row.method),
            vec![[row.cpu_percent, row.usual_error_us()]],
        )
    };
    let chart = Chart {
        chosen: rows.iter().position(|row| Some(row.method.as_str()) == pick),
        legend: FAMILIES.into_iter().enumerate().collect(),
        ..Chart::new([Axis::LogPercent, Axis::LogTime], rows.iter().map(point).collect())
    };
    let caption = "Up: the error that 9 frames in 10 stay under. Across: the CPU that waiting used. \
        Lower left is better, and the large dot is the pick.";
    Plot::new(format!("Error against CPU, {when}"), caption, Shape::Chart(chart))
}

fn frame_times(rows: &[&Pacing], rate: Rate, tolerance: Nanos, when: &str) -> Plot {
    let bins = Histogram::centred(rate.period_ns(), (2 * tolerance).max(MILLISECOND), 20);
    let counted = rows.iter().filter(|row| !row.intervals_ns.is_empty()).map(|row| {
        let counts = bins.clone().with(row.intervals_ns.iter().copied());
        Series::new(&row.method, method_colour(&row.method), counts)
    });
    let histograms = Histograms { series: counted.collect(), target: rate.period_ns(), tolerance };
    let caption = "The band is on time. Counts are on a log scale, and the numbers at the sides \
        count the frames that are off the axis.";
    Plot::new(format!("Frame times, {when}"), caption, Shape::Histograms(histograms))
}
